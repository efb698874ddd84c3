export * from './grants.js';
export * from './outside-facts.js';
export * from './reads.js';
