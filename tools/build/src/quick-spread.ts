import { readFileSync, writeFileSync } from 'node:fs';
import type { Metafile } from 'esbuild';

const LAST_HELPER = 'var __spreadProps = (a, b) => __defProps(a, __getOwnPropDescs(b));\n';

/** `Object.assign` would call a getter of the literal, and take a key `__proto__` for the prototype. */
const QUICK_HELPERS = `const __defineValues = __spreadValues;
__spreadValues = (a, b) => (b && __hasOwnProp.call(b, '__proto__') ? __defineValues(a, b) : Object.assign(a, b));
var __spreadProps = (a, b) => {
  for (const key in b) if (key === '__proto__' || b.__lookupGetter__(key)) return __defProps(a, __getOwnPropDescs(b));
  return Object.assign(a, b);
};
`;

/** The helpers that esbuild writes for `{ ...a, b }` define each property, which took a tenth of a large run. */
export function quickenSpread({ outputs }: Metafile): void {
  const file = Object.keys(outputs).find((output) => readFileSync(output, 'utf8').includes(LAST_HELPER));
  if (file === undefined) throw new Error("esbuild's helpers for object spread have changed");
  writeFileSync(file, readFileSync(file, 'utf8').replace(LAST_HELPER, QUICK_HELPERS));
}
