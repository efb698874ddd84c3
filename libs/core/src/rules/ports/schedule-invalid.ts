import { FORMAT_RULES } from '../../model/load/rules.js';
import { scheduleProblems } from '../../model/load/schedule.js';
import type { Rule } from '../../model/plugin/rule.js';

/** The loader reports the root file's `monitor`. */
export const scheduleInvalid: Rule = {
  ...FORMAT_RULES.scheduleInvalid,
  checkProduct: ({ product }) =>
    product.inputs.flatMap((port) =>
      port.form === 'source' ? scheduleProblems(port.schedule, port.at.child('schedule')) : [],
    ),
};
