export { storedName, UNKNOWN_VALUE } from './names.js';
export { readQuery } from './read-query.js';
export { tableNames } from './table-names.js';
export type * from './types.js';
