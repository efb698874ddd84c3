import path from 'node:path';
import { type Answers, importDbtProject, missingAnswers, newEmptyProduct, newProduct } from '#authoring';
import { type CommonOptions, EXIT } from '../../command.js';
import { isTerminal } from '../../formats/colour.js';
import { openHere } from '../../open.js';
import { workOnRepo } from '../../progress/index.js';
import { reportUnusableRoot } from '../../unusable-root.js';
import { apply } from './apply.js';

export type NewFlags = CommonOptions &
  Answers & { readonly fromDbt?: string; readonly empty?: boolean; readonly input: boolean };

export async function runNew(flags: NewFlags): Promise<void> {
  const { rootDir, repo } = openHere();
  if (!repo.usable) return reportUnusableRoot(repo, flags);
  const { fromDbt } = flags;
  const given = fromDbt === undefined ? flags : { executor: 'dbt', ...flags };
  const mayAsk = flags.input && process.stdin.isTTY && isTerminal(process.stderr);
  const asks = mayAsk && missingAnswers(repo.root, given).length > 0;
  const answers = asks ? await (await import('./ask.js')).ask(repo.root, given) : given;
  if (answers === undefined) {
    process.exitCode = EXIT.cancelled;
    return;
  }
  // The files are read anew, since any time may have passed over the questions.
  const proposal = workOnRepo('Adding the product', ({ repo: { files } }) =>
    fromDbt === undefined
      ? (flags.empty ? newEmptyProduct : newProduct)(rootDir, files, answers)
      : importDbtProject(rootDir, files, answers, path.resolve(fromDbt)),
  );
  apply(rootDir, proposal, flags);
}
