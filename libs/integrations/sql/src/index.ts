import runSqlSource from './run_sql.py';

export { auditScript, type ColumnComparison } from './audit.js';
export { declareProduct, declareRetired, insertRows } from './declarations.js';
export { freshnessScript } from './freshness.js';
export { violations } from './rules.js';

/** The Python module that defines `run_sql(connection, script)`. */
export const RUN_SQL: string = runSqlSource;
