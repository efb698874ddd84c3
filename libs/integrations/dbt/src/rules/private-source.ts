import type { Rule } from '#core';
import { boundaryChecks } from './boundary.js';

export const privateSource: Rule = {
  id: 'dbt-private-source',
  severity: 'error',
  scope: 'both',
  failsWhen: "A product's model, snapshot or test reads a `source()` on another product's private or published schema.",
  why: 'It would read a private table, past the contract and the PII masks of the port.',
  fix: "Add an input port on the other product's output port, and read the source of that name.",
  ...boundaryChecks('schema'),
};
