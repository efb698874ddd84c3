import { EXIT } from '../../command.js';
import { printJson } from '../../output.js';
import { workOnRepo } from '../../progress/index.js';
import { printVerdict, type ValidateFlags } from './verdict.js';

export function runValidate(products: readonly string[], flags: ValidateFlags): void {
  const { snapshot, verdict } = workOnRepo(
    'Checking',
    (snapshot) => ({ snapshot, verdict: snapshot.validate({ products, strict: flags.strict }) }),
    flags,
  );
  process.exitCode = verdict.report.ok ? EXIT.done : EXIT.problems;
  if (flags.json) printJson(verdict.report);
  else printVerdict(snapshot, verdict, flags);
}
