import { compareText, groupBy, repeats, sortedBy, unique } from '../../syntax/collections.js';

const SECTIONS = ['future', 'standard', 'other'] as const;
type Section = (typeof SECTIONS)[number];

interface Import {
  readonly module: string;
  /** `undefined` for `import module`. */
  readonly name: string | undefined;
  readonly section: Section;
}

export interface ModuleParts {
  readonly docstring?: string;
  /**
   * Modules to inline, each after those it uses. Their imports are laid out as isort does: the standard library, an
   * empty line, other packages. A relative import names another of these modules, and is dropped.
   */
  readonly sources: readonly string[];
  /** What `body` needs from other packages. */
  readonly imports?: readonly { readonly module: string; readonly name: string }[];
  readonly body?: string;
}

const DOCSTRING = /^\s*"""[\s\S]*?"""\n/;
/** The comments and the docstring, which are all that Python allows before `from __future__`. */
const BEFORE_FUTURE = /^(?:\s|#.*\n|[ru]?("""|''')(?:(?!\1)[\s\S])*\1)*(?=from __future__ )/;
const IMPORT = /^(\s*)(?:import (.+)|from (\S+) import (?:\(([^)]*)\)|(.+)))(?:\n|$)/;
const LOGGER = 'log = logging.getLogger("datapatchbay")\n';
/** ruff's default, so that the imports pass whatever a repo's own line length is. */
const IMPORT_WIDTH = 88;

function split(source: string): { imports: Import[]; code: string } {
  const imports: Import[] = [];
  let code = source.replace(BEFORE_FUTURE, '').replace(DOCSTRING, '');
  let section: Section = 'standard';
  for (let match = IMPORT.exec(code); match; match = IMPORT.exec(code)) {
    const [statement, gap, whole, module, wrapped, names] = match;
    code = code.slice(statement.length);
    if (gap !== '' && imports.some((earlier) => earlier.section !== 'future')) section = 'other';
    for (const item of (whole ?? wrapped ?? names ?? '').replace(/#.*/g, '').split(',')) {
      const text = item.trim();
      if (text === '' || module?.startsWith('.')) continue;
      const name = module === undefined ? undefined : text;
      imports.push({ module: module ?? text, name, section: module === '__future__' ? 'future' : section });
    }
  }
  return { imports, code };
}

/** isort puts constants first, then classes, then the rest. */
function nameOrder(name: string): string {
  if (/^[A-Z][A-Z\d_]+$/.test(name)) return `0${name.toLowerCase()}`;
  return `${/^[A-Z]/.test(name) ? 1 : 2}${name.toLowerCase()}`;
}

function importLines(imports: readonly Import[]): string {
  const modules = [...groupBy(imports, ({ module }) => module)].sort(([a], [b]) =>
    compareText(a.toLowerCase(), b.toLowerCase()),
  );
  const whole = modules
    .filter(([, own]) => own.some(({ name }) => name === undefined))
    .map(([module]) => `import ${module}`);
  const named = modules.flatMap(([module, own]) => {
    const names = sortedBy(unique(own.flatMap(({ name }) => name ?? [])), nameOrder);
    if (names.length === 0) return [];
    const line = `from ${module} import ${names.join(', ')}`;
    if (line.length <= IMPORT_WIDTH) return line;
    return `from ${module} import (\n${names.map((name) => `    ${name},\n`).join('')})`;
  });
  return [...whole, ...named].join('\n');
}

function refuseClashes(codes: readonly string[]): void {
  const names = codes.flatMap((code) => unique(code.match(/(?<=^(?:def|class) )\w+/gm) ?? []));
  const [clash] = repeats(names, (name) => name);
  if (clash) throw new Error(`two inlined Python modules define '${clash.again}'; rename it in the plugin`);
}

/** Joins Python modules and generated code into one file. */
export function pythonModule({ docstring, sources, imports = [], body = '' }: ModuleParts): string {
  const parts = unique(sources).map(split);
  refuseClashes(parts.map(({ code }) => code));
  const all = [
    ...parts.flatMap((part) => part.imports),
    ...imports.map((item) => ({ ...item, section: 'other' as const })),
  ];
  const sections = SECTIONS.map((section) => importLines(all.filter((item) => item.section === section)));
  const logger = parts.some(({ code }) => code.includes(LOGGER)) ? LOGGER.trim() : '';
  const head = [docstring && `"""${docstring}"""`, ...sections, logger].filter(Boolean).join('\n\n');
  const blocks = [...parts.map(({ code }) => code.replace(LOGGER, '').trim()), body.trim()];
  const code = blocks.filter(Boolean).join('\n\n\n');
  const gap = /^(?:def |async |class |@)/.test(code) ? '\n\n\n' : '\n\n';
  return `${[head, code].filter(Boolean).join(gap)}\n`;
}
