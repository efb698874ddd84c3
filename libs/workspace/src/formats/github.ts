import { pathsInCheckout } from '../checkout.js';
import type { Finding } from './findings.js';
import { placeOf, relatedLines } from './places.js';

const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** GitHub takes columns only for a range within one line. */
function rangeOf({ line, column, end }: Finding): string {
  if (end === undefined) return `line=${line},col=${column}`;
  return end.line === line ? `line=${line},col=${column},endColumn=${end.column}` : `line=${line},endLine=${end.line}`;
}

/**
 * Workflow commands that annotate a pull request, each with its line end.
 * GitHub shows ten annotations of a kind, and its log holds only their messages, so each message starts with its place.
 */
export function githubAnnotations(findings: readonly Finding[], rootDir: string): string {
  const inCheckout = pathsInCheckout(rootDir);
  return findings
    .map((finding) => {
      const file = inCheckout(finding.file);
      const properties = `file=${escapeProperty(file)},${rangeOf(finding)},title=${escapeProperty(finding.rule)}`;
      const lines = [`${placeOf({ ...finding, file })}: ${finding.message}`, ...relatedLines(finding, inCheckout)];
      return `::${finding.severity} ${properties}::${escapeData(lines.join('\n'))}\n`;
    })
    .join('');
}
