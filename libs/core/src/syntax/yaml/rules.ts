import type { RuleInfo } from '../problems/problem.js';

/** The rules that parsing a file enforces. */
export const SYNTAX_RULES = {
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
      "A YAML file is over 4 MiB, is nested deeper than 64, has aliases that expand to over 1,000,000 nodes, or is linked to a place outside its product's folder; or the dbt manifest is over 2 GiB.",
    why: "Limits keep every run quick, and a product's verdict can only be cached if its files are its own.",
    fix: 'Split or flatten the file, or replace the link with a copy.',
  },
} satisfies Record<string, RuleInfo>;
