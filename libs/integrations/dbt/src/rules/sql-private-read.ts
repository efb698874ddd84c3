import type { Rule } from '#core';
import { boundaryChecks } from './boundary.js';

export const sqlPrivateRead: Rule = {
  id: 'sql-private-read',
  severity: 'error',
  scope: 'both',
  failsWhen:
    "The SQL of a model, snapshot or test names another product's private or published schema, or a port on which its product has no input.",
  why: 'It would read past the contract and the PII masks, and the read would get neither a grant nor a trigger.',
  fix: "Add an input port on the other product's output port, and read that with `source()`.",
  ...boundaryChecks('typed'),
};
