import type { Diagnostic } from './diagnostic.js';

const MOST_ENTRIES = 10;
const LONGEST_ENTRY = 1000;

export type Outcome = 'Passed' | 'Failed' | 'Inconclusive' | 'Error' | 'Skipped';
type EvidenceName = 'expected' | 'actual' | 'missing' | 'additional';

export interface DataResult {
  /** The same from run to run: asset, path, check and, where a file has several of a check, its subject. */
  readonly id: string;
  readonly asset: string | null;
  readonly path: string | null;
  /** `input` stands for all checks of a file or asset that could not be checked. */
  readonly check: 'contract' | 'input' | 'membership' | 'order' | 'type' | 'relationship';
  readonly outcome: Outcome;
  /** `entries` holds the first ten of `count`. */
  readonly evidence: Partial<Record<EvidenceName, { readonly count: number; readonly entries: readonly string[] }>>;
  readonly diagnostics: readonly Diagnostic[];
}

/** What is wrong with the contract or the selection, whatever the data holds. */
export interface DataFinding {
  readonly kind: 'Invalid' | 'Unsupported';
  readonly code: 'CONTRACT_INVALID' | 'SELECTION_INVALID' | 'EXTERNAL_REFERENCE' | 'RELATIONSHIP_UNSUPPORTED';
  readonly message: string;
  readonly file?: string;
  readonly line?: number;
}

/** Something that the contract declares about structure, and that the files cannot confirm. */
export interface Unchecked {
  readonly asset: string;
  readonly message: string;
}

export interface DataReport {
  /** Every applicable check ran and passed, and there was at least one. */
  readonly passed: boolean;
  readonly isComplete: boolean;
  readonly hasViolations: boolean;
  readonly results: readonly DataResult[];
  readonly compilationFindings: readonly DataFinding[];
  /** Left out where there is nothing. */
  readonly notChecked?: readonly Unchecked[];
}

/** What a check says, before it is known as the result of one file. */
export interface Judgement {
  readonly check: DataResult['check'];
  readonly subject?: string;
  readonly outcome: Outcome;
  readonly evidence?: Partial<Record<EvidenceName, readonly string[]>>;
  readonly diagnostics: readonly Diagnostic[];
}

export function toResult(asset: string | null, path: string | null, judgement: Judgement): DataResult {
  const { check, subject, outcome, evidence = {}, diagnostics } = judgement;
  const shortened = Object.entries(evidence).map(([name, all]) => [
    name,
    { count: all.length, entries: all.slice(0, MOST_ENTRIES).map((entry) => entry.slice(0, LONGEST_ENTRY)) },
  ]);
  const id = [asset ?? '', path ?? '', check, ...(subject === undefined ? [] : [subject])].join(':');
  return { id, asset, path, check, outcome, evidence: Object.fromEntries(shortened), diagnostics };
}

export function toReport(
  results: readonly DataResult[],
  compilationFindings: readonly DataFinding[],
  notChecked: readonly Unchecked[] = [],
): DataReport {
  const applicable = results.filter(({ outcome }) => outcome !== 'Skipped');
  const isComplete =
    compilationFindings.length === 0 &&
    applicable.length > 0 &&
    applicable.every(({ outcome }) => outcome === 'Passed' || outcome === 'Failed');
  const hasViolations = results.some(({ outcome }) => outcome === 'Failed');
  return {
    passed: isComplete && !hasViolations,
    isComplete,
    hasViolations,
    results,
    compilationFindings,
    ...(notChecked.length > 0 && { notChecked }),
  };
}

export type DataVerdict = 'passed' | 'invalid' | 'unreadable' | 'incomplete' | 'violations';

/** The report in one word. An unreadable input wins over an incomplete run, and that over violations. */
export function dataVerdict(report: DataReport): DataVerdict {
  if (report.passed) return 'passed';
  if (report.compilationFindings.some(({ kind }) => kind === 'Invalid')) return 'invalid';
  if (report.results.some(({ outcome }) => outcome === 'Error')) return 'unreadable';
  return report.isComplete ? 'violations' : 'incomplete';
}
