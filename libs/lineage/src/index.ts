export * from './graph.js';
export * from './jinja/index.js';
export type * from './model.js';
export { lineageReport } from './report/report.js';
export type * from './report/types.js';
export * from './spread.js';
export {
  type ColumnRef,
  type QueryLineage,
  QueryParser,
  readQuery,
  storedName,
  type TableSchema,
  tableNames,
  UNKNOWN_VALUE,
} from './sql/index.js';
