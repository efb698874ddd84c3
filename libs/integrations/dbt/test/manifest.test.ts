import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { validateRepo } from '#core';
import { openRepo } from '#integrations';
import { dbtManifestDigest } from '../src/index.js';
import { cutEntry } from '../src/manifest/parse.js';
import { dbtRepo, editManifest, FILES, parsed, source, twoProducts, VISITS_SQL } from './support/repo.js';

const REF = "select 1 as week, 2 as loans\nfrom {{ ref('ca_branch__list') }}\n";

describe('dbt-manifest', () => {
  test.each([
    ['cut short', '{"metadata": {}, "nod'],
    ['empty', ''],
    ['a list', '[]'],
    ['run results', '{"metadata": {}, "results": []}'],
    ['a catalog', '{"metadata": {}, "nodes": {"model.a.b": {"metadata": {}, "columns": {}}}}'],
    [
      'with reads that are no list',
      '{"metadata": {}, "nodes": {"a": {"resource_type": "model", "depends_on": {"nodes": "b"}}}}',
    ],
  ])('a file that is %s is one problem, and does not stop generate', (_name, text) => {
    const { repo } = twoProducts();
    expect(repo.write(FILES.manifest, text).generate().found()).toEqual([`${FILES.manifest}:1 dbt-manifest`]);
  });

  test('is missing, also where no product has a models folder yet', () => {
    const repo = dbtRepo().remove(FILES.manifest).remove(`${FILES.usageDir}/models`);
    expect(repo.found()).toContain(`${FILES.manifest}:1 dbt-manifest`);
  });

  test('over 2 GiB is refused', () => {
    const dir = dbtRepo().toDisk();
    truncateSync(join(dir, FILES.manifest), 2 ** 31 + 1);
    expect(validateRepo(openRepo(dir))).toMatchObject([
      { rule: 'file-limit', message: expect.stringContaining('2 GiB') },
    ]);
  });

  test.each(['utf8', 'utf16le'] as const)('may be %s with a byte-order mark', (encoding) => {
    const repo = dbtRepo();
    expect(repo.write(FILES.manifest, Buffer.from(`\ufeff${repo.read(FILES.manifest)}`, encoding)).found()).toEqual([]);
  });
});

describe('dbt-private-ref', () => {
  function reachingOver(fields = {}) {
    const { repo, branch } = twoProducts();
    parsed(repo, FILES.model, REF, [branch.id], fields);
    return { repo, branch };
  }
  const FOUND = [`${FILES.model}:2 dbt-private-ref`];

  test('stops generate until the model changes', () => {
    const { repo } = reachingOver();
    expect(repo.found()).toEqual(FOUND);
    expect(() => repo.generate()).toThrow(/agg_usage__visits.*ca_branch__list/);
    expect(repo.write(FILES.model, VISITS_SQL).generate().found()).toEqual([
      `${FILES.model}:1 dbt-manifest-stale`,
      `${FILES.model}:1 dbt-private-ref`,
    ]);
  });

  test('a seed, which has no depends_on.nodes', () => {
    const repo = dbtRepo();
    const seed = parsed(repo, `${FILES.loansDir}/seeds/codes.csv`, '', [], { resource_type: 'seed', depends_on: {} });
    parsed(repo, FILES.model, "\n{{ ref('codes') }}", [seed]);
    expect(repo.found()).toEqual(FOUND);
  });

  test('by a snapshot, a test, and a model outside models/', () => {
    const { repo, branch } = twoProducts();
    const [snapshot, model] = [`${FILES.usageDir}/snapshots/history.sql`, `${FILES.loansDir}/sql/odd.sql`];
    parsed(repo, snapshot, REF, [branch.id], { resource_type: 'snapshot' });
    parsed(repo, model, REF, [branch.id]);
    const own = `${FILES.usageDir}/tests/own.sql`;
    parsed(repo, own, REF, [branch.id], { resource_type: 'test' });
    expect(repo.found()).toEqual([snapshot, own, model].map((file) => `${file}:2 dbt-private-ref`));
  });

  test('with a Windows path, and without project_name or raw_code', () => {
    const { repo } = reachingOver({
      original_file_path: `.\\${FILES.model.replaceAll('/', '\\')}`,
      raw_code: undefined,
    });
    expect(editManifest(repo, (manifest) => delete manifest.metadata.project_name).found()).toEqual(FOUND);
  });

  test("not by a package's node, or a model of no product", () => {
    const { repo, branch } = twoProducts();
    parsed(repo, `${FILES.loansDir}/models/packaged.sql`, REF, [branch.id], { package_name: 'utils' });
    parsed(repo, FILES.model, "{{ ref('legacy') }}", [parsed(repo, 'models/legacy.sql', REF, [branch.id])]);
    expect(repo.found()).toEqual([]);
  });

  test('not where the file of either end is gone', () => {
    const { repo, branch } = twoProducts();
    const [mine, theirs] = [`${FILES.usageDir}/models/mine.sql`, `${branch.dir}/models/theirs.sql`];
    parsed(repo, mine, REF, [branch.id]);
    parsed(repo, FILES.model, "{{ ref('theirs') }}", [parsed(repo, theirs, 'select 1')]);
    expect(repo.remove(mine).remove(theirs).found()).toEqual([]);
  });
});

describe('sources', () => {
  test.each([
    ['sa_loans', 'sa_loans', ['dbt-source-no-input']],
    ['sa_loans', 'elsewhere', ['dbt-source-no-input']],
    ['alias', 'SA_LOANS', ['dbt-source-no-input']],
    ['alias', 'sa_loans_private', ['dbt-private-source']],
    ['sa_loans', 'sa_loans_published', ['dbt-private-source']],
    ['alias', 'ca_branch_private', []],
    ['ca_branch', 'ca_branch', []],
    ['weather', 'weather', []],
  ])('source %s on schema %s gives %j', (name, schema, rules) => {
    const { repo, branch } = twoProducts();
    parsed(repo, branch.model, `select *\nfrom {{ source('${name}', 't') }}`, [source(repo, name, 't', schema)]);
    expect(repo.found()).toEqual(rules.map((rule) => `${branch.model}:2 ${rule}`));
  });

  test("an input port does not open the producer's private schema", () => {
    const repo = dbtRepo();
    parsed(repo, FILES.model, VISITS_SQL, [source(repo, 'sa_loans', 'loans', 'sa_loans_private')]);
    expect(repo.found()).toEqual([`${FILES.model}:2 dbt-private-source`]);
  });
});

describe('dbt-manifest-stale', () => {
  const HELPER = `${FILES.usageDir}/models/staging/helper.sql`;

  test('a changed model and a new one', () => {
    const repo = dbtRepo().append(FILES.model, 'limit 1').write(HELPER, 'select 1');
    expect(repo.found()).toEqual([FILES.model, HELPER].map((file) => `${file}:1 dbt-manifest-stale`));
  });

  test('not for line ends, outer white space or a disabled model', () => {
    const repo = dbtRepo().write(FILES.model, `\ufeff\n${VISITS_SQL.replaceAll('\n', '\r\n')}  `);
    const id = parsed(repo, HELPER, 'select 1');
    editManifest(repo, (manifest) => {
      manifest.disabled = { [id]: [manifest.nodes[id]] };
      delete manifest.nodes[id];
    });
    expect(repo.found()).toEqual([]);
  });
});

describe("the manifest's digest", () => {
  const digestOf = (repo) => dbtManifestDigest(repo.open());

  test('outlasts a new parse', () => {
    const { repo } = twoProducts();
    const before = digestOf(repo);
    editManifest(repo, (manifest) => {
      manifest.metadata.generated_at = 'later';
      manifest.nodes = Object.fromEntries(Object.entries(manifest.nodes).reverse());
    });
    expect(digestOf(repo)).toBe(before);
  });

  test("changes with a source's schema", () => {
    const repo = dbtRepo();
    const before = digestOf(repo);
    source(repo, 'sa_loans', 'loans', 'sa_fines_private');
    expect(digestOf(repo)).not.toBe(before);
  });
});

describe('the line of a call', () => {
  test.each([
    ["{# {{ ref('m') }} #}\n{{ ref('m') }}", 2],
    ["-- {{ ref('m') }}\n/* {{ ref('m') }}\n*/ {{ ref(\"m\") }}", 3],
    ["select 1\n-- {{ ref('m') }}", 2],
    ["select 1\n/* it's\n{{ ref('m') }} */", 3],
    ["select '--',\n'/*', {{ ref('m') }}\n, {{ ref('m') }}", 2],
    ["-- it's {{ ref('m') }}\n{{ ref('m') }}", 2],
    ["{% raw %}{{ ref('m') }}{% endraw %}\n{{ ref('m') }}", 2],
    ["{{ ref('m_2') }} {{ my_ref('m') }} {{ ref('m', 'other') }}\n{{ ref('package', 'm', v='2') }}", 2],
    ["{{ f({'a': {'b': '}}'}},\n  ref(\n'm')) }}", 2],
    ["\r\n\r\n{% set t = ref ( 'm' ) %}", 3],
    ['\n{{ config(post_hook="delete from {{ ref(\'m\') }}") }}', 2],
    ["\n\n{{ ref(var('name')) }}", 1],
  ])('%j is line %i', (text, line) => {
    const repo = dbtRepo();
    const helper = `${FILES.usageDir}/models/helper.sql`;
    parsed(repo, helper, text, [parsed(repo, `${FILES.loansDir}/sql/m.sql`, 'select 1')]);
    expect(repo.found()).toEqual([`${helper}:${line} dbt-private-ref`]);
  });

  test('a source is told by both its names', () => {
    const repo = dbtRepo();
    const text = "{{ source('a', 'b') }}\n{{ source('b', 'a') }}\n{{ source(source_name='a', table_name='a') }}";
    parsed(repo, FILES.model, text, [source(repo, 'a', 'a', 'sa_loans_private'), source(repo, 'a', 'b', 'a')]);
    expect(repo.found()).toEqual([`${FILES.model}:3 dbt-private-source`]);
  });
});

test('a private schema is recognised in quotes', () => {
  const repo = dbtRepo();
  parsed(repo, FILES.model, "{{ source('side', 'scans') }}", [source(repo, 'side', 'scans', '"sa_loans_private"')]);
  expect(repo.found()).toEqual([`${FILES.model}:1 dbt-private-source`]);
});

test('a ref is found when its version is itself a call', () => {
  const { repo, branch } = twoProducts();
  parsed(repo, FILES.model, "select *\nfrom {{ ref('ca_branch__list', v=var('version')) }}", [branch.id]);
  expect(repo.found()).toEqual([`${FILES.model}:2 dbt-private-ref`]);
});

test('the order in which dbt lists the reads of a model makes no difference', () => {
  const model = { resource_type: 'model', name: 'm', original_file_path: 'm.sql' };
  const reading = (...nodes: string[]) => cutEntry('nodes', { ...model, depends_on: { nodes } }, 'm');
  expect(reading('source.p.b', 'source.p.a', 'source.p.b')).toEqual(reading('source.p.a', 'source.p.b'));
});
