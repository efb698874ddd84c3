export { DpbError, type GenerateOptions, type GenerationReport, type Report, type ReportedProblem } from '#core';
export * from '#data-validation';
export { generate, type ValidateOptions, validate } from './engine.js';
