import { runtimeSource } from '#core';

export { violations } from './rules.js';

/** The Python module that defines `run_sql(connection, script)`. */
export const RUN_SQL: string = runtimeSource('run_sql.py');
