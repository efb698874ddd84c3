import { contextOf } from '../model/context.js';
import type { Rule } from '../model/plugin/rule.js';
import { isNamed, type Product } from '../model/product.js';
import type { Repo } from '../model/repo.js';
import { isError, type Problem, problemsOf } from '../syntax/problems/problem.js';
import { asChosen } from './rule-choices.js';
import { checksOf } from './rule-list.js';

/** Runs the checks of one scope and stage on a product. */
export function checkProduct(repo: Repo, product: Product, scope: Rule['scope'], stage?: Rule['stage']): Problem[] {
  const context = { ...contextOf(repo, product), repo };
  const problems = checksOf(repo.registry)
    .filter((rule) => rule.scope === scope && rule.stage === stage && rule.checkProduct)
    .flatMap((rule) => problemsOf(rule, rule.checkProduct?.(context) ?? []));
  return asChosen(repo, problems);
}

export function checkRepo(repo: Repo): Problem[] {
  return asChosen(
    repo,
    checksOf(repo.registry).flatMap((rule) => problemsOf(rule, rule.checkRepo?.(repo) ?? [])),
  );
}

function hasErrorInYaml({ root }: Repo, product: Product, problems: readonly Problem[]): boolean {
  const isYaml = (file: string): boolean =>
    file === root.file ||
    file === product.file ||
    ['inputs', 'outputs'].some((side) => file.startsWith(`${product.dir}/${side}/`));
  return problems.some((found) => isError(found) && isYaml(found.file));
}

/** All that a product's own task reports, in stages: what is generated can only be judged once the YAML is sound. */
export function checkInStages(repo: Repo, product: Product, atBoundary: readonly Problem[]): Problem[] {
  const own = [...product.problems, ...checkProduct(repo, product, 'product')];
  const found = [...own, ...atBoundary];
  if (!isNamed(product) || !product.complete || hasErrorInYaml(repo, product, own)) return found;
  const refusals = hasErrorInYaml(repo, product, atBoundary) ? [] : checkProduct(repo, product, 'product', 'plan');
  return [
    ...found,
    ...refusals,
    ...(refusals.some(isError) ? [] : checkProduct(repo, product, 'product', 'generated')),
  ];
}
