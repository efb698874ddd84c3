export { storedName, UNKNOWN_VALUE } from './names.js';
export { QueryParser } from './parse/parse.js';
export { readQuery } from './read-query.js';
export { tableNames } from './table-names.js';
export type * from './types.js';
