import {
  type DataOptions,
  type DataReport,
  type DataVerdict,
  dataVerdict,
  formatDataReport,
  validateContract,
  validateData,
} from '#data-validation';
import { type CommonOptions, EXIT } from '../../command.js';
import { print, printJson, tell } from '../../output.js';
import { startSpinner } from '../../progress/spinner.js';

const EXIT_CODES: Record<DataVerdict, number> = { passed: 0, violations: 1, invalid: 1, unreadable: 3, incomplete: 4 };
const CANCELLED: DataReport = {
  passed: false,
  isComplete: false,
  hasViolations: false,
  results: [],
  compilationFindings: [],
};

export interface Flags extends CommonOptions, Omit<DataOptions, 'signal'> {
  readonly outputFormat: 'text' | 'json';
}

export async function run(subject: 'data' | 'contract', source: string, flags: Flags): Promise<void> {
  const asJson = flags.json || flags.outputFormat === 'json';
  const cancel = new AbortController();
  // Once only: a second interrupt ends the process in the usual way.
  process.once('SIGINT', () => cancel.abort());
  try {
    const validate = subject === 'data' ? validateData : validateContract;
    const report = await validate(source, { ...flags, signal: cancel.signal }).finally(startSpinner('Reading'));
    if (asJson) printJson(report);
    else print(formatDataReport(report));
    process.exitCode = EXIT_CODES[dataVerdict(report)];
  } catch (cause) {
    if (!cancel.signal.aborted) throw cause;
    if (asJson) printJson(CANCELLED);
    tell('dpb: cancelled');
    process.exitCode = EXIT.cancelled;
  }
}
