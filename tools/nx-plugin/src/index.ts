export { preTasksExecution } from './command.js';
export { createDependencies } from './graph/edges.js';
export { createNodes } from './graph/nodes.js';
export { printDigest } from './hashing/input.js';
export type { PluginOptions } from './options.js';

export const name = 'datapatchbay/nx';
