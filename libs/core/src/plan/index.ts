export type * from '../plugin/orchestrator.js';
export type * from '../plugin/python-call.js';
export type * from '../plugin/runtime.js';
export * from '../quote/python.js';
export type * from './plan.js';
export * from './python-module.js';
