export type * from '../../model/plugin/orchestrator.js';
export type * from '../../model/plugin/plan.js';
export type * from '../../model/plugin/python-call.js';
export type * from '../../model/plugin/runtime.js';
export { runtimeDigest, runtimeSource } from '../generate/runtime.js';
export * from '../quote/python.js';
export * from './python-module.js';
