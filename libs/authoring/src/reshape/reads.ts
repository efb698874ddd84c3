import { isMap, isNode, isScalar, isSeq, type YAMLMap, type YAMLSeq } from 'yaml';
import { groupBy } from '#core';
import { jinjaTags } from '#integrations';
import { keyOf, mapsIn, textAt } from '../edit/yaml-file.js';
import { type Call, callText, literalCalls, type Template, templatesIn } from './calls.js';
import { type Code, type DbtNode, type Layout, NO_PRODUCT, nameOf, type Part, partsOf } from './layout.js';

/** A generic test, where it is written. `subject` is the call that gives the relation that it tests. */
export interface GenericTest {
  readonly list: YAMLSeq;
  readonly item: unknown;
  readonly subject: string;
  readonly column: string | undefined;
}

/** A node or a test, with all the text that dbt evaluates for it: its own, and that of its macros and vars. */
export interface Caller {
  readonly name: string;
  readonly part: Part;
  readonly templates: readonly Template[];
  readonly node?: DbtNode;
  readonly test?: GenericTest;
}

export interface Read {
  readonly caller: Caller;
  readonly target: DbtNode;
  readonly version: string | undefined;
}

const TEST_KEYS = ['tests', 'data_tests'];

export function targetOf(
  { nodes, sources, projectName }: Layout,
  { function: name, names }: Call,
): DbtNode | undefined {
  if (name === 'source') return sources.get(names.join('.'));
  return names.length === 1 || names[0] === projectName ? nodes.get(names.at(-1) ?? '') : undefined;
}

function testsIn(map: YAMLMap, subject: string, column?: string): GenericTest[] {
  const lists = TEST_KEYS.map((key) => map.get(key)).filter((list) => isSeq(list));
  return [
    ...lists.flatMap((list) => list.items.map((item) => ({ list, item, subject, column }))),
    ...mapsIn(map.get('columns')).flatMap((each) => testsIn(each, subject, textAt(each, 'name'))),
    ...mapsIn(map.get('versions')).flatMap((each) =>
      testsIn(each, subject.replace(/\)$/, `, v=${textAt(each, 'v')})`)),
    ),
  ];
}

function templatesBesideTests(yaml: unknown): Template[] {
  if (isSeq(yaml)) return yaml.items.flatMap(templatesBesideTests);
  if (!isMap(yaml)) return templatesIn(yaml);
  return yaml.items.flatMap((pair) => (TEST_KEYS.includes(keyOf(pair)) ? [] : templatesBesideTests(pair.value)));
}

/** The project's vars that hold a call, by `var NAME`, and its macros, by the name under which they are called. */
export function sharedTemplates({ code, projectFile, projectName }: Layout): Map<string, Template[]> {
  const scopes = [projectFile.root.get('vars'), projectFile.root.getIn(['vars', projectName])].filter((scope) =>
    isMap(scope),
  );
  const named = [
    ...code
      .filter(({ kind }) => kind === 'macro')
      .map((macro) => ({ name: macro.name.replace(/^[a-z]+__/, ''), template: macro })),
    ...scopes
      .flatMap(({ items }) => items.filter((pair) => keyOf(pair) !== projectName))
      .flatMap((pair) => templatesIn(pair.value).map((template) => ({ name: `var ${keyOf(pair)}`, template }))),
  ];
  return new Map(
    [...groupBy(named, ({ name }) => name)].map(([name, all]) => [name, all.map(({ template }) => template)]),
  );
}

function namesUsedBy({ text }: Template): string[] {
  const uses = jinjaTags(text).flatMap((tag) => [...tag.text.matchAll(/\bvar\(\s*['"](\w+)|(\w+)\s*\(/g)]);
  return uses.map(([, variable, macro = '']) => (variable ? `var ${variable}` : macro.replace(/^[a-z]+__/, '')));
}

function macroOfTest(item: unknown): string {
  const name = isMap(item) ? (textAt(item, 'test_name') ?? item.items.map(keyOf)[0]) : isScalar(item) && item.value;
  return `test_${String(name).split('.').at(-1)}`;
}

/** Everything in the products that can read a relation. */
export function callersOf(layout: Layout, shared = sharedTemplates(layout)): Caller[] {
  const used = new Map<Template, string[]>();
  const withShared = (own: readonly Template[], macro = ''): Template[] => {
    const all = new Set([...own, ...(shared.get(macro) ?? [])]);
    for (const template of all) {
      if (!used.has(template)) used.set(template, namesUsedBy(template));
      for (const name of used.get(template) ?? []) for (const other of shared.get(name) ?? []) all.add(other);
    }
    return [...all];
  };
  const testCallers = (part: Part, name: string, map: unknown, subject: string): Caller[] =>
    (isMap(map) ? testsIn(map, subject) : [])
      .filter(({ item }) => isNode(item))
      .map((test) => ({
        name: `a test of ${name}`,
        part,
        test,
        templates: withShared(templatesIn(test.item), macroOfTest(test.item)),
      }));
  const ofNode = (node: DbtNode): Caller[] => {
    const { name, files, entry, table, attached } = node;
    const [part] = partsOf(node);
    if (part === undefined) return [];
    const unitTests = attached.filter(({ section }) => section === 'unit_tests').map(({ map }) => map);
    const yaml = [entry?.map, table?.file.root, ...unitTests].flatMap(templatesBesideTests);
    const code: Code[] = node.kind === 'seed' ? [] : files;
    const properties = [entry?.map, table?.file.root.getIn(['build', 'dbt'])];
    return [
      { name, part, node, templates: withShared([...code, ...yaml]) },
      ...properties.flatMap((map) => testCallers(part, name, map, callText('ref', [name]))),
    ];
  };
  const sources = layout.entries.filter(({ section }) => section === 'sources');
  return [
    ...[...layout.nodes.values()].flatMap(ofNode),
    ...layout.code
      .filter(({ kind }) => kind === 'test')
      .map((part) => ({ name: part.name, part, templates: withShared([part]) })),
    ...sources.flatMap((entry) =>
      mapsIn(entry.map.get('tables')).flatMap((table) => {
        const names = [nameOf(entry), textAt(table, 'name') ?? ''];
        return testCallers(entry, names.join('.'), table, callText('source', names));
      }),
    ),
  ].filter(({ part }) => part.owner !== NO_PRODUCT);
}

export function readsOf(layout: Layout, callers: readonly Caller[] = callersOf(layout)): Read[] {
  const calls = new Map<Template, Call[]>();
  return callers.flatMap((caller) =>
    caller.templates.flatMap((template) => {
      if (!calls.has(template)) calls.set(template, literalCalls(template));
      return (calls.get(template) ?? []).flatMap((call) => {
        const target = targetOf(layout, call);
        return target && target !== caller.node ? [{ caller, target, version: call.version }] : [];
      });
    }),
  );
}
