import { expect, test } from 'vitest';
import { dpb, LIBRARY } from '#core/testing';
import { LOANS, withHelper, withModel } from '../../../libs/integrations/dbt/test/lineage/support.js';
import { FILES } from '../../../libs/integrations/dbt/test/support/repo.js';
import { lineage } from '../../api/src/index.js';

function platform({ seesPii = true, pii = true } = {}) {
  const repo = withModel("select\n  handle as label\nfrom {{ ref('staged') }}", { seesPii });
  withHelper(repo, 'staged', `select md5(phone) as handle from ${LOANS}\nwhere state = 'out'`);
  return repo
    .replace(FILES.visits, 'type: text', `type: text, pii: ${pii}`)
    .append(LIBRARY.usagePort, '  pii_readers: [auditors]\n');
}

test('--json gives each relation one step back, as the library does', () => {
  const dir = platform().toDisk();
  const report = JSON.parse(dpb(dir, ['lineage', '--json']).stdout);
  expect(report).toEqual(lineage(dir));
  expect(report.relations.find(({ model }) => model === 'staged')).toMatchObject({
    name: 'agg_usage_private.staged',
    product: 'agg_usage',
    resolved: true,
    reason: null,
    columns: [{ name: 'handle', from: ['sa_loans.loans.phone'] }],
    filters: ['sa_loans.loans.state'],
  });
});

test('a column is followed both ways, with file and line', () => {
  const dir = platform().toDisk();
  const { upstream, downstream } = lineage(dir, { target: 'sa_loans.loans.state' });
  expect(upstream.map(({ from, flow }) => `${from} ${flow}`)).toEqual([
    'sa_loans_private.loans.state copied',
    'sa_loans_private.scans.* unknown',
  ]);
  expect(downstream.map(({ to, flow, line }) => `${to} ${flow} ${line}`)).toEqual([
    'agg_usage_private.staged.* filter 2',
    'agg_usage_private.visits.label copied 2',
    'agg_usage.visits.label copied 4',
  ]);
  expect(dpb(dir, ['lineage', 'sa_loans.loans.phone']).stdout).toMatch(
    /goes to\n.*\n.*visits\.label +copied +\S+visits\.sql:2\n/,
  );
  expect(dpb(dir, ['lineage', 'sa_loans.loans.phon'])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("'phone'?"),
  });
});

test('--pii says who sees each place, and stops at a mask', () => {
  const reach = (repo) =>
    lineage(repo.toDisk(), { pii: true }).pii.map(({ places }) => places.map((one) => `${one.column} ${one.seen_by}`));
  expect(reach(platform())).toEqual([
    [
      'sa_loans_private.loans.phone dp_sa_loans',
      'sa_loans.loans.phone dp_agg_usage,front_desk',
      'agg_usage_private.staged.handle dp_agg_usage',
      'agg_usage_private.visits.label dp_agg_usage',
      'agg_usage.visits.label auditors',
    ],
  ]);
  expect(reach(platform({ seesPii: false, pii: false }))).toEqual([
    ['sa_loans_private.loans.phone dp_sa_loans', 'sa_loans.loans.phone front_desk'],
  ]);
});

test("a Python reader is reached by the columns under 'uses' alone", () => {
  const repo = platform()
    .replace(LIBRARY.usageProduct, 'executor: dbt\n', '')
    .append(LIBRARY.usageInput, 'uses: { loans: [state] }\n');
  const dir = repo.toDisk();
  expect(
    ['state', 'phone'].map((name) => lineage(dir, { target: `sa_loans.loans.${name}` }).downstream.length),
  ).toEqual([2, 0]);
});

test('--unknown gives the reason and exits 0, and a picture keeps names as text', () => {
  const repo = withHelper(platform(), 'odd', `select state as "a""]<b>" from ${LOANS}`);
  const dir = withHelper(repo, 'asking', "\n{{ run_query('select 1') }}").toDisk();
  expect(dpb(dir, ['lineage', '--unknown'])).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/asking\.sql:2 +it depends on run_query/),
  });
  const { stdout } = dpb(dir, ['lineage', 'sa_loans.loans.state', '--format', 'mermaid']);
  expect(stdout).toMatch(/^flowchart LR\n/);
  expect(stdout).toContain('["agg_usage_private.odd.a#34;#93;#60;b#62;"]');
});
