export {
  DpbError,
  type GenerateOptions,
  type GenerationReport,
  type Report,
  type ReportedProblem,
  type ValidateOptions,
} from '#core';
export * from '#data-validation';
export { generate, validate } from './engine.js';
