import type { Rule } from '../syntax/problems/problem.js';

export const FILE_RULES = {
  yamlSyntax: {
    id: 'yaml-syntax',
    severity: 'error',
    scope: 'product',
    failsWhen: 'A file is not one YAML document that is a mapping.',
    why: 'A file that cannot be read cannot be checked, and a repeated key or second document would be dropped in silence.',
    fix: 'Correct the line that the message names. Indent with spaces, quote a value that starts with `*`, and save as UTF-8.',
  },
  fileLimit: {
    id: 'file-limit',
    severity: 'error',
    scope: 'product',
    failsWhen:
      "A YAML file is over 4 MiB, is nested deeper than 64, has aliases that expand to over 1,000,000 nodes, or is linked to a place outside its product's folder; or the dbt manifest is over 500 MiB.",
    why: "Limits keep every run quick, and a product's verdict can only be cached if its files are its own.",
    fix: 'Split or flatten the file, or replace the link with a copy.',
  },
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
      'A value has the wrong type or is not among the choices; a duration, date or column type is malformed; `row_count` has no bound or `min` over `max`; a rule is in a short form that it lacks; a reader is `public`; `products_dir` is set and is not a folder; or the templates give the private and the published schema one name.',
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
    failsWhen: '`freshness_column` or a `primary_key` names no column of the table.',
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
} satisfies Record<string, Rule>;
