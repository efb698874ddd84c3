import { isError, type Problem, type Product, problem, quoted, RULES, repeats } from '#core';
import { DIFF_RULES } from '../rules.js';

/** Whether a path within a product's folder bears on what the product offers. */
export function isContractPath(path: string): boolean {
  return /^(dataproduct\.ya?ml$|outputs(\/|$))/.test(path);
}

/** The errors that leave it unclear what a product offers. */
export function contractFaults(product: Product): Problem[] {
  const inContract = ({ file }: Problem): boolean => isContractPath(file.slice(product.dir.length + 1));
  const doubled = product.outputs
    .flatMap(({ tables }) => repeats(tables, ({ name }) => name))
    .map(({ first, again }) => {
      const message = `${first.file} also describes the table ${quoted(again.name)}; rename or remove one`;
      return problem(RULES.tableDuplicate, again.at.child('name'), message);
    });
  return [...product.layoutProblems, ...product.problems, ...doubled].filter(isError).filter(inContract);
}

/** Only a warning, or the change that repairs the base could never pass. */
export function baseFault(fault: Problem): Problem {
  const [cause] = fault.message.split('; ');
  const message = `this file is invalid at the base (${cause}), so changes to it may be missed; review it by hand`;
  return problem(DIFF_RULES.baseUnreadable, fault, message);
}
