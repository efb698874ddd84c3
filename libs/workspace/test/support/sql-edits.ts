import { TestRepo } from '#core/testing';
import type { Dice } from '../../../../tools/nx-plugin/test/support/edits.js';
import { filesOf, MANIFEST, manifestOf } from '../../../../tools/nx-plugin/test/support/platform.js';

const COLUMNS = [
  '*',
  'id, phone',
  'id, upper(phone) as phone',
  'id, {{ tidy("phone") }} as phone',
  'id, {{ var("column", "phone") }} as phone',
  "id, 'none' as phone",
  'id, nothing as phone',
  'id',
];

function someSelect(folder: string, dice: Dice) {
  const producer = folder === 'agg_usage' ? 'sa_loans' : 'sa_members';
  const from = dice.pick([
    `{{ source('${producer}', 'facts') }}`,
    `{{ source('${producer}', 'facts') }}`,
    `{{ ref('${folder}__first') }}`,
    `{{ ref('${folder}__second') }}`,
    "{{ ref('shared') }}",
    `${producer}_private.raw`,
  ]);
  return `select ${dice.pick(COLUMNS)} from ${from}\n`;
}

/** Edits whose effect reaches a verdict through several models, a macro or a variable. */
const EDITS: Record<string, (folder: string, dice: Dice) => [file: string, text: string]> = {
  'rewrite a model': (folder, dice) => [filesOf(folder).model, someSelect(folder, dice)],
  'write a helper model': (folder, dice) => [
    `${filesOf(folder).dir}/models/${folder}__${dice.pick(['first', 'second'])}.sql`,
    someSelect(folder, dice),
  ],
  'write a model outside the products': (folder, dice) => ['models/shared.sql', someSelect(folder, dice)],
  'write a macro': (_folder, dice) => [
    'macros/tidy.sql',
    `{% macro tidy(column) %}${dice.pick(['trim({{ column }})', "'hidden'", '{{ run_query(column) }}'])}{% endmacro %}\n`,
  ],
  'set a variable': (_folder, dice) => [
    'dbt_project.yml',
    `vars: { column: ${dice.pick(['id', 'phone'])} }\nname: library\nprofile: library\n`,
  ],
  'choose a severity': (_folder, dice) => [
    'datapatchbay.yaml',
    `schema_version: 1\nrules: { ${dice.pick(['sql-unknown-column', 'pii-not-carried'])}: ${dice.pick(['off', 'error'])} }\n`,
  ],
};

/** A changed copy of the repo. Most edits are followed by `dbt parse`. */
export function randomSqlEdit(before: TestRepo, dice: Dice) {
  const [name, edit] = dice.pick(Object.entries(EDITS));
  const repo = new TestRepo(before.files).write(...edit(dice.pick(['agg_usage', 'agg_fines']), dice));
  return { name, repo: dice.chance(0.8) ? repo.write(MANIFEST, manifestOf(repo)) : repo };
}
