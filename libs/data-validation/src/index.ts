export type { InputFormat } from './contract/load.js';
export type { ColumnType, Observation, ObservedColumn } from './read/observation.js';
export { type DataFinding, type DataReport, type DataResult, type DataVerdict, dataVerdict } from './report/report.js';
export { formatDataReport } from './report/text.js';
export { type DataOptions, validateContract, validateData, validateObservations } from './validate.js';
