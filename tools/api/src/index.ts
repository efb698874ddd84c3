export type { Catalog } from '#catalog';
export type { DiffOptions, DiffReport } from '#changes';
export {
  DpbError,
  type GenerateOptions,
  type GenerationReport,
  type Report,
  type ReportedProblem,
  type ValidateOptions,
} from '#core';
export * from '#data-validation';
export type { LineageOptions, LineageReport } from '#lineage';
export { catalog, diff, generate, lineage, validate } from './engine.js';
