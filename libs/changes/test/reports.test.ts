import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { CHANGE_RULES, diffMarkdown, formatDiff } from '#changes';
import { dpb, LIBRARY } from '#core/testing';
import { diff as libraryDiff } from '../../../tools/api/src/engine.js';
import { AWKWARD, awkwardDiff, committedExample, docs, exampleWithoutCustomerId } from './example.js';
import { diffOf, GitRepo } from './git-repo.js';
import { library, PHONE, withoutState } from './library.js';

describe('a column dropped in the example', () => {
  test('reaches the reading products, their owners, the dbt model and the roles', () => {
    const { dir } = exampleWithoutCustomerId();
    const { status, stdout } = dpb(dir, ['diff', '--base', 'main', '--json']);
    const report = JSON.parse(stdout);
    expect(libraryDiff(dir, { base: 'main' })).toEqual(report);
    expect(dpb(dir, ['diff', '--base', 'main', '--json']).stdout, 'from the cache').toBe(stdout);
    expect(report).toMatchObject({
      ok: false,
      dataproducts_checked: 4,
      problems: [{ rule: 'column-removed' }],
      warnings: [],
    });
    expect(report.changes.map(({ reach }) => reach)).toEqual([
      {
        products: [
          { product: 'agg_jaffle_sales', owner: 'Finance team', technical_owner: 'Analytics engineering team' },
        ],
        roles: ['analysts', 'dp_agg_jaffle_sales'],
        downstream: ['ca_jaffle_loyalty'],
        dbt_models: [
          {
            product: 'agg_jaffle_sales',
            model: 'completed_orders',
            file: 'data-products/agg_jaffle_sales/models/completed_orders.sql',
            line: expect.any(Number),
          },
          expect.objectContaining({ model: 'agg_jaffle_sales__customer_sales' }),
          expect.objectContaining({ model: 'ca_jaffle_loyalty__members' }),
        ],
        columns: expect.arrayContaining(['agg_jaffle_sales.customer_sales', 'ca_jaffle_loyalty.members']),
      },
    ]);
    expect(status).toBe(1);
  });

  test('gives the reports that the docs show', () => {
    const { dir } = exampleWithoutCustomerId();
    const anyCommit = (text: string) => text.replace(/(?<=\(|at `)[\da-f]{7}\b/, '1a2b3c4');
    expect(docs()).toContain(`\`\`\`text\n${anyCommit(dpb(dir, ['diff', '--base', 'main']).stderr)}\`\`\``);
    const markdown = anyCommit(dpb(dir, ['diff', '--base', 'main', '--format', 'markdown']).stdout);
    expect(markdown).toContain('```mermaid');
    expect(docs().replace(/^> ?/gm, '')).toContain(`\n\n${markdown}\n`);
  });
});

test.each(['committed', 'not committed'])(
  'a removed product reaches its dbt readers, with a manifest that is %s',
  (state) => {
    const repo = committedExample();
    if (state === 'not committed') {
      repo.git('rm', '--quiet', '--cached', 'dbt/manifest.json');
      repo.git('commit', '--quiet', '--message=No manifest');
    }
    rmSync(path.join(repo.dir, 'data-products/sa_jaffle_orders'), { recursive: true });
    const [{ kind, reach }] = repo.diff().changes;
    expect(kind).toBe('product-removed');
    expect(reach.dbtModels.filter(({ isDirect }) => isDirect)).toMatchObject([{ model: 'completed_orders' }]);
  },
);

test('the docs name every rule', () => {
  expect(CHANGE_RULES.map(({ id }) => id).filter((id) => !docs().includes(`\`${id}\``))).toEqual([]);
});

test('the formats of validate carry each class at its level, with paths from the top of git', () => {
  const after = withoutState().append(LIBRARY.loansPort, '    - auditors\n').replace(LIBRARY.loans, 'integer', 'int');
  const { dir } = new GitRepo('platform').commit(library()).save(after);
  const output = (format: string) => {
    const { status, stdout } = dpb(dir, ['diff', '--base', 'main', '--format', format]);
    expect(status).toBe(1);
    return stdout;
  };
  expect(output('github').match(/^::.*?::/gm)).toEqual([
    `::error file=platform/${LIBRARY.loans},line=3,col=1,title=column-removed::`,
    `::warning file=platform/${LIBRARY.loansPort},line=9,col=7,title=pii-reader-added::`,
    `::notice file=platform/${LIBRARY.loans},line=5,col=5,title=type-respelled::`,
  ]);
  const [{ results, tool }] = JSON.parse(output('sarif')).runs;
  expect(results[0].message.text).toContain('read by: agg_usage (Planning team)');
  expect(tool.driver.rules[0].shortDescription.text).toBe('A column is removed or renamed.');
  expect(JSON.parse(output('gitlab')).map(({ severity }) => severity)).toEqual(['major', 'minor', 'info']);
  expect(output('junit')).toContain('tests="3" failures="1"');
  expect(output('pretty')).toContain('error[column-removed]');
});

test('the line that a report offers accepts the change, once it has a reason', () => {
  const withRole = library().append(LIBRARY.loansPort, '    - "Night shift: #2."\n');
  const repo = new GitRepo().commit(withRole).save(library());
  const [, line] = /accepted-changes\.txt: (.*)/.exec(formatDiff(repo.diff())) ?? [];
  const file = path.join(repo.dir, 'accepted-changes.txt');
  writeFileSync(file, line);
  expect(repo.diff().ok).toBe(false);
  writeFileSync(file, readFileSync(file, 'utf8').replace('<reason>', 'Closed at night'));
  expect(repo.diff().ok).toBe(true);
  expect(diffMarkdown(repo.diff())).toContain('Reason: Closed at night');
});

test("users' text stays text in Markdown, and on one line in a terminal", () => {
  const diff = awkwardDiff();
  const [item] = diffMarkdown(diff).split('### Breaking\n\n')[1].split('\n\n### Reach');
  const spans: string[] = [];
  const outside = item.replace(
    /(?<!`)(`+)(?!`)(.*?[^`])\1(?!`)/g,
    (_, _fence, content) => `${spans.push(content.trim()) && ''}`,
  );
  expect(spans).toEqual(expect.arrayContaining([...AWKWARD, 'R&D', '<i>team</i>', '```']));
  expect(outside).not.toMatch(/[<>[\]*#@$&|~`\\]|www\./);
  expect(outside.split('\n').map((line) => /^ *- /.exec(line)?.[0])).toEqual(['- ', ...Array(5).fill('  - ')]);
  expect(formatDiff(diff).split('\n')).toHaveLength(7);
});

test('a huge report fits one comment, and counts what it leaves out', () => {
  const columns = Array.from({ length: 500 }, (_, index) => `  - { name: c${index}, type: text }\n`).join('');
  const roles = Array.from({ length: 600 }, (_, index) => `    - role_${index}\n`).join('');
  const markdown = diffMarkdown(
    diffOf(library().replace(LIBRARY.loans, PHONE, PHONE + columns), library().append(LIBRARY.loansPort, roles)),
  );
  expect(markdown.length).toBeLessThan(65_536);
  expect(markdown).toContain('500 breaking changes, 600 access changes');
  const left = [...markdown.matchAll(/^- And (\d+) more/gm)].reduce((sum, [, count]) => sum + Number(count), 0);
  expect(left + (markdown.match(/^- The /gm)?.length ?? 0)).toBe(1100);
  expect(markdown.match(/-->/g)).toHaveLength(60);
});
