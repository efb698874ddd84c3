import type { Rule } from '#core';
import { boundaryChecks } from './boundary.js';

export const sourceNoInput: Rule = {
  id: 'dbt-source-no-input',
  severity: 'error',
  scope: 'both',
  failsWhen: "A product's model, snapshot or test reads another product's output port, on which it has no input port.",
  why: 'The read would be missing from the lineage, and would get neither a grant nor a trigger.',
  fix: "Add the input port, and have the port's owner list the product as a reader.",
  ...boundaryChecks('port'),
};
