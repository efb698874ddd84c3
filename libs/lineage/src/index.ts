export * from './graph.js';
export type * from './model.js';
