import {
  causeOf,
  duplicatesAmong,
  isError,
  isInside,
  PRODUCT_FILES,
  type Problem,
  problem,
  problemsOf,
  type Repo,
  rulesOf,
  tableDuplicate,
  validateProduct,
} from '#core';
import { DIFF_RULES } from '../rules/problems.js';

/** Whether a path within a product's folder bears on what the product offers. */
export function isContractPath(path: string): boolean {
  return PRODUCT_FILES.includes(path) || isInside('outputs', path);
}

/** The errors that leave it unclear what a product offers. */
export function contractFaults(repo: Repo, folder: string): Problem[] {
  const product = repo.product(folder);
  if (product === undefined) return [];
  const inContract = ({ file }: Problem): boolean => isContractPath(file.slice(product.dir.length + 1));
  // A name that two ports share is a mistake too, but leaves no doubt about what each offers.
  const doubled = product.outputs.flatMap(({ tables }) => problemsOf(tableDuplicate, duplicatesAmong(tables)));
  return [...product.layoutProblems, ...product.problems, ...doubled].filter(isError).filter(inContract);
}

/**
 * The other errors in a product's files, as warnings. It can be compared, but a half-made change, such as a port
 * that is only taken off the list, must not pass for none. Those of executors are about build code.
 */
export function validationWarnings(repo: Repo, folder: string): Problem[] {
  const ofTheFormat = new Set(rulesOf({ executors: new Map(), rules: [] }).map(({ id }) => id));
  return validateProduct(repo, folder)
    .filter((found) => isError(found) && ofTheFormat.has(found.rule) && found.file !== repo.root.file)
    .map((found) => problem(DIFF_RULES.productInvalid, found, `\`dpb validate\` fails here: ${found.message}`));
}

/** Only a warning, or the change that repairs the base could never pass. */
export function baseFault(fault: Problem): Problem {
  const message = `this file is invalid at the base (${causeOf(fault)}), so changes to it may be missed; review it by hand`;
  return problem(DIFF_RULES.baseUnreadable, fault, message);
}
