import type { Position } from '#core';
import { pathsInCheckout } from '../checkout.js';
import type { Findings } from './findings.js';
import { fingerprinter } from './fingerprint.js';

const SEVERITIES = { error: 'major', warning: 'minor', notice: 'info' } as const;

/** A code-quality report. */
export function gitlabReport({ findings, rootDir }: Findings): string {
  const [inCheckout, fingerprintOf] = [pathsInCheckout(rootDir), fingerprinter()];
  const locationOf = ({ file, line, end }: Position): object => ({
    path: inCheckout(file),
    lines: { begin: line, end: end?.line },
  });
  const issues = findings.map((finding) => ({
    description: finding.message,
    check_name: finding.rule,
    fingerprint: fingerprintOf(finding),
    severity: SEVERITIES[finding.severity],
    location: locationOf(finding),
    other_locations: finding.related?.map(locationOf),
  }));
  return `${JSON.stringify(issues, null, 2)}\n`;
}
