import { pipelineRefusals } from '../compile/plan/pipeline.js';
import type { OutsideFacts } from '../model/outside-facts.js';
import type { ExecutorChecks, ProductContext } from '../model/plugin/executor.js';
import { isNamed, type Product } from '../model/product.js';
import type { Repo } from '../model/repo.js';
import { RULES } from '../rules/index.js';
import { isError, type Problem, problem, startOf } from '../syntax/problems/problem.js';
import { checkFreshness, checkSchedules } from './product/freshness.js';
import { checkDomain, checkFolderName, checkKind, checkRole, checkSchemasDiffer } from './product/identity.js';
import { checkInputs } from './product/inputs.js';
import { checkImages, checkIntegrationsExist } from './product/integrations.js';
import { checkNameLengths, checkSnakeCase, checkTableDuplicates } from './product/names.js';
import { checkNeedsCycles, checkNeedsExist } from './product/needs.js';
import { checkInputNames, checkOwnPortNames } from './product/port-names.js';
import { checkPortLists, checkPortTables } from './product/ports.js';

type ProductCheck = (context: ProductContext, facts: OutsideFacts) => readonly Problem[];

function ofExecutors(
  run: (checks: ExecutorChecks, context: ProductContext, facts: unknown) => Problem[] | undefined,
): ProductCheck {
  return (context, facts) =>
    [...context.registry.executors.values()].flatMap(
      ({ name, checks }) => (checks && run(checks, context, facts.executors[name])) ?? [],
    );
}

const OWN_CHECKS: readonly ProductCheck[] = [
  ({ product }) => product.problems,
  checkKind,
  checkDomain,
  checkFolderName,
  checkRole,
  checkSchemasDiffer,
  checkSnakeCase,
  checkNameLengths,
  checkTableDuplicates,
  checkOwnPortNames,
  checkInputNames,
  checkPortLists,
  checkPortTables,
  checkSchedules,
  checkFreshness,
  checkNeedsExist,
  checkNeedsCycles,
  checkIntegrationsExist,
  checkImages,
  ofExecutors((checks, context, facts) => checks.product?.(context, facts)),
];

const BOUNDARY_CHECKS: readonly ProductCheck[] = [
  ({ product }) => product.layoutProblems,
  checkInputs,
  ofExecutors((checks, context, facts) => checks.boundary?.(context, facts)),
];

export function contextOf<P extends Product>({ root, registry, files }: Repo, product: P): ProductContext<P> {
  return { product, root, registry, files };
}

function hasErrorInYaml({ product, root }: ProductContext, problems: readonly Problem[]): boolean {
  const isYaml = (file: string): boolean =>
    file === root.file ||
    file === product.file ||
    ['inputs', 'outputs'].some((side) => file.startsWith(`${product.dir}/${side}/`));
  return problems.some((found) => isError(found) && isYaml(found.file));
}

/** The rules that the aggregate repeats, because a change elsewhere can break them. */
export function boundaryProblems(context: ProductContext, facts: OutsideFacts): Problem[] {
  return BOUNDARY_CHECKS.flatMap((check) => check(context, facts));
}

/** All of a product's rules, in stages: what is generated can only be judged once the YAML is sound. */
export function productProblems(context: ProductContext, facts: OutsideFacts): Problem[] {
  const own = OWN_CHECKS.flatMap((check) => check(context, facts));
  const boundary = boundaryProblems(context, facts);
  const found = [...own, ...boundary];
  const { product } = context;
  if (!isNamed(product) || !product.complete || hasErrorInYaml(context, own)) return found;
  const named = { ...context, product };
  const refusals = hasErrorInYaml(context, boundary) ? [] : pipelineRefusals(named, facts);
  if (refusals.length > 0) {
    return [...found, ...refusals.map((message) => problem(RULES.generateRefused, startOf(product.file), message))];
  }
  return [...found, ...ofExecutors((checks) => checks.committedFiles?.(named))(context, facts)];
}
