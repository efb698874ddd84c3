import { type Product, quoted, type Repo, type Rule, type Violation } from '#core';
import { hasFolder } from '../folders.js';
import { type Crossing, crossingsOf } from '../lineage/crossings.js';
import { productIn } from '../models.js';
import { anyUsesDbt, summaries } from '../summary.js';

type Kind = 'node' | 'port' | 'schema' | 'typed';

function kindOf({ of, by }: Crossing): Kind {
  if ('table' in by) return 'typed';
  return of === 'node' || of === 'port' ? of : 'schema';
}

function complaint(product: Product, { of, name, owner, by }: Crossing): { what: string; fix: string } {
  const fix = `add an input port on an output port of ${owner}, and read that with source()`;
  if (of === 'node') return { what: `refs ${quoted(name)}, which is private to ${owner}`, fix };
  const reads =
    'table' in by ? `reads the table ${quoted(by.table)}` : `reads source(${by.names.map(quoted).join(', ')})`;
  if (of !== 'port') return { what: `${reads} in ${quoted(name)}, the ${of} of ${owner}`, fix };
  return {
    what: `${reads} of the port ${quoted(name)}, on which ${product.folder} has no input port`,
    fix: `add ${product.dir}/inputs/${name}/port.yaml with 'from: ${name}', and list it under 'inputs'`,
  };
}

/** An input whose folder and `from` disagree has a problem of its own, and counts for both. */
function hasInput({ inputs }: Product, port: string): boolean {
  return inputs.some((input) => input.name === port || (input.form === 'product' && input.from === port));
}

function forbidden(repo: Repo, folder: string, kind: Kind): Violation[] {
  return crossingsOf(repo, folder).flatMap((crossing) => {
    const { of, name, reader, at, mayBeGone, isParsed } = crossing;
    if (kindOf(crossing) !== kind || (of === 'port' && hasInput(productIn(repo, folder), name))) return [];
    const { what, fix } = complaint(productIn(repo, folder), crossing);
    // `dbt parse` may need newly generated files before it can say that the read is gone.
    const hint = mayBeGone ? ' (if you already have, run `dpb generate` and `dbt parse`)' : '';
    // For the same reason, a call stops `generate` only once dbt has parsed it.
    const allowsGenerate = mayBeGone || (kind !== 'typed' && !isParsed);
    return [{ at, cause: `${reader.type} ${quoted(reader.name)} ${what}`, fix: fix + hint, allowsGenerate }];
  });
}

/**
 * The checks of a rule on reads of one kind. The task of a product without `models/` does not depend on the manifest,
 * so the aggregate covers it: dbt may have been pointed at another of its folders.
 */
export function boundaryChecks(kind: Kind): Pick<Rule, 'checkProduct' | 'checkRepo'> {
  return {
    checkProduct: (context) =>
      hasFolder(context, 'models') ? forbidden(context.repo, context.product.folder, kind) : [],
    checkRepo: (repo) =>
      (anyUsesDbt(repo) ? summaries(repo) : []).flatMap(({ folder, dbtFolders }) =>
        dbtFolders.includes('models') ? [] : forbidden(repo, folder, kind),
      ),
  };
}
