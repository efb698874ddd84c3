import { compareText, isInside, memoize, perRepo, type Repo, remembered } from '#core';
import { templateText } from '#lineage';
import { dbtFilesIn, dbtReads, readText } from '../folders.js';
import { jinjaTags } from '../jinja/tags.js';
import { comparable, manifestOrEmpty, projectName } from '../manifest/graph.js';
import { macroPaths, mapAt, projectKeys, searchOrder } from './settings.js';
import { warehouseOf } from './warehouse.js';

export interface MacroSource {
  readonly name: string;
  /** `dbt` for the macros of dbt and of its adapter. */
  readonly package: string;
  readonly file: string;
  readonly text: string;
}

export const BUILT_IN = 'dbt';

/** The macros and generic tests that a file defines. */
const macrosInFile = perRepo('dbt-macros-in-file', (repo, file): MacroSource[] => {
  const text = templateText(readText(repo.files, file) ?? '');
  const open: { name: string; start: number }[] = [];
  return jinjaTags(text).flatMap((tag) => {
    const [, end, kind, name] = /^\{%[-+]?\s*(end)?(macro|test)\b\s*(\w*)/.exec(tag.text) ?? [];
    if (kind !== undefined && !end) open.push({ name: kind === 'test' ? `test_${name}` : `${name}`, start: tag.start });
    const block = end ? open.pop() : undefined;
    if (block === undefined || open.length > 0) return [];
    return {
      name: block.name,
      package: projectName(repo),
      file,
      text: text.slice(block.start, tag.start + tag.text.length),
    };
  });
});

function onDisk(repo: Repo): MacroSource[] {
  const files = macroPaths(repo).flatMap((folder) => dbtFilesIn(repo.files, folder));
  const takesJinja = mapAt(projectKeys(repo).flags).allow_jinja_file_extensions === true;
  return files
    .filter((file) => dbtReads(takesJinja ? file.replace(/\.(j2|jinja2?)$/i, '') : file, 'sql'))
    .flatMap((file) => macrosInFile(repo, file));
}

/** The manifest's macros, split by whether their files are in the project's macro paths. */
function parsedMacros(repo: Repo): Record<'own' | 'others', MacroSource[]> {
  const { metadata, macros = {} } = manifestOrEmpty(repo);
  const adapter = `dbt_${metadata.adapter_type}`;
  const [project, folders] = [projectName(repo), macroPaths(repo)];
  const found: Record<'own' | 'others', MacroSource[]> = { own: [], others: [] };
  // An adapter's macros come last, to replace dbt's of the same name.
  const all = Object.values(macros).sort(
    (a, b) => Number(a.package_name === adapter) - Number(b.package_name === adapter),
  );
  for (const { name, package_name: inPackage, original_file_path, macro_sql: text } of all) {
    const file = original_file_path.replaceAll('\\', '/');
    const isOwn = inPackage === project && text !== '' && folders.some((folder) => isInside(folder, file));
    found[isOwn ? 'own' : 'others'].push({ name, package: inPackage === adapter ? BUILT_IN : inPackage, file, text });
  }
  return found;
}

const macrosByPackage = perRepo('dbt-macros', (repo) => {
  const packages = new Map([BUILT_IN, projectName(repo)].map((name) => [name, new Map<string, MacroSource>()]));
  for (const macro of [...parsedMacros(repo).others, ...onDisk(repo)]) {
    packages.set(macro.package, (packages.get(macro.package) ?? new Map()).set(macro.name, macro));
  }
  return packages;
});

/** The macro `<package>.<name>`. */
export const macroIn = remembered('dbt-macro', (repo, key): MacroSource | null => {
  const [inPackage = '', name = ''] = key.split('.');
  return macrosByPackage(repo).get(inPackage)?.get(name) ?? null;
});

/** What `<package>.<name>` means to a node of that package, when the name stands alone. */
export const globalNamed = remembered('dbt-global', (repo, key): MacroSource | 'package' | null => {
  const [inPackage = '', name = ''] = key.split('.');
  const packages = macrosByPackage(repo);
  const from = (one: string): MacroSource | undefined => packages.get(one)?.get(name);
  return from(inPackage) ?? from(projectName(repo)) ?? (packages.has(name) ? 'package' : (from(BUILT_IN) ?? null));
});

/** The macro that `adapter.dispatch` picks. Takes `[the node's package, name, namespace or null]` as JSON. */
const dispatchedMacro = remembered('dbt-dispatch', (repo, key): MacroSource | null => {
  const [inPackage, name, namespace] = JSON.parse(key) as [string, string, string | null];
  const names = [warehouseOf(repo).name, 'default'].map((prefix) => `${prefix}__${name}`);
  const project = projectName(repo);
  // Without a namespace, dbt tries every package for one prefix before the next prefix.
  const candidates =
    namespace === null
      ? names.flatMap((macro) => [inPackage, project, BUILT_IN].map((one) => `${one}.${macro}`))
      : (searchOrder(repo, namespace) ?? [project, namespace]).flatMap((one) =>
          names.map((macro) => `${one}.${macro}`),
        );
  return candidates.map((candidate) => macroIn(repo, candidate)).find((macro) => macro !== null) ?? null;
});

/** The macros as the nodes of one package find them. */
export interface MacroFinder {
  named(name: string): ReturnType<typeof globalNamed>;
  inPackage(inPackage: string): (name: string) => MacroSource | null;
  dispatchedIn(namespace: string | null): (name: string) => MacroSource | null;
}

/** Every run of a node asks for much the same macros. */
export function macroFinder(repo: Repo, nodePackage: string): MacroFinder {
  return {
    named: memoize((name) => globalNamed(repo, `${nodePackage}.${name}`)),
    inPackage: memoize((inPackage) => memoize((name) => macroIn(repo, `${inPackage}.${name}`))),
    dispatchedIn: memoize((namespace) =>
      memoize((name) => dispatchedMacro(repo, JSON.stringify([nodePackage, name, namespace]))),
    ),
  };
}

/** The macros outside dbt's own that `adapter.dispatch` could pick for a name, on any warehouse. */
export const implementationsOf = remembered('dbt-macro-implementations', (repo, name): MacroSource[] =>
  [...macrosByPackage(repo)]
    .flatMap(([inPackage, macros]) => (inPackage === BUILT_IN ? [] : [...macros.values()]))
    .filter((macro) => macro.name.endsWith(`__${name}`))
    .sort((a, b) => compareText(`${a.package}.${a.name}`, `${b.package}.${b.name}`)),
);

/** The project's macros that differ from what `dbt parse` saw. */
export const staleMacros = remembered('dbt-stale-macros', (repo) => {
  if (manifestOrEmpty(repo).macros === undefined) return [];
  const parsed = new Map(parsedMacros(repo).own.map((macro) => [macro.name, macro]));
  const now = new Map(onDisk(repo).map((macro) => [macro.name, macro]));
  return [...new Map([...parsed, ...now]).values()].flatMap(({ name, file, text }) => {
    const before = parsed.get(name);
    if (before === undefined) return { name, file, state: 'is not in the manifest' };
    if (!now.has(name)) return { name, file, state: 'is in the manifest, but no longer in the project' };
    return comparable(before.text) === comparable(text)
      ? []
      : { name, file, state: 'has changed since the manifest was written' };
  });
});
