import { chooser } from './support.js';

/** All columns are text. `id` and `k` hold bare digits, so that joins find partners. */
export const TABLES = {
  c: ['id', 'name', 'email', 'city', 'k'],
  o: ['id', 'k', 'note', 'city'],
  p: ['tag', 'id'],
};

/** Few names, shared by columns, tables and aliases, so that they often hide each other. */
const COLUMN_NAMES = ['a', 'b', 'x', 'name', 'email', 'id', 'k', 'note', 'c', 't'];
const TABLE_NAMES = ['s', 't', 'u', 'c', 'o', 'name', 'a'];

/** A random query. Many are invalid, which the database tells. */
export function generateQuery(seed: number, dialect: string, { stars = true } = {}): string {
  const { below, pick, chance } = chooser(seed);
  const [isDuckdb, isTrino] = [dialect === 'duckdb', dialect === 'trino'];
  const last = (text) => (isTrino ? `substr(${text}, -1)` : `right(${text}, 1)`);
  const asText = (sql) => (isTrino ? `cast(${sql} as varchar)` : `(${sql})::text`);
  const some = (most, make) => Array.from({ length: 1 + below(most) }, (_, at) => make(at));
  const shuffled = (items) =>
    items
      .map((item) => [below(1000), item])
      .sort(([a], [b]) => a - b)
      .map(([, item]) => item);
  const oneOf = (all, duckdb = [], postgres = [], trino = []) =>
    pick([...all, ...{ duckdb, postgres, trino }[dialect]])();
  const spelled = (name) => (chance(90) ? name : pick([name.toUpperCase(), `"${name}"`]));
  const columnsOf = (sources) => sources.flatMap(({ columns }) => columns);

  function column({ sources, outer, aliases = [] }) {
    if (aliases.length > 0 && chance(30)) return pick(aliases);
    if (outer && (sources.length === 0 || chance(25))) return column(outer);
    if (sources.length === 0) return "'z1'";
    const source = pick(sources);
    if (source.columns.length === 0) return "'z1'";
    const name = pick(source.columns);
    const isAmbiguous = columnsOf(sources).filter((other) => other === name).length > 1;
    return chance(isAmbiguous ? 90 : 30) ? `${spelled(source.name)}.${spelled(name)}` : spelled(name);
  }

  function value(scope, depth) {
    if (depth <= 0 || chance(45)) return column(scope);
    const [v, test] = [() => value(scope, depth - 1), () => condition(scope, depth - 1)];
    const row = () => (stars && scope.sources.length > 0 ? pick(scope.sources).name : `row(${v()})`);
    return oneOf(
      [
        () => `(${v()} || ${v()})`,
        () => `${pick(['coalesce', 'concat', 'greatest', 'least', 'nullif'])}(${v()}, ${v()})`,
        () => `${pick(['lower', 'reverse', 'trim'])}(${v()})`,
        () => `case when ${test()} then ${v()} else ${v()} end`,
        () => `case ${last(v())} when '1' then ${v()} end`,
        () => `cast(${test()} as varchar)`,
        () => `substring(${v()} from position(${last(v())} in ${v()}))`,
        () => `trim(both ${last(v())} from ${v()})`,
        () => `(array[${v()}, ${v()}])[1 + strpos(${last(v())}, '1')]`,
        () => (isTrino ? `json_format(cast(row(${v()}) as json))` : `to_json(${row()})::text`),
        () => `(select max(w) from (${query(scope, depth - 1, 1).sql}) w (w))`,
        () => `(${query(scope, depth - 1, 1, true).sql} order by 1 limit 1)`,
        () => `/* ${column(scope)} */ '--' || ${v()}`,
      ],
      [
        () => `(${v()}).lower()`,
        () => `${column(scope)}.concat(${v()})`,
        () => `{'f': ${v()}, 'g': ${v()}}.f`,
        () => `list_transform([${v()}], ${pick(['x ->', 'lambda x:'])} x || ${v()})[1]`,
        () => `struct_pack(name := ${v()})::text`,
      ],
      [
        () => `overlay(${v()} placing ${v()} from 1)`,
        () => `(json_build_object('f', ${v()}) ->> 'f')`,
        () => `(${row()}).${pick(columnsOf(scope.sources)) ?? 'f1'}`,
      ],
      [
        () => `transform(array[${v()}], name -> name || ${column(scope)})[1]`,
        () => `cast(row(${v()}, ${v()}) as row(name varchar, email varchar)).name`,
        () => `element_at(map(array[${last(column(scope))}], array[${v()}]), '1')`,
        () => `if(${test()}, ${v()}, try(${v()}))`,
      ],
    );
  }

  function condition(scope, depth) {
    const digit = () => last(value(scope, depth));
    if (depth <= 0 || chance(50))
      return `${digit()} ${pick(['<=', '<>', '>=', 'is distinct from'])} ${pick([digit, () => "'2'"])()}`;
    return oneOf([
      () => `(${condition(scope, depth - 1)} ${pick(['and', 'or'])} ${condition(scope, depth - 1)})`,
      () => `${digit()} between ${digit()} and '3'`,
      () => `${digit()} in ('1', ${digit()})`,
      () => `${value(scope, depth)} not like '%' || ${digit()}`,
      () => `${digit()} ${pick(['in', '= any'])} (select ${last('w')} from (${query(scope, depth - 1, 1).sql}) w (w))`,
      () => `exists (${query(scope, depth - 1).sql})`,
    ]);
  }

  function aggregate(scope, depth) {
    const v = value(scope, depth);
    const call = pick([
      `max(${v})`,
      `min(${v})`,
      `count(${v})`,
      `count(distinct ${v})`,
      `array_agg(${v} order by ${column(scope)}, ${v})`,
    ]);
    const filtered = `${call}${chance(20) ? ` filter (where ${condition(scope, 0)})` : ''}`;
    return asText(call.startsWith('array') ? `(${filtered})[1]` : filtered);
  }

  function windowed(scope, over) {
    return asText(`${pick([() => 'rank()', () => `max(${column(scope)})`, () => 'count(*)'])()} over ${over}`);
  }

  function source(outer, before, depth) {
    const name = pick(TABLE_NAMES.filter((one) => !before.some((other) => other.name === one)));
    const lateral = { ...outer, sources: before, outer, aliases: [] };
    const aliased = (sql, columns) => {
      if (chance(80)) return { sql: `${sql} as ${name}`, name, columns };
      const given = shuffled(COLUMN_NAMES).slice(0, 1 + below(columns.length));
      return { sql: `${sql} as ${name} (${given})`, name, columns: [...given, ...columns.slice(given.length)] };
    };
    if (depth <= 0 || chance(60)) {
      const table = pick(Object.keys(outer.tables));
      const columns = outer.tables[table];
      const isFree = !before.some((other) => other.name === table);
      return isFree && chance(50) ? { sql: spelled(table), name: table, columns } : aliased(table, columns);
    }
    const subquery = (keyword, scope) => {
      const { sql, columns } = query(scope, depth - 1);
      return aliased(`${keyword}(${sql})`, columns);
    };
    const given = pick(COLUMN_NAMES);
    const listed = (sql) => ({ sql: `${sql} as ${name} (${given})`, name, columns: [given] });
    return oneOf(
      [
        () => subquery('', outer),
        () => subquery('', outer),
        () => subquery('lateral ', lateral),
        () => listed(`lateral (values (${column(lateral)}), (${column(lateral)}))`),
        () => listed(`unnest(array[${column(lateral)}, ${column(lateral)}])`),
      ],
      [
        () => subquery('', lateral),
        () => ({ sql: `o unpivot (x for a in (note, city)) as ${name}`, name, columns: ['id', 'k', 'a', 'x'] }),
        () => ({
          sql: `o pivot (max(note) for k in ('1' as a, '2' as b)) as ${name}`,
          name,
          columns: ['id', 'city', 'a', 'b'],
        }),
      ],
      [() => ({ sql: `unnest(array[${column(lateral)}]) ${name}`, name, columns: [name] })],
    );
  }

  function from(outer, depth) {
    const sources = [source(outer, [], depth)];
    let { sql, columns } = sources[0];
    while (sources.length < 3 && chance(35)) {
      const next = source(outer, sources, depth);
      const shared = [...new Set(columns.filter((name) => next.columns.includes(name)))];
      const kind = pick(['', 'left', 'right', 'full', ...(isDuckdb ? ['semi', 'anti'] : [])]);
      const scope = { ...outer, sources: [...sources, next], outer, aliases: [] };
      const merged = shared.length === 0 || chance(50) ? [] : chance(75) ? [pick(shared)] : shared;
      if (merged === shared && !isTrino) sql += ` natural ${kind} join ${next.sql}`;
      else if (merged.length > 0) sql += ` ${kind} join ${next.sql} using (${merged})`;
      else if (chance(30)) sql += `${pick([',', ' cross join'])} ${next.sql}`;
      else sql += ` ${kind} join ${next.sql} on ${last(column(scope))} = ${last(column(scope))}`;
      if (kind === 'semi' || kind === 'anti') break;
      sources.push(next);
      columns = [...columns, ...next.columns.filter((name) => !merged.includes(name))];
    }
    return { sql, sources, columns };
  }

  function star(input) {
    const { name, columns } = chance(50) ? input : pick(input.sources);
    const sql = name ? `${name}.*` : '*';
    const one = pick(columns);
    if (!isDuckdb || columns.length < 2 || chance(60)) return { sql, columns };
    if (chance(50)) return { sql: `${sql} replace (${column(input)} as ${one})`, columns };
    return { sql: `${sql} exclude (${one})`, columns: columns.filter((other) => other !== one) };
  }

  function select(outer, depth, width) {
    const input = from(outer, depth);
    const scope = { ...outer, sources: input.sources, outer, aliases: [] };
    const names = shuffled(COLUMN_NAMES).slice(0, width ?? 1 + below(3));
    const isGrouped = chance(20);
    const hasWindow = !isGrouped && chance(15);
    const window = `(partition by ${last(column(scope))} order by ${column(scope)})`;
    const items = names.map((name, at) => {
      if (stars && !width && !isGrouped && chance(25)) return star(input);
      const own = pick(input.sources);
      const bare = pick(own.columns);
      if (!isGrouped && chance(15)) return { sql: `${own.name}.${bare}`, columns: [bare] };
      const sql =
        isGrouped && at > 0
          ? aggregate(scope, depth)
          : hasWindow && chance(50)
            ? windowed(scope, pick(['w', '(w)', window]))
            : value(scope, depth);
      if (isDuckdb) scope.aliases.push(name);
      return { sql: `${sql} ${chance(90) || name === 'name' ? 'as ' : ''}${name}`, columns: [name] };
    });
    const clauses = [
      chance(30) && `where ${condition(scope, depth)}`,
      isGrouped && `group by ${isTrino ? '1' : pick(['1', names[0], 'rollup (1)', isDuckdb ? 'all' : '(1)'])}`,
      isGrouped && chance(30) && `having ${last(aggregate(scope, 0))} > '1'`,
      hasWindow && `window w as ${window}`,
      isDuckdb && !isGrouped && chance(10) && `qualify rank() over (order by ${column(scope)}) < 3`,
    ];
    const list = `${chance(10) ? 'distinct ' : ''}${items.map(({ sql }) => sql).join(', ')}`;
    return {
      sql: `select ${list} from ${input.sql} ${clauses.filter(Boolean).join(' ')}`,
      columns: columnsOf(items),
      scope,
    };
  }

  function recursive(outer, name) {
    const anchor = select(outer, 0, 2);
    const step = {
      ...outer,
      sources: [
        { name, columns: ['a', 'b'] },
        { name: 'p', columns: TABLES.p },
      ],
      outer: undefined,
      aliases: [],
    };
    const next = `select ${column(step)}, ${column(step)}, n || '1' from ${name}, p where length(n) < 3`;
    const sql = `recursive ${name} (a, b, n) as (select f, g, '1' from (${anchor.sql}) w (f, g) union all ${next})`;
    return { sql, columns: ['a', 'b', 'n'] };
  }

  function query(around, depth, width = undefined, isPlain = false) {
    const outer = { ...around, tables: { ...around.tables } };
    const ctes = (depth > 0 && chance(30) ? shuffled(TABLE_NAMES).slice(0, 1 + below(2)) : []).map((name, at) => {
      const isRecursive = at === 0 && chance(15);
      const { sql, columns } = isRecursive ? recursive(outer, name) : query(outer, depth - 1);
      outer.tables[name] = columns;
      return isRecursive ? sql : `${name} as (${sql})`;
    });
    let { sql, columns, scope } = select(outer, depth, width);
    if (chance(15)) {
      const operator = pick([
        'union',
        'union all',
        'union all',
        'except',
        'intersect',
        ...(isDuckdb && !width ? ['union all by name'] : []),
      ]);
      sql += ` ${operator} ${select(outer, depth - 1, columns.length).sql}`;
    } else if (!isPlain && chance(12)) {
      sql += ` order by ${some(2, () => (chance(50) ? pick(columns) : column(scope)))}, ${columns.map((_, at) => at + 1)} limit 3`;
    }
    return { sql: `${ctes.length > 0 ? `with ${ctes.join(', ')} ` : ''}${sql}`, columns };
  }

  return query({ sources: [], tables: TABLES }, 1 + below(2)).sql;
}
