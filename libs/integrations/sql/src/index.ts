import runSqlSource from './run_sql.py';

export { violations } from './rules.js';

/** The Python module that defines `run_sql(connection, script)`. */
export const RUN_SQL: string = runSqlSource;
