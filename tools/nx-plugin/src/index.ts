import type { Subject } from './hashing/input.js';

export { preTasksExecution } from './command.js';
export { createDependencies } from './graph/edges.js';
export { createNodes } from './graph/nodes.js';
export type { PluginOptions } from './options.js';

export const name = 'datapatchbay/nx';

/** The command that `digestInput` names. */
export async function printDigest(subject: Subject, platform: string): Promise<void> {
  console.log((await import('./engine.js')).digestOf(subject, process.cwd(), platform));
}
