import { inSnakeCase, isSnakeCase } from '../../model/naming.js';
import type { Rule } from '../../model/plugin/rule.js';
import { quoted } from '../../syntax/text/wording.js';
import { declaredNames } from './declared-names.js';

export const snakeCase: Rule = {
  id: 'snake-case',
  severity: 'error',
  scope: 'product',
  failsWhen:
    'A product, port, table or column name is not `[a-z][a-z0-9_]*`. A column may also start with underscores, as the columns of loaders do.',
  why: 'Such names mean the same in SQL, Python and dbt, quoted or not.',
  fix: 'Use lower-case letters, digits and underscores, starting with a letter.',
  lowerable: true,
  *checkProduct({ product }) {
    for (const { of, name, site } of declaredNames(product)) {
      if (isSnakeCase(of === 'column' ? name.replace(/^_+/, '') : name)) continue;
      const better = inSnakeCase(name);
      const fix = isSnakeCase(better) ? `write ${quoted(better)}` : 'use a to z, digits and _, starting with a letter';
      yield { at: site(), cause: `the ${of} name ${quoted(name)} is not snake_case`, fix };
    }
  },
};
