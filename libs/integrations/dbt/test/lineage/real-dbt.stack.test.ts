import { expect, test } from 'vitest';
import { openRepo } from '#integrations';
import { captured, everyRun, parseTemplate, templateText } from '#lineage';
import { Context } from '../../src/lineage/context/context.js';
import { macroFinder } from '../../src/lineage/macros.js';
import { codeOf, nodesOf } from '../../src/lineage/nodes.js';
import { Surroundings } from '../../src/lineage/surroundings.js';
import { targetsOf } from '../../src/lineage/targets.js';
import { dbt, generate, readJson, succeeded, validate } from '../support/real-dbt.js';
import { FILES } from '../support/repo.js';
import { LOANS, MODELS, withMacro, withModel } from './support.js';

const PROFILES = `library:
  target: dev
  outputs:
    dev: { type: duckdb, path: warehouse.duckdb }
    prod: { type: duckdb, path: warehouse.duckdb }
`;

function project() {
  const repo = withModel(`select state as label from ${LOANS}`).remove(FILES.manifest);
  return repo.write('profiles.yml', PROFILES).append(FILES.root, 'warehouse: duckdb\norchestrator: local\n');
}

async function problemsOnceParsed(repo) {
  const dir = repo.append(FILES.project, `snapshot-paths: [${FILES.usageDir}/snapshots]\n`).toDisk();
  succeeded(await dbt(dir, ['parse']));
  return validate(dir).filter((problem) => !problem.endsWith('dbt-file-stale'));
}

const TEMPLATES = [
  "{{ dbt.date_trunc('week', 'lent_at') }}, {{ dbt.dateadd('day', 7, 'lent_at') }}, {{ dbt.datediff('lent_at', dbt.current_timestamp(), 'month') }}",
  "{{ dbt.hash(dbt.concat(['state', \"'-'\", 'phone'])) }}, {{ dbt.split_part('state', \"'-'\", 2) }}, {{ dbt.last_day('lent_at', 'month') }}",
  "{{ dbt.safe_cast('loan_id', dbt.type_string()) }}, {{ dbt.listagg('state', \"','\", 'order by 1') }}, {{ dbt.any_value('state') }}",
  "{{ dbt.string_literal(dbt.escape_single_quotes(\"it's\")) }}, {{ adapter.quote('state') }}, '{{ this.identifier }} {{ model.name }}'",
  "{% for name, limit in var('limits').items() | sort %}{{ limit }} as {{ name | lower }}{{ ',' if not loop.last }}{% endfor %}",
  "{{ var('shown', 'state') }}, {{ var('nested') }} {% if var('wide', false) %}, phone{% endif %}",
  "{{ 'phone' if target.name == 'prod' else 'state' }} {% if env_var('DPB_NOT_SET', 'a') == 'b' %}, 1{% endif %}",
  "{{ config(materialized='incremental') }} state {% if is_incremental() %}, 1{% endif %}",
  "{{ tidy('state') }}, {{ pairs(['a', 'b']) | join(', ') }}",
];

/** The text of each run, without the spaces and the schemas, which dpb does not keep as dbt has them. */
const comparable = (sql: string) =>
  sql
    .replace(/("\w+"\.)+/g, '')
    .replace(/\s+/g, ' ')
    .trim();

function renderings(dir: string, name: string) {
  const repo = openRepo(dir);
  const node = nodesOf(repo, 'agg_usage').find((one) => one.name === name);
  const macros = macroFinder(repo, node.package);
  const known = { macros, shapesOf: () => [], targetsOf: (call) => targetsOf(repo, node, call) };
  const texts: string[] = [];
  everyRun(64, (run) => {
    const context = new Context(repo, node, run, new Surroundings(repo, node, run, known));
    texts.push(comparable(captured(context.scope(true), parseTemplate(templateText(codeOf(repo, node))))));
  });
  return texts;
}

test('what dbt compiles, on any target and with any var, is one of the renderings', async () => {
  const repo = project().append(FILES.project, `vars:\n  limits: { B: 2.5, A: 1 }\n  nested: "{{ 1 + 1 }}"\n`);
  withMacro(repo, 'tidy(x)', "{{ return(adapter.dispatch('tidy')(x)) }}");
  withMacro(withMacro(repo, 'default__tidy(x)', '{{ x }}'), 'duckdb__tidy(x)', 'lower({{ x }})');
  withMacro(
    repo,
    'pairs(names)',
    "{% set all = [] %}{% for n in names %}{% do all.append('1 as ' ~ n) %}{% endfor %}{{ return(all) }}",
  );
  for (const [index, list] of TEMPLATES.entries())
    repo.write(`${MODELS}/case_${index}.sql`, `select ${list} from ${LOANS}\n`);
  const dir = repo.toDisk();
  generate(dir);
  for (const args of [[], ['--target', 'prod', '--vars', '{wide: true}']]) {
    succeeded(await dbt(dir, ['compile', '--select', 'case_*', ...args]));
    const { nodes } = readJson(dir, FILES.manifest);
    for (const index of TEMPLATES.keys()) {
      expect(renderings(dir, `case_${index}`)).toContain(
        comparable(nodes[`model.library.case_${index}`].compiled_code),
      );
    }
  }
});

test('what only another target would read is found in a parse for this one', async () => {
  const SOURCES = `version: 2
sources:
  - { name: side, schema: sa_loans_private, tables: [{ name: scans }] }
  - name: moving
    schema: "{{ 'sa_loans_published' if target.name == 'prod' else 'scratch' }}"
    tables: [{ name: loans }]
models:
  - name: late
    config: { enabled: "{{ target.name == 'prod' }}" }
  - name: hooked
    config: { post_hook: "{% if target.name == 'prod' %}analyze sa_loans_private.scans; select 1 from sa_loans_private.scans{% endif %}" }
`;
  const SIDE = "{{ source('side', 'scans') }}";
  const onProd = `select 1 as id\n{% if target.name == 'prod' %} from ${SIDE} {% endif %}`;
  const repo = project()
    .write(`${MODELS}/own.yml`, SOURCES)
    .write(FILES.model, `select {{ 'phone' if target.name == 'prod' else 'state' }} as label from ${LOANS}`)
    .write(`${MODELS}/hooked.sql`, 'select 1 as id')
    .write(`${MODELS}/late.sql`, `select * from ${SIDE}`)
    .write(`${MODELS}/moved.sql`, "select 1 as id from {{ source('moving', 'loans') }}")
    .write(
      `${FILES.usageDir}/snapshots/history.sql`,
      `{% snapshot history %}{{ config(unique_key='id', strategy='check', check_cols='all') }}${onProd}{% endsnapshot %}`,
    )
    .write(`${FILES.usageDir}/tests/own.sql`, onProd);
  expect(await problemsOnceParsed(repo)).toEqual([
    `${FILES.model}:1 pii-leak`,
    `${MODELS}/hooked.sql:1 sql-private-read`,
    `${MODELS}/late.sql:1 dbt-private-source`,
    `${MODELS}/moved.sql:1 dbt-private-source`,
    `${FILES.usageDir}/snapshots/history.sql:2 dbt-private-source`,
    `${FILES.usageDir}/tests/own.sql:2 dbt-private-source`,
  ]);
});

test('the SQL in settings is found where dbt puts it in the manifest', async () => {
  const SETTINGS = `version: 2
sources:
  - { name: lake, tables: [{ name: scans, meta: { external_location: "(from sa_loans_private.{name})" } }] }
models:
  - name: merged
    config: { materialized: incremental, merge_update_set_expressions: { id: "(select 1 from sa_loans_private.scans)" } }
`;
  const SNAPSHOT = `snapshots:
  - name: history
    relation: source('sa_loans', 'loans')
    config:
      unique_key: "{{ 'phone' if target.name == 'prod' else 'loan_id' }}"
      strategy: check
      check_cols: all
      snapshot_meta_column_names: { dbt_scd_id: version_id }
`;
  const repo = project()
    .write(`${MODELS}/own.yml`, SETTINGS)
    .write(`${FILES.usageDir}/snapshots/history.yml`, SNAPSHOT)
    .write(FILES.model, "select version_id as label from {{ ref('history') }}")
    .write(`${MODELS}/external.sql`, "select 1 as id from {{ source('lake', 'scans') }}")
    .write(`${MODELS}/merged.sql`, 'select 1 as id');
  expect(await problemsOnceParsed(repo)).toEqual([
    `${FILES.model}:1 pii-leak`,
    `${MODELS}/external.sql:1 sql-private-read`,
    `${MODELS}/merged.sql:1 sql-private-read`,
  ]);
});
