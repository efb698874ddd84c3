export { digest } from './digest.js';
export type { Engine } from './engine.js';
export { Graph as DependencyGraph } from './graph.js';
export type { PathsRead } from './inputs.js';
export { decodeGraph, encodeGraph } from './stored-graph.js';
