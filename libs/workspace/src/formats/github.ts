import { pathsInCheckout } from '../checkout.js';
import type { Finding } from './findings.js';

const escapeData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** Workflow commands that annotate a pull request, each with its line end. */
export function githubAnnotations(findings: readonly Finding[], rootDir: string): string {
  const inCheckout = pathsInCheckout(rootDir);
  return findings
    .map(({ severity, file, line, column, rule, message }) => {
      const where = `file=${escapeProperty(inCheckout(file))},line=${line},col=${column}`;
      return `::${severity} ${where},title=${escapeProperty(rule)}::${escapeData(message)}\n`;
    })
    .join('');
}
