import {
  allowingGenerate,
  contextOf,
  type Problem,
  type Product,
  type ProductContext,
  problem,
  quoted,
  type Repo,
  RULES,
  type Rule,
  startOf,
} from '#core';
import { hasFolder, readText } from '../folders.js';
import { findCall } from '../manifest/calls.js';
import { isStale, manifestFile } from '../manifest/graph.js';
import { type ForeignRead, type ManifestFacts, manifestFacts, type ReadingNode } from '../manifest/reads.js';
import { hasDbtTables, productIn } from '../models.js';
import { DBT_RULES } from '../rules.js';

/** A product without `models/` does not depend on the manifest, so that its tasks never wait for one to be read. */
export function outsideFacts(repo: Repo, product: Product): ManifestFacts {
  return hasFolder(contextOf(repo, product), 'models') ? manifestFacts(repo, product.folder) : { nodes: [] };
}

function complaint(product: Product, { of, name, owner, call }: ForeignRead): [Rule, string] {
  const through = `add an input port on an output port of ${owner}, and read that with source()`;
  if (of === 'node') return [DBT_RULES.privateRef, `refs ${quoted(name)}, which is private to ${owner}; ${through}`];
  const reads = `reads source(${call.names.map(quoted).join(', ')})`;
  if (of !== 'port') return [DBT_RULES.privateSource, `${reads} in ${quoted(name)}, the ${of} of ${owner}; ${through}`];
  return [
    DBT_RULES.sourceNoInput,
    `${reads} of the port ${quoted(name)}, on which ${product.folder} has no input port; add ` +
      `${product.dir}/inputs/${name}/port.yaml with 'from: ${name}', and list it under 'inputs'`,
  ];
}

function checkNode(context: ProductContext, node: ReadingNode): Problem[] {
  const { product } = context;
  // An input whose folder and `from` disagree has a problem of its own, and counts for both.
  const isInput = (port: string): boolean =>
    product.inputs.some((input) => input.name === port || (input.form === 'product' && input.from === port));
  const forbidden = node.reads.filter(({ of, name }) => of !== 'port' || !isInput(name));
  const text = forbidden.length > 0 ? readText(context.files, node.file) : undefined;
  if (text === undefined) return [];
  // The read may be gone already, and `dbt parse` may need newly generated sources before it can say so.
  const mayBeGone = isStale(node.code, text);
  return forbidden.map((read) => {
    const [rule, what] = complaint(product, read);
    const hint = mayBeGone ? ' (if you already have, run `dpb generate` and `dbt parse`)' : '';
    const where = { file: node.file, ...findCall(text, read.call) };
    const found = problem(rule, where, `${node.type} ${quoted(node.name)} ${what}${hint}`);
    return mayBeGone ? allowingGenerate(found) : found;
  });
}

export function checkBoundary(context: ProductContext, facts: ManifestFacts): Problem[] {
  if ('nodes' in facts) return facts.nodes.flatMap((node) => checkNode(context, node));
  if (!hasDbtTables(context.product)) return [];
  const [rule, fix] = facts.isPastLimit
    ? [RULES.fileLimit, 'remove the packages and models that are not used, then run `dbt parse`']
    : [DBT_RULES.manifest, `run \`dbt parse\`, or set dbt.manifest in ${context.root.file} to the file that it writes`];
  const message = `the dbt manifest ${facts.unusable}, so what the models read cannot be checked; ${fix}`;
  return [allowingGenerate(problem(rule, startOf(manifestFile(context)), message))];
}

/** For a product that `outsideFacts` passes over: dbt may have been pointed at another of its folders. */
export function checkBoundaryWithoutModels(repo: Repo, folder: string): Problem[] {
  const facts = manifestFacts(repo, folder);
  if ('nodes' in facts && facts.nodes.length === 0) return [];
  return checkBoundary(contextOf(repo, productIn(repo, folder)), facts);
}
