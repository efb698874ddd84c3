import { type Position, type RuleText, unique } from '#core';
import manifest from '../../../../package.json' with { type: 'json' };
import { pathsInCheckout } from '../checkout.js';
import type { Findings } from './findings.js';
import { fingerprinter } from './fingerprint.js';

const LEVELS = { error: 'error', warning: 'warning', notice: 'note' } as const;

function describeRule(id: string, rule: RuleText | undefined): object {
  if (rule === undefined) return { id };
  return {
    id,
    shortDescription: { text: rule.failsWhen },
    fullDescription: { text: rule.why },
    help: { text: rule.fix },
  };
}

// The detour through bytes replaces a lone surrogate, on which encodeURIComponent throws.
const uriOf = (file: string): string => Buffer.from(file).toString().split('/').map(encodeURIComponent).join('/');

/** A SARIF 2.1.0 log. */
export function sarifLog({ findings, rules, rootDir }: Findings): string {
  const [inCheckout, fingerprintOf] = [pathsInCheckout(rootDir), fingerprinter()];
  const ids = unique(findings.map(({ rule }) => rule));
  const driver = {
    name: manifest.name,
    version: manifest.version,
    rules: ids.map((id) =>
      describeRule(
        id,
        rules.find((rule) => rule.id === id),
      ),
    ),
  };
  const locationOf = ({ file, line, column, end }: Position): object => ({
    physicalLocation: {
      artifactLocation: { uri: uriOf(inCheckout(file)), uriBaseId: '%SRCROOT%' },
      region: { startLine: line, startColumn: column, endLine: end?.line, endColumn: end?.column },
    },
  });
  const results = findings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: ids.indexOf(finding.rule),
    level: LEVELS[finding.severity],
    message: { text: finding.message },
    locations: [locationOf(finding)],
    relatedLocations: finding.related?.map((place, id) => ({
      id,
      ...locationOf(place),
      message: { text: place.message },
    })),
    // SARIF's own `fixes` are edits to apply, not advice.
    properties: finding.fix === undefined ? undefined : { fix: finding.fix },
    partialFingerprints: { 'datapatchbay/v1': fingerprintOf(finding) },
  }));
  const log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', results }],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}
