export * from './grants.js';
export * from './reads.js';
