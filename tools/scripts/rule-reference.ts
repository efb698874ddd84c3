import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import type { Explanation } from '../cli/src/commands/reference/run.js';

// Writes docs/rules.md from what the built `dpb explain` says. With --check, only tells whether it is current.

const PAGE = 'docs/rules.md';
const TASKS = {
  product: "the product's task",
  repo: 'the aggregate task',
  both: "the product's task and the aggregate",
};

const INTRODUCTION = `<!-- Written by \`npm run docs\` from the rules in the source. Do not edit. -->

# Rules

Every problem ends with its rule in brackets, and \`dpb explain <rule>\` prints the same text as this page. An error makes
\`dpb validate\` exit 1; a warning does so only with \`--strict\`. Each rule also names the [Nx task](nx.md) that reports it.
The root file can [choose a rule's severity](files.md#choosing-rules). What \`dpb diff\` reports is in [Changes](changes.md).
Only Nx reports the last rule, \`nx-ignored\`.
`;

function section({ rule, severity, scope, lowerable, fails_when, why, fix }: Explanation): string {
  const kind = `${severity === 'warning' ? 'A warning' : lowerable ? 'An error that can be lowered' : 'An error'}, reported by ${TASKS[scope ?? 'both']}.`;
  return `## ${rule}\n\n${fails_when} ${kind}\n\n- **Why:** ${why}\n- **Fix:** ${fix}\n`;
}

const answer = execFileSync(process.execPath, ['dist/dpb.js', 'explain', '--json'], { encoding: 'utf8' });
const { rules }: { rules: Explanation[] } = JSON.parse(answer);
const page = [INTRODUCTION, ...rules.filter(({ command }) => command !== 'diff').map(section)].join('\n');

if (!process.argv.includes('--check')) writeFileSync(PAGE, page);
else if (readFileSync(PAGE, 'utf8').replaceAll('\r\n', '\n') !== page) {
  console.error(`${PAGE} is out of date; run \`npm run docs\``);
  process.exitCode = 1;
}
