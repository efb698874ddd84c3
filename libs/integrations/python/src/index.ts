import type { Integration } from '#core';
import { pythonExecutor } from './executor.js';

export const python: Integration = {
  executors: [pythonExecutor],
  runtimes: [{ name: 'worker', needsImage: false }],
};
