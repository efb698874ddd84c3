import type { Integration } from '#core';
import { pythonExecutor } from './executor.js';

export { NamedTexts } from './named-texts.js';
export { pipelineFile, sqlOf } from './pipeline-file.js';

export const python: Integration = {
  executors: [pythonExecutor],
  runtimes: [{ name: 'worker', needsImage: false }],
};
