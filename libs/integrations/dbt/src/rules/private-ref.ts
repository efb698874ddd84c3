import type { Rule } from '#core';
import { boundaryChecks } from './boundary.js';

export const privateRef: Rule = {
  id: 'dbt-private-ref',
  severity: 'error',
  scope: 'both',
  failsWhen:
    "A product's model, snapshot or test calls `ref()` on a model, seed or snapshot in another product's folder.",
  why: 'It would read a private table, past the contract, the audits and the PII masks of the port.',
  fix: "Add an input port on the other product's output port, and read that with `source()`.",
  ...boundaryChecks('node'),
};
