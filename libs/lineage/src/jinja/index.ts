export { callable, captured, Return, returning } from './execute.js';
export { isOpaque } from './operators.js';
export { Output } from './output.js';
export { parseTemplate, templateText } from './parse.js';
export { everyRun, Run } from './run.js';
export { Scope } from './scope.js';
export { type Body, type Macro, Unrenderable } from './syntax.js';
export { textOf } from './text.js';
export { certain, isTrue, itemsOf, lifted } from './uncertainty.js';
export {
  asDict,
  asText,
  bind,
  type Callable,
  type Dict,
  fromJson,
  Instance,
  type Named,
  tuple,
  Uncertain,
  type Value,
} from './values.js';
