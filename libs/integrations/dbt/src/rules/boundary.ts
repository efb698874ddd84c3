import { type Product, quoted, type Repo, type Rule, type Violation } from '#core';
import { hasFolder, readText } from '../folders.js';
import { findCall } from '../manifest/calls.js';
import { isStale } from '../manifest/graph.js';
import { type ForeignRead, manifestFacts, type ReadingNode } from '../manifest/reads.js';
import { productIn } from '../models.js';
import { anyUsesDbt, summaries } from '../summary.js';

type Kind = 'node' | 'port' | 'schema';

function complaint(
  product: Product,
  { of, name, owner, call }: ForeignRead,
): { kind: Kind; what: string; fix: string } {
  const fix = `add an input port on an output port of ${owner}, and read that with source()`;
  if (of === 'node') return { kind: of, what: `refs ${quoted(name)}, which is private to ${owner}`, fix };
  const reads = `reads source(${call.names.map(quoted).join(', ')})`;
  if (of !== 'port') return { kind: 'schema', what: `${reads} in ${quoted(name)}, the ${of} of ${owner}`, fix };
  return {
    kind: of,
    what: `${reads} of the port ${quoted(name)}, on which ${product.folder} has no input port`,
    fix: `add ${product.dir}/inputs/${name}/port.yaml with 'from: ${name}', and list it under 'inputs'`,
  };
}

function checkNode({ files }: Repo, product: Product, node: ReadingNode, wanted: Kind): Violation[] {
  // An input whose folder and `from` disagree has a problem of its own, and counts for both.
  const isInput = (port: string): boolean =>
    product.inputs.some((input) => input.name === port || (input.form === 'product' && input.from === port));
  const forbidden = node.reads.filter(({ of, name }) => of !== 'port' || !isInput(name));
  const text = forbidden.length > 0 ? readText(files, node.file) : undefined;
  if (text === undefined) return [];
  // The read may be gone already, and `dbt parse` may need newly generated sources before it can say so.
  const mayBeGone = isStale(node.code, text);
  return forbidden.flatMap((read) => {
    const { kind, what, fix } = complaint(product, read);
    if (kind !== wanted) return [];
    const hint = mayBeGone ? ' (if you already have, run `dpb generate` and `dbt parse`)' : '';
    const at = { file: node.file, ...findCall(text, read.call) };
    return [{ at, cause: `${node.type} ${quoted(node.name)} ${what}`, fix: fix + hint, allowsGenerate: mayBeGone }];
  });
}

function crossings(repo: Repo, folder: string, kind: Kind): Violation[] {
  const facts = manifestFacts(repo, folder);
  return 'nodes' in facts ? facts.nodes.flatMap((node) => checkNode(repo, productIn(repo, folder), node, kind)) : [];
}

/**
 * The checks of a rule on reads of one kind. The task of a product without `models/` does not depend on the manifest,
 * so the aggregate covers it: dbt may have been pointed at another of its folders.
 */
export function boundaryChecks(kind: Kind): Pick<Rule, 'checkProduct' | 'checkRepo'> {
  return {
    checkProduct: (context) =>
      hasFolder(context, 'models') ? crossings(context.repo, context.product.folder, kind) : [],
    checkRepo: (repo) =>
      (anyUsesDbt(repo) ? summaries(repo) : []).flatMap(({ folder, dbtFolders }) =>
        dbtFolders.includes('models') ? [] : crossings(repo, folder, kind),
      ),
  };
}
