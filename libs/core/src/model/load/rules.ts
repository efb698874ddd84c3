import type { RuleInfo } from '../../syntax/problems/problem.js';
import { SYNTAX_RULES } from '../../syntax/yaml/rules.js';

/** The rules of the file format. Their check is the loader, which reports what it cannot put into the model. */
export const FORMAT_RULES = {
  ...SYNTAX_RULES,
  fileLayout: {
    id: 'file-layout',
    severity: 'error',
    scope: 'both',
    failsWhen:
      'A folder with `inputs/` or `outputs/` has no `dataproduct.yaml`, a port folder has no `port.yaml`, or a file exists as both `.yaml` and `.yml`.',
    why: 'Otherwise a whole product or port would go unchecked, or an edit would land in the file that is not read.',
    fix: 'Add the missing file, or delete the folder or the second spelling.',
  },
  schemaVersion: {
    id: 'schema-version',
    severity: 'error',
    scope: 'product',
    failsWhen: '`schema_version` is missing, or newer than this release knows.',
    why: 'The version says how to read the rest of the file.',
    fix: 'Add `schema_version: 1`, or upgrade datapatchbay.',
  },
  unknownKey: {
    id: 'unknown-key',
    severity: 'error',
    scope: 'product',
    failsWhen: 'A file has a key that its schema lacks.',
    why: 'A misspelled key, such as `pi` for `pii`, would have no effect.',
    fix: 'Correct the spelling, or move your own keys under `meta`.',
  },
  missingKey: {
    id: 'missing-key',
    severity: 'error',
    scope: 'product',
    failsWhen: 'A required key is absent or empty.',
    why: 'The contract is incomplete without it.',
    fix: 'Add the key that the message names.',
  },
  invalidValue: {
    id: 'invalid-value',
    severity: 'error',
    scope: 'product',
    failsWhen:
      'A value has the wrong type or is not among the choices; a duration, date or column type is malformed; `row_count` has no bound or `min` over `max`; a rule is in a short form that it lacks; a reader is `public`; `rules` names no rule, or lowers one that cannot be lowered; `products_dir` is set and is not a folder; or the templates give the private and the published schema one name.',
    why: 'The value could not be put into effect. Postgres takes `public` to mean everyone.',
    fix: 'Write the value in the form that the message gives.',
  },
  unknownRule: {
    id: 'unknown-rule',
    severity: 'error',
    scope: 'product',
    failsWhen: 'A quality rule does not exist, or not in that place.',
    why: 'A rule that is never run would promise what nobody checks.',
    fix: 'Use `not_null`, `unique` or `accepted_values` on a column, and `primary_key`, `row_count` or `sql` on a table.',
  },
  unknownColumn: {
    id: 'unknown-column',
    severity: 'error',
    scope: 'product',
    failsWhen: '`freshness_column`, a `primary_key` or an index names no column of the table.',
    why: 'The generated SQL would fail at run time.',
    fix: 'Correct the name, or add the column.',
  },
  columnDuplicate: {
    id: 'column-duplicate',
    severity: 'error',
    scope: 'product',
    failsWhen: 'Two columns of a table share a name.',
    why: 'A view cannot have both, and their `pii` marks may differ.',
    fix: 'Rename or remove one.',
  },
  templatePlaceholder: {
    id: 'template-placeholder',
    severity: 'error',
    scope: 'both',
    failsWhen: 'A naming template has an unknown placeholder.',
    why: 'No name can be derived from it.',
    fix: 'Use `{name}`, `{kind.prefix}` and `{kind.name}`; in `dbt_model` also `{dataproduct}` and `{table}`.',
  },
  portForm: {
    id: 'port-form',
    severity: 'error',
    scope: 'product',
    failsWhen: 'A key belongs to another form of `port.yaml`.',
    why: 'It would have no effect there.',
    fix: 'Remove the key, or move it to the kind of port that the message names.',
  },
  settingMisplaced: {
    id: 'setting-misplaced',
    severity: 'error',
    scope: 'product',
    failsWhen:
      '`orchestrator`, `publish`, `build_connection`, `run` or `contacts` is set in a `port.yaml` or a `build` block.',
    why: 'These hold for a whole product.',
    fix: 'Move the key to `dataproduct.yaml` or the root file.',
  },
  scheduleInvalid: {
    id: 'schedule-invalid',
    severity: 'error',
    scope: 'product',
    failsWhen: 'A `schedule` is not five cron fields, never fires, or has a form on which schedulers disagree.',
    why: 'Freshness is proven from the schedule, so it must mean one thing.',
    fix: 'Write five plain cron fields, in UTC.',
  },
  pluginUnknown: {
    id: 'plugin-unknown',
    severity: 'error',
    scope: 'product',
    failsWhen:
      'An orchestrator, warehouse, executor or runtime does not exist, or an entry of `plugins` does not load.',
    why: 'Nothing could be generated for it.',
    fix: 'Use one that the message lists, or install the plugin and add it to `plugins`.',
  },
} satisfies Record<string, RuleInfo>;
