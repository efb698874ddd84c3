export * from './graph.js';
export * from './jinja/index.js';
export type * from './model.js';
export * from './spread.js';
export * from './sql/index.js';
