import {
  asDict,
  asText,
  bind,
  type Callable,
  certain,
  fromJson,
  Instance,
  isTrue,
  returning,
  textOf,
  Uncertain,
  Unrenderable,
  type Value,
} from '#lineage';
import { projectName } from '../../manifest/graph.js';
import { codeOf } from '../nodes.js';
import { areVarsReadable, VARS_FILE, varNamed } from '../settings.js';
import { warehouseOf } from '../warehouse.js';
import { adapterObject, apiObject, asking, columnsOfRelation } from './adapter.js';
import type { Context } from './context.js';
import { ignored, NoBuild, objectOf, settingsOf, standIn } from './objects.js';
import { pythonGlobal } from './python.js';

/** The rest of dbt's context. None of it is the same in every run. */
const UNCERTAIN = new Set(
  `context database dbt_metadata_envs dbt_version defer_relation diff_of_two_dicts fromyaml graph invocation_args_dict
  invocation_id load_result local_md5 metric function run_started_at selected_resources thread_id tojson toyaml
  try_or_compiler_error pre_hooks post_hooks sql compiled_code`.split(/\s+/),
);

const HOOK_HELPERS = new Set(['before_begin', 'in_transaction', 'after_commit', 'make_hook_config']);

const SETS_ENABLED_TWICE = /\benabled['"]?\s*[=:].*\benabled['"]?\s*[=:]/s;

function ref({ run, surroundings, relations }: Context): Callable {
  return (args, named) => {
    const names = args.map((name) => asText(certain(run, name)));
    const [inPackage, version] = [names.at(-2), certain(run, named.get('version') ?? named.get('v')) ?? null];
    const options = {
      ...(inPackage && { package: inPackage }),
      ...(version !== null && { version: textOf(run, version) }),
    };
    return relations.of(surroundings.called({ function: 'ref', names: names.slice(-1), ...options }));
  };
}

function source({ run, surroundings, relations }: Context): Callable {
  return (args, named) => {
    const names = bind(['source_name', 'table_name'], args, named).map((name) => asText(certain(run, name)));
    return relations.of(surroundings.called({ function: 'source', names }));
  };
}

function varObject(context: Context): Instance {
  const { repo, node, run, varDefaults } = context;
  if (!areVarsReadable(repo)) throw new Unrenderable(`${VARS_FILE} is not valid YAML`);
  const setting = (name: string): unknown[] => varNamed(repo, `${node.package} ${name}`);
  const values = new Map<string, Value>();
  const call: Callable = (args, named) => {
    const [given, otherwise] = bind(['var_name', 'default'], args, named);
    const name = asText(certain(run, given));
    const [value] = setting(name);
    if (typeof value === 'string') return context.render(value);
    if (value !== undefined) return values.get(name) ?? values.set(name, fromJson(value)).get(name);
    if (!varDefaults.has(name) && otherwise !== undefined) varDefaults.set(name, otherwise);
    const fallback = otherwise === undefined ? varDefaults.get(name) : otherwise;
    return unsetVar(context, name, fallback);
  };
  const hasVar: Callable = ([name]) => setting(asText(name)).length > 0 || run.decide(`has var ${asText(name)}`);
  return objectOf(run, 'var', { has_var: hasVar }, { call });
}

function unsetVar({ run }: Context, name: string, given: Value): Uncertain {
  const otherwise = run.known(given);
  const inner = otherwise instanceof Uncertain ? otherwise : undefined;
  const fallback = inner ? inner.fallback : otherwise === undefined ? undefined : { value: otherwise, of: [] };
  // Two defaults give two values while the var is not set.
  const isPlain = typeof otherwise !== 'object' || otherwise === null;
  const key = `var ${name} or ${inner?.key ?? (isPlain ? `${typeof otherwise} ${otherwise}` : textOf(run, otherwise))}`;
  const origin = inner && !fallback ? inner.origin : `the var ${name}, which the project does not set`;
  const truth = inner ? key : `var ${name} or ${isTrue(run, otherwise)}`;
  return new Uncertain(key, origin, fallback && { value: fallback.value, of: [name, ...fallback.of] }, truth);
}

function configObject(context: Context): Instance {
  const { repo, run, config, node } = context;
  const set = (key: string, value: Value): void => {
    if (/^(pre|post)[-_]hook$/.test(key)) context.hooks.push(value);
    config.set(key, value);
    // The last call wins, so the run ends here only if the template has no other.
    if (key === 'enabled' && !isTrue(run, value) && !SETS_ENABLED_TWICE.test(codeOf(repo, node))) {
      throw new NoBuild('config()');
    }
  };
  const call: Callable = ([all], named) => {
    for (const [key, value] of all === undefined ? named : asDict(certain(run, all))) set(asText(key), value);
    return '';
  };
  const member = (key: string): Value => {
    if (config.has(key)) return config.get(key);
    return key === 'materialized'
      ? standIn(run, 'its config', String(node.config.materialized ?? 'view'))
      : new Uncertain(`#config ${key}`, `its config ${key}`);
  };
  const methods: Record<string, Callable> = {
    get: ([key]) => member(asText(key)),
    require: ([key]) => member(asText(key)),
    set: ([key, value]) => call([new Map([[key, value]])], new Map()),
  };
  return new Instance((key) => (Object.hasOwn(methods, key) ? methods[key] : member(key)), { call });
}

function modelObject(context: Context): Instance {
  const { name, alias, file, type, package: inPackage } = context.node;
  const unique_id = `${type}.${inPackage}.${name}`;
  const members = { name, alias, original_file_path: file, resource_type: type, package_name: inPackage, unique_id };
  return objectOf(context.run, 'model', { ...members, config: dbtGlobal(context, 'config') });
}

function exceptionsObject(): Instance {
  const raise: Callable = () => {
    throw new NoBuild('error');
  };
  return new Instance((name) => (name.startsWith('warn') ? ignored : raise));
}

/** Those of dbt's own macros that ask the warehouse, or wrap a hook in JSON. `undefined` for any other name. */
export function builtInMacro(context: Context, name: string): Callable | undefined {
  if (name === 'is_incremental' || name === 'should_full_refresh') return () => context.run.decide(`#${name}`);
  if (HOOK_HELPERS.has(name)) return (args, named) => args[0] ?? named.get('sql');
  if (name === 'get_columns_in_relation') return columnsOfRelation(context);
  return name === 'run_query' || name === 'statement' ? asking(context, name) : undefined;
}

/** `undefined` for a name that dbt does not define. */
export function dbtGlobal(context: Context, name: string): Value {
  const { run, node, repo } = context;
  switch (name) {
    case 'ref':
      return objectOf(run, name, {}, { call: ref(context) });
    case 'source':
      return source(context);
    case 'var':
      return varObject(context);
    case 'env_var':
      return (args, named) => {
        const [variable, ...otherwise] = [...args, ...named.values()].map((value) => textOf(run, value));
        const key = `env ${variable} ${JSON.stringify(otherwise)}`;
        if (otherwise[0] !== undefined) context.envDefaults.set(key, otherwise[0]);
        return new Uncertain(key, `the environment variable ${variable}`);
      };
    case 'config':
      return configObject(context);
    case 'this':
      return context.relations.of(node);
    case 'schema':
      return standIn(run, 'the name of its schema', node.schema);
    case 'model':
      return modelObject(context);
    case 'target':
      return settingsOf(name, { type: warehouseOf(repo).name });
    case 'flags':
      return settingsOf(name);
    case 'adapter':
      return adapterObject(context);
    case 'api':
      return apiObject(context);
    case 'exceptions':
      return exceptionsObject();
    case 'builtins':
      return new Instance((member) => dbtGlobal(context, member));
    case 'execute':
      return true;
    case 'project_name':
      return projectName(repo);
    case 'render':
      return ([text]) => context.render(asText(certain(run, text)));
    case 'return':
      return returning;
    case 'log':
    case 'print':
      return ignored;
    default:
      return UNCERTAIN.has(name) ? new Uncertain(`#${name}`, name) : pythonGlobal(run, name);
  }
}
