export type * from '../plugin/orchestrator.js';
export type * from '../plugin/python-call.js';
export type * from '../plugin/runtime.js';
