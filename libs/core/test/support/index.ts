export * from './cases.js';
export * from './docs.js';
export * from './dpb.js';
export * from './example.js';
export * from './library.js';
export * from './memory-tree.js';
export * from './test-repo.js';
