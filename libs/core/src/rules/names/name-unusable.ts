import { enforcesSnakeCase, isSnakeCase } from '../../model/naming.js';
import type { Rule } from '../../model/plugin/rule.js';
import { everyTable } from '../../model/product.js';
import type { Table } from '../../model/table.js';
import { repeats } from '../../syntax/collections.js';
import { quoted } from '../../syntax/text/wording.js';
import { type DeclaredName, declaredNames } from './declared-names.js';

interface Demand {
  accepts(name: string): boolean;
  readonly because: string;
  readonly use: string;
}

const LOWER_CASE = 'a to z, digits and _, starting with a letter';

const DEMANDS: Readonly<Record<DeclaredName['of'], Demand>> = {
  product: {
    accepts: (name) => isSnakeCase(name),
    because: 'it also names a Python file, a DAG and a role',
    use: LOWER_CASE,
  },
  port: { accepts: (name) => isSnakeCase(name), because: 'it also names a schema and a dbt source', use: LOWER_CASE },
  table: {
    accepts: (name) => /^[a-z_]\w*$/i.test(name),
    because: 'it also names tasks and assets',
    use: 'letters from A to Z, digits and _, not starting with a digit',
  },
  column: {
    accepts: (name) => name === name.trim() && !/["{}\p{Cc}]/u.test(name),
    because: 'dbt puts it into SQL and Jinja without escaping it',
    use: 'no double quotes, braces, control characters or outer spaces',
  },
};

export const nameUnusable: Rule = {
  id: 'name-unusable',
  severity: 'error',
  scope: 'product',
  failsWhen:
    '`snake-case` is lowered, and a name would not work in what is generated: a product or port that is not snake_case, a table with other characters than letters, digits and underscores, a column with double quotes or braces, or two names that differ only in case.',
  why: 'These names also become files, tasks, assets and dbt sources.',
  fix: 'Rename it as the message says.',
  *checkProduct({ product, root }) {
    if (enforcesSnakeCase(root)) return;
    for (const { of, name, site } of declaredNames(product)) {
      const { accepts, because, use } = DEMANDS[of];
      if (!accepts(name))
        yield {
          at: site(),
          cause: `the ${of} name ${quoted(name)} cannot be used, because ${because}`,
          fix: `use ${use}`,
        };
    }
    for (const siblings of [product.tables, ...everyTable(product).map(({ columns }) => columns)]) {
      for (const { first, again } of repeats<Pick<Table, 'name' | 'at'>>(siblings, ({ name }) => name.toLowerCase())) {
        if (first.name === again.name) continue;
        yield {
          at: again.at.child('name'),
          cause: `${quoted(first.name)} and ${quoted(again.name)} differ only in case, which dbt and most warehouses ignore`,
          fix: 'rename one',
          related: [{ at: first.at.child('name'), message: 'the other name' }],
        };
      }
    }
  },
};
