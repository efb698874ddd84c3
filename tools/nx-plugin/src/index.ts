export { preTasksExecution } from './before-tasks.js';
export { createDependencies } from './graph/edges.js';
export { createNodes } from './graph/nodes.js';
export type { PluginOptions } from './options.js';

export const name = 'datapatchbay/nx';
