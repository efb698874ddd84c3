import type { ProductContext } from '../../model/plugin/executor.js';
import { RULES } from '../../rules/index.js';
import { type Problem, problem } from '../../syntax/problems/problem.js';
import { chooseFrom, listed, quoted } from '../../syntax/text/wording.js';

export function checkKind({ product: { kind, at }, root }: ProductContext): Problem[] {
  const { kinds } = root.conventions;
  if (kind === undefined || kinds.has(kind)) return [];
  return [
    problem(RULES.kindUnknown, at.child('kind'), `unknown kind ${quoted(kind)}; ${chooseFrom(kind, kinds.keys())}`),
  ];
}

export function checkDomain({ product: { domain, readable, at }, root }: ProductContext): Problem[] {
  const domains = root.conventions.domains.value;
  if (!readable || domain === null || domains.length === 0) return [];
  if (domain === undefined) {
    return [problem(RULES.domainUnknown, at, `the product has no 'domain'; add one of: ${listed(domains)}`)];
  }
  if (domains.includes(domain)) return [];
  return [
    problem(
      RULES.domainUnknown,
      at.child('domain'),
      `unknown domain ${quoted(domain)}; ${chooseFrom(domain, domains)}`,
    ),
  ];
}

export function checkFolderName({ product: { names, folder, at } }: ProductContext): Problem[] {
  if (names === undefined || names.derived === folder) return [];
  const message = `its name and kind make this product ${quoted(names.derived)}, but its folder is ${quoted(folder)}; rename the folder, or change the name or kind`;
  return [problem(RULES.folderName, at.child('name'), message)];
}

/** A `product:` reader stands for this role, so it is held to the same rule as a role that is written out. */
export function checkRole({ product: { names, at } }: ProductContext): Problem[] {
  if (names?.role.toLowerCase() !== 'public') return [];
  const message = `this product's role would be ${quoted(names.role)}, which is everyone on Postgres; change the name or the role template`;
  return [problem(RULES.invalidValue, at.child('name'), message)];
}

/** It is the templates' mistake, so the message names no product and is reported once. */
export function checkSchemasDiffer({ product: { names }, root }: ProductContext): Problem[] {
  if (names === undefined || names.privateSchema !== names.publishedSchema) return [];
  const { private_port: built, published_schema: published } = root.conventions.names;
  const message =
    "the templates 'private_port' and 'published_schema' give the same schema, so publishing would overwrite the built tables; change one";
  return [problem(RULES.invalidValue, (published.level === 'root' ? published : built).at, message)];
}
