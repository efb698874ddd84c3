import type { Finding, Findings } from './findings.js';
import { placeOf, relatedLines } from './places.js';

const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
const NOT_IN_XML = /[^\t\n\r\u0020-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

/** Line ends become references too, since a parser turns those of an attribute into spaces. */
function xml(text: string): string {
  return text
    .replace(NOT_IN_XML, '\uFFFD')
    .replace(/[&<>"\t\n\r]/g, (character) => ENTITIES[character] ?? `&#${character.charCodeAt(0)};`);
}

function testCase(finding: Finding, fails: boolean): string {
  const { file, line, column, rule, severity, message } = finding;
  // GitLab shows only one of two test cases with the same name.
  const name = `${line}:${column} ${message} [${rule}]`;
  const detail = xml([`${placeOf(finding)}: ${severity}: ${message}`, ...relatedLines(finding)].join('\n'));
  return [
    `    <testcase classname="${xml(file)}" name="${xml(name)}" file="${xml(file)}" line="${line}">`,
    fails
      ? `      <failure type="${xml(rule)}" message="${xml(message)}">${detail}</failure>`
      : `      <system-out>${detail}</system-out>`,
    '    </testcase>',
  ].join('\n');
}

/** A test case for each finding. It fails where the command does. */
export function junitReport({ command, findings, strict = false }: Findings): string {
  const fails = ({ severity }: Finding): boolean => severity === 'error' || (strict && severity === 'warning');
  // CI servers take a report without a test case for a broken one.
  const cases =
    findings.length > 0
      ? findings.map((finding) => testCase(finding, fails(finding)))
      : [`    <testcase classname="datapatchbay" name="${xml(command)}"/>`];
  const totals = `name="${xml(command)}" tests="${cases.length}" failures="${findings.filter(fails).length}" errors="0"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite ${totals}>`,
    ...cases,
    '  </testsuite>',
    '</testsuites>\n',
  ].join('\n');
}
