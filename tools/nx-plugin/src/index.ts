// Nx loads this anew for every command, so the hooks import the engine only once they need it.
export { preTasksExecution } from './before-tasks.js';
export { createDependencies } from './graph/edges.js';
export { createNodes } from './graph/nodes.js';
export type { PluginOptions } from './options.js';

export const name = 'datapatchbay/nx';
