// Nx loads this anew for every command, so the engine is imported only where it is needed.
export { preTasksExecution } from './command.js';
export { createDependencies } from './graph/edges.js';
export { createNodes } from './graph/nodes.js';
export { printDigest } from './hashing/input.js';
export type { PluginOptions } from './options.js';

export const name = 'datapatchbay/nx';
