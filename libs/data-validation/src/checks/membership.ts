import { listed, quoted } from '#core';
import type { Policy } from '../contract/model.js';
import type { HeaderContext } from '../read/observation.js';
import type { Diagnostic } from '../report/diagnostic.js';
import type { Judgement } from '../report/report.js';
import { likelyCauses } from './causes.js';
import type { Names } from './names.js';

const MOST_SHOWN = 10;

export function checkMembership(names: Names, policy: Policy, header: HeaderContext | undefined): Judgement {
  const { expected, actual, absent, additional, duplicates, blankPositions } = names;
  const missing = absent.filter(({ isMandatory }) => isMandatory).map(({ name }) => name);
  const faults: Diagnostic[] = [];
  const fault = (code: Diagnostic['code'], what: string, items: readonly string[]): void => {
    if (items.length > 0) faults.push({ code, message: `${what} ${listed(items, MOST_SHOWN)}` });
  };
  fault('COLUMNS_MISSING', 'the file lacks', missing.map(quoted));
  if (!policy.allowsAdditional) fault('COLUMNS_UNDECLARED', 'the contract does not declare', additional.map(quoted));
  fault('NAME_DUPLICATE', 'more than one column is named', duplicates.map(quoted));
  fault('NAME_BLANK', 'the name is blank in column', blankPositions.map(String));
  const hasNone = absent.length === expected.length;
  const none: Diagnostic = { code: 'NO_DECLARED_COLUMN', message: 'the file has none of the declared columns' };
  if (hasNone && policy.needsOneDeclared) faults.push(none);

  // A lenient policy can pass a file whose optional column is only misspelt, so a pass gets its causes too.
  const isSuspect = faults.length > 0 || (absent.length > 0 && additional.length > 0);
  return {
    check: 'membership',
    outcome: faults.length > 0 ? 'Failed' : 'Passed',
    evidence: { expected, actual, missing, additional },
    diagnostics: [
      ...(faults.length === 0 && hasNone ? [none] : faults),
      ...(isSuspect ? likelyCauses(names, header) : []),
      ...(header?.notes ?? []),
    ],
  };
}
