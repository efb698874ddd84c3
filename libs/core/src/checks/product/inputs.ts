import type { OutsideFacts } from '../../model/outside-facts.js';
import type { ProductContext } from '../../model/plugin/executor.js';
import { RULES } from '../../rules/index.js';
import { type Problem, problem } from '../../syntax/problems/problem.js';
import { quoted } from '../../syntax/text/wording.js';

export function checkInputs({ product }: ProductContext, { reads }: OutsideFacts): Problem[] {
  const byPort = new Map(reads.map((read) => [read.from, read]));
  return product.inputs.flatMap((input) => {
    const read = input.form === 'product' && input.from !== undefined ? byPort.get(input.from) : undefined;
    if (read === undefined) return [];
    const at = input.at.child('from');
    if (read.port === undefined) {
      return [
        problem(RULES.inputUnknown, at, `${quoted(read.from)} is not an output port of another product; ${read.fix}`),
      ];
    }
    if (read.port.listsReader !== false) return [];
    const fix = `add \`- product: ${product.folder}\` under access.readers in ${read.port.file}`;
    return [
      problem(
        RULES.readerNotListed,
        at,
        `the port ${quoted(read.from)} does not list this product as a reader; ${fix}`,
      ),
    ];
  });
}
