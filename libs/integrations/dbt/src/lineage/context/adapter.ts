import { asText, bind, type Callable, certain, Instance, lifted, textOf, Unrenderable, type Value } from '#lineage';
import { warehouseOf } from '../warehouse.js';
import type { Context } from './context.js';
import { objectOf } from './objects.js';
import { columnObject, quotedName, type TableName } from './relations.js';

/** Whatever the warehouse answers could be PII, and whatever it is asked could write. */
export function asking({ run, surroundings }: Context, name: string): Callable {
  return (args, named) => {
    run.doubt(`it asks the warehouse with ${name}`);
    const caller = named.get('caller');
    const sql = typeof caller === 'function' ? caller([], new Map()) : (args[0] ?? named.get('sql'));
    surroundings.sent(textOf(run, sql));
    return run.fresh(name);
  };
}

function dispatch(context: Context, name: string, namespace: string | null): Value {
  const macro = context.macros.dispatchedIn(namespace)(name);
  if (macro === null) throw new Unrenderable(`it dispatches to ${name}, which is not known`);
  return context.macro(macro);
}

function exists({ run }: Context, relation: Instance): boolean {
  return run.decide(`#exists ${relation.traits.text}`, true);
}

/** Before its first build, a node's own table has no columns. */
function isUnbuilt(context: Context, { schema, alias }: TableName): boolean {
  const { node, run, relations } = context;
  if (schema !== node.schema || alias !== node.alias) return false;
  return !run.decide('#is_incremental') && !exists(context, relations.of(node));
}

export function columnsOfRelation(context: Context): Callable {
  return (args, named) => {
    const name = context.relations.nameOf(bind(['relation'], args, named)[0]);
    if (name === undefined) throw new Unrenderable('it asks for the columns of something that is no relation');
    if (isUnbuilt(context, name)) return [];
    const columns = context.surroundings.columnsOf(name);
    if (columns === undefined) throw new Unrenderable(`the columns of ${name.schema}.${name.alias} are not known`);
    context.run.spend(columns.length * 4);
    return columns.map((column) => columnObject(context.run, column, undefined, () => context.typesMatter()));
  };
}

export function adapterObject(context: Context): Instance {
  const { run, relations } = context;
  const known: Record<string, Callable> = {
    dispatch: (args, named) => {
      const [name, namespace] = bind(['macro_name', 'macro_namespace'], args, named).map((value) =>
        certain(run, value),
      );
      return dispatch(context, asText(name), typeof namespace === 'string' ? namespace : null);
    },
    type: () => warehouseOf(context.repo).name,
    quote: ([name]) => quotedName(textOf(run, name)),
    get_columns_in_relation: columnsOfRelation(context),
    get_relation: (args, named) => {
      const [, schema, identifier] = bind(['database', 'schema', 'identifier'], args, named);
      const relation = relations.from(schema, identifier);
      return exists(context, relation) ? relation : null;
    },
    check_schema_exists: () => run.fresh('adapter.check_schema_exists'),
  };
  return new Instance((name) => (Object.hasOwn(known, name) ? known[name] : asking(context, `adapter.${name}`)));
}

const TYPE_LABELS = new Map([['STRING', 'TEXT']]);

export function apiObject(context: Context): Instance {
  const { run, relations } = context;
  const create: Callable = (args, named) => {
    const [, schema, identifier] = bind(['database', 'schema', 'identifier', 'type'], args, named);
    return relations.from(schema, identifier);
  };
  const column: Callable = ([name, type]) => columnObject(run, name, type, () => true);
  const types: Record<string, Callable> = {
    create: column,
    translate_type: (args) =>
      lifted(run, 'type', args, ([type]) => TYPE_LABELS.get(asText(type).toUpperCase()) ?? type),
    string_type: ([size]) => `character varying(${textOf(run, size)})`,
    numeric_type: ([type, ...sizes]) =>
      sizes.length < 2 || sizes.includes(null)
        ? type
        : `${textOf(run, type)}(${sizes.map((size) => textOf(run, size))})`,
  };
  return objectOf(run, 'api', {
    Relation: objectOf(run, 'api.Relation', { create }),
    Column: objectOf(run, 'api.Column', types, { call: column }),
  });
}
