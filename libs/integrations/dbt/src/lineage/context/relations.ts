import { lazy, memoize } from '#core';
import { type Callable, certain, type Dict, Instance, isTrue, type Run, textOf, type Value } from '#lineage';
import { objectOf, standIn } from './objects.js';

export interface TableName {
  readonly schema: string;
  readonly alias: string;
}

export function quotedName(name: string): string {
  return `"${name.replaceAll('"', '""')}"`;
}

/** dbt's `Relation` objects of one run. Equal relations are one object, so that they can be the keys of a dict. */
export class Relations {
  readonly #run: Run;
  readonly #byText = new Map<string, Instance>();
  readonly #names = new Map<Instance, TableName>();

  constructor(run: Run) {
    this.#run = run;
  }

  nameOf(value: Value): TableName | undefined {
    const relation = certain(this.#run, value);
    return relation instanceof Instance ? this.#names.get(relation) : undefined;
  }

  /** The database is never printed: a table is known by its schema and name. */
  of(name: TableName, shown = { schema: true, identifier: true }): Instance {
    const parts = [shown.schema && quotedName(name.schema || '_'), shown.identifier && quotedName(name.alias || '_')];
    const text = parts.filter(Boolean).join('.');
    if (shown.schema) this.#run.placeholders.add(text);
    const key = `${name.schema}\0${name.alias}\0${text}`;
    const relation = this.#byText.get(key) ?? this.#create(name, text);
    this.#byText.set(key, relation);
    this.#names.set(relation, name);
    return relation;
  }

  from(schema: Value, identifier: Value): Instance {
    return this.of({ schema: textOf(this.#run, schema ?? ''), alias: textOf(this.#run, identifier ?? '') });
  }

  #create(name: TableName, text: string): Instance {
    const run = this.#run;
    const moved = (path: Pick<Dict, 'get'>): Instance =>
      this.from(path.get('schema') ?? name.schema, path.get('identifier') ?? name.alias);
    const include: Callable = (args, named) =>
      this.of(name, {
        schema: isTrue(run, named.get('schema') ?? args[1] ?? true),
        identifier: isTrue(run, named.get('identifier') ?? args[2] ?? true),
      });
    const members: Record<string, Value> = {
      database: standIn(run, 'the name of the database', 'warehouse'),
      schema: standIn(run, 'the name of a schema', name.schema),
      identifier: name.alias,
      name: name.alias,
      table: name.alias,
      is_cte: false,
      render: () => text,
      include,
      quote: () => this.of(name),
      without_identifier: () => this.of(name, { schema: true, identifier: false }),
      replace_path: (_args, named) => moved(new Map(named)),
      incorporate: (_args, named) => {
        const path = certain(run, named.get('path'));
        return moved(path instanceof Map ? path : new Map());
      },
      // dbt_utils tells a relation by this.
      get: ([key, otherwise]) =>
        key === 'metadata' ? new Map([['type', 'Relation']]) : (members[String(key)] ?? otherwise),
    };
    return objectOf(run, 'a relation', members, { text, isMapping: true });
  }
}

const TYPE_QUESTIONS = new Set(
  'is_string is_number is_numeric is_integer is_float can_expand_to string_size'.split(' '),
);

/** dbt's `Column`. Types are not followed, so a condition on one takes both branches, unless `typesMatter` is false. */
export function columnObject(run: Run, name: Value, type: Value, typesMatter: () => boolean): Instance {
  const question = memoize((key: string): Callable => {
    const usual = key === 'string_size' ? 256n : false;
    const answer = standIn(run, "a column's type", usual);
    return () => (typesMatter() ? answer : usual);
  });
  const dataType = lazy(() => type ?? standIn(run, "a column's type", 'text'));
  return new Instance((key) => {
    if (key === 'name' || key === 'column') return name;
    if (key === 'quoted') return quotedName(textOf(run, name));
    if (key === 'dtype' || key === 'data_type') return dataType();
    return TYPE_QUESTIONS.has(key) ? question(key) : run.fresh(`a column.${key}`);
  });
}
