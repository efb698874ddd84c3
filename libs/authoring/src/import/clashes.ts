import { isMap, Scalar } from 'yaml';
import { jinjaTags } from '#integrations';
import { replaceSpans } from '../edit/splice.js';
import { keyOf, mapsIn, textAt } from '../edit/yaml-file.js';
import { callText, rewriteCalls, type Template, templatesIn } from '../reshape/calls.js';
import { type Code, type DbtNode, type Entry, type Layout, nameOf } from '../reshape/layout.js';
import type { Importing } from './importing.js';
import { isForProduct } from './original.js';

// All products share one dbt project, so a name that the repo has already gets the original's name in front.

/** Sections whose entries are named once in a project, and which no call of a model names. */
const LEFT_OUT_ON_CLASH = ['exposures', 'metrics', 'semantic_models', 'saved_queries', 'groups', 'macros'];
const DOCS_BLOCK = /(?<=\{%-?\s*docs\s+)\w+/g;

function allTemplates({ code, entries, projectFile }: Layout): Template[] {
  const yaml = [projectFile.root, ...entries.map(({ map }) => map)].flatMap(templatesIn);
  return [...code.filter(({ kind }) => kind !== 'seed'), ...yaml];
}

function replaceInJinja(layout: Layout, pattern: RegExp, replacement: string): void {
  for (const template of allTemplates(layout)) {
    const tags = jinjaTags(template.text).map(({ start, text }) => ({
      start,
      end: start + text.length,
      old: text,
      text: text.replace(pattern, replacement),
    }));
    const changed = tags
      .filter(({ old, text }) => old !== text)
      .map((tag) => ({ ...tag, text: tag.text.replaceAll('\r', '') }));
    if (changed.length > 0) template.text = replaceSpans(template.text, changed);
  }
}

function renameKey(map: unknown, old: string, name: string): void {
  for (const pair of isMap(map) ? map.items : []) {
    if (keyOf(pair) === old) pair.key = new Scalar(name);
    else renameKey(pair.value, old, name);
  }
}

function renameNode(layout: Layout, node: DbtNode, name: string): void {
  const old = node.name;
  for (const file of node.files) {
    if (file.kind === 'snapshot') file.text = file.text.replace(/(\{%[-+]?\s*snapshot\s+)\w+/, `$1${name}`);
    if (!file.name.startsWith(old)) continue;
    const stem = name + file.name.slice(old.length);
    if (file.kind !== 'snapshot') file.path = file.path.replace(/[^/]*(?=\.\w+$)/, stem);
    for (const version of node.versions)
      if (textAt(version, 'defined_in') === file.name) version.set('defined_in', stem);
    file.name = stem;
  }
  node.entry?.map.set('name', name);
  for (const { section, map } of node.attached) if (section === 'unit_tests') map.set('model', name);
  const folder = node.files[0]?.path.split('/').slice(1, -1) ?? [];
  renameKey(layout.projectFile.root.getIn([`${node.kind}s`, layout.projectName, ...folder]), old, name);
  layout.nodes.delete(old);
  layout.nodes.set(name, Object.assign(node, { name }));
}

const tablesOf = (entry: Entry): string[] =>
  mapsIn(entry.map.get('tables')).map((table) => `${nameOf(entry)}.${textAt(table, 'name')}`);

function renameRelations({ original, layout, existing, draft }: Importing, fresh: (name: string) => string): void {
  const stems = existing.code
    .filter(({ kind }) => kind === 'model' || kind === 'seed' || kind === 'snapshot')
    .map(({ name }) => name);
  const taken = new Set([...existing.nodes.keys(), ...stems]);
  const nodes = new Map([...layout.nodes.keys()].filter((name) => taken.has(name)).map((name) => [name, fresh(name)]));
  for (const node of [...layout.nodes.values()]) {
    const name = nodes.get(node.name);
    if (name !== undefined) renameNode(layout, node, name);
  }
  const isSource = ({ section }: Entry): boolean => section === 'sources';
  const declared = new Set([...existing.entries.filter(isSource).flatMap(tablesOf), ...existing.sources.keys()]);
  const clashing = layout.entries.filter(
    (entry) => isSource(entry) && tablesOf(entry).some((table) => declared.has(table)),
  );
  const sources = new Map(clashing.map((entry) => [nameOf(entry), fresh(nameOf(entry))]));
  for (const entry of layout.entries.filter((each) => isSource(each) && sources.has(nameOf(each)))) {
    if (!entry.map.has('schema')) entry.map.set(new Scalar('schema'), new Scalar(nameOf(entry)));
    entry.map.set('name', sources.get(nameOf(entry)));
  }
  for (const [old, name] of [...nodes, ...sources])
    draft.note(`${old} is renamed ${name}, because the repo has one of that name`);

  for (const template of allTemplates(layout)) {
    rewriteCalls(template, ({ function: called, names: [first = '', second], quote, version }) => {
      if (called === 'source')
        return sources.has(first) ? callText(called, [sources.get(first) ?? first, second ?? ''], quote) : undefined;
      if (second === undefined ? !nodes.has(first) : first !== original.name) return undefined;
      const name = second ?? first;
      if (!nodes.has(name) && layout.projectName === original.name) return undefined;
      return callText(called, [nodes.get(name) ?? name], quote, version);
    });
  }
}

/** A macro that the repo has word for word is shared. */
function renameMacros({ layout, existing, todo }: Importing, fresh: (name: string) => string): void {
  const present = new Map(
    existing.code.filter(({ kind }) => kind === 'macro').map(({ name, text }) => [name, text.trim()]),
  );
  const differing = (): string | undefined =>
    layout.code.find(
      ({ kind, name, text }) => kind === 'macro' && present.has(name) && present.get(name) !== text.trim(),
    )?.name;
  // Renaming one macro changes the text of those that call it.
  for (let name = differing(); name !== undefined; name = differing()) {
    present.delete(name);
    const macros = layout.code.filter((file) => file.kind === 'macro' && file.name === name);
    // dbt finds these by their very names.
    if (/^(?:test_|materialization_|generate_\w+_name$)|__/.test(name)) {
      todo.add('clash', `the macro ${name}`);
      layout.code = layout.code.filter((file) => !macros.includes(file));
      continue;
    }
    replaceInJinja(
      layout,
      new RegExp(`(?<=(?:^|[^\\w.]|\\b${layout.projectName}\\.))${name}(?=\\s*\\()`, 'g'),
      fresh(name),
    );
    for (const macro of macros) macro.name = fresh(name);
    for (const entry of layout.entries)
      if (entry.section === 'macros' && nameOf(entry) === name) entry.map.set('name', fresh(name));
  }
  layout.code = layout.code.filter(({ kind, name }) => kind !== 'macro' || !present.has(name));
}

function renameDocsAndTests({ layout, existing }: Importing, fresh: (name: string) => string): void {
  const blocksIn = ({ code }: Layout): string[] =>
    code.flatMap(({ path, text }) => (/\.md$/i.test(path) ? (text.match(DOCS_BLOCK) ?? []) : []));
  const blocks = new Set(blocksIn(existing));
  for (const name of blocksIn(layout).filter((block) => blocks.has(block))) {
    replaceInJinja(layout, new RegExp(`(?<=\\bdocs\\s+|\\bdoc\\((?:[^()]*,)?\\s*['"])${name}\\b`, 'g'), fresh(name));
  }
  const isTestOrAnalysis = ({ kind, path }: Code): boolean => kind === 'test' || /^analyses\/.*\.sql$/.test(path);
  const tests = new Set(existing.code.filter(isTestOrAnalysis).map(({ name }) => name));
  for (const test of layout.code.filter((file) => isTestOrAnalysis(file) && tests.has(file.name))) {
    const name = fresh(test.name);
    for (const entry of layout.entries)
      if (/^(?:data_tests|analyses)$/.test(entry.section) && nameOf(entry) === test.name) entry.map.set('name', name);
    Object.assign(test, { name, path: test.path.replace(/[^/]*$/, `${name}.sql`) });
  }
}

export function avoidClashes(importing: Importing): void {
  const { original, layout, existing, todo, draft } = importing;
  const taken = new Set([
    ...existing.code.map(({ name }) => name),
    ...existing.entries.map(nameOf),
    ...layout.nodes.keys(),
  ]);
  const fresh = (name: string): string => {
    let candidate = `${original.name}_${name}`;
    for (let count = 2; taken.has(candidate); count += 1) candidate = `${original.name}_${name}_${count}`;
    return candidate;
  };
  if (layout.projectName !== original.name) {
    const asNamespace = `(?<![\\w.'"])${original.name}(?=\\.\\w+\\s*\\()|(?<=\\b(?:dispatch\\([^()]*[,=]|doc\\()\\s*['"])${original.name}(?=['"]\\s*[,)])`;
    replaceInJinja(layout, new RegExp(asNamespace, 'g'), layout.projectName);
  }
  renameRelations(importing, fresh);
  renameMacros(importing, fresh);
  renameDocsAndTests(importing, fresh);
  for (const part of [...layout.code, ...layout.entries]) {
    while (!isForProduct(part) && draft.has(part.path)) part.path = part.path.replace(/[^/]*$/, 'more/$&');
  }
  const present = new Map(existing.entries.map((entry) => [`${entry.section} ${nameOf(entry)}`, String(entry.map)]));
  layout.entries = layout.entries.filter((entry) => {
    const other = LEFT_OUT_ON_CLASH.includes(entry.section)
      ? present.get(`${entry.section} ${nameOf(entry)}`)
      : undefined;
    if (other !== undefined && other !== String(entry.map))
      todo.add('clash', `${nameOf(entry)} under '${entry.section}'`);
    return other === undefined;
  });
}
