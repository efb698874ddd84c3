import type { NamedProduct, Names } from './product.js';
import type { Conventions, RootSettings, TemplateName } from './settings.js';

const PLACEHOLDER = /\{([^{}]*)\}/g;

export type Placeholders = Readonly<Record<string, string>>;

export function isSnakeCase(name: string): boolean {
  return /^[a-z][a-z0-9_]*$/.test(name);
}

export function inSnakeCase(name: string): string {
  const words = name.replace(/([a-z0-9])([A-Z])/g, '$1_$2').toLowerCase();
  return words.trim().replace(/[\s.-]+/g, '_');
}

/** Whether a mention names one of `names`, or will once an enforced `snake-case` has had that renamed. */
export function isAmong(mention: string, names: ReadonlySet<string>, snakeCaseEnforced: boolean): boolean {
  return names.has(mention) || (snakeCaseEnforced && [...names].some((name) => inSnakeCase(name) === mention));
}

export function enforcesSnakeCase({ rules }: RootSettings): boolean {
  return (rules.get('snake-case')?.value ?? 'error') === 'error';
}

export function placeholdersIn(template: string): string[] {
  return Array.from(template.matchAll(PLACEHOLDER), ([, name = '']) => name);
}

export function renderName(template: string, placeholders: Placeholders): string {
  return template.replace(PLACEHOLDER, (written, name: string) => placeholders[name] ?? written);
}

function basePlaceholders(name: string, kind: string, { kinds }: Conventions): Placeholders {
  return { name, 'kind.name': kind, 'kind.prefix': kinds.get(kind)?.value ?? '' };
}

/** All but `{table}`. */
export function placeholdersOf({ name, kind, names }: NamedProduct, root: RootSettings): Placeholders {
  return { ...basePlaceholders(name, kind, root.conventions), dataproduct: names.derived };
}

/** The connection of the product's own login; `undefined` where it builds on the platform's. */
export function buildConnectionOf(product: NamedProduct, root: RootSettings): string | undefined {
  const template = product.settings.buildConnection.value;
  return template && renderName(template, placeholdersOf(product, root));
}

/** `undefined` for a name that is not snake_case, or an unknown kind. */
export function deriveNames(name: string, kind: string, conventions: Conventions): Names | undefined {
  if (!isSnakeCase(name) || !conventions.kinds.has(kind)) return undefined;
  const placeholders = basePlaceholders(name, kind, conventions);
  const render = (template: TemplateName): string => renderName(conventions.names[template].value, placeholders);
  return {
    derived: render('dataproduct'),
    outputPort: render('output_port'),
    privateSchema: render('private_port'),
    publishedSchema: render('published_schema'),
    role: render('role'),
  };
}

/** Works back from a folder to the role of the product that belongs there, if only one role is possible. */
export function roleOfFolder(folder: string, conventions: Conventions): string | undefined {
  const roles = new Set<string>();
  for (const kind of conventions.kinds.keys()) {
    const pattern = renderName(conventions.names.dataproduct.value, basePlaceholders('\0', kind, conventions));
    const [before = '', after = ''] = pattern.split('\0');
    const names = deriveNames(folder.slice(before.length, folder.length - after.length), kind, conventions);
    if (names?.derived === folder) roles.add(names.role);
  }
  return roles.size === 1 ? [...roles][0] : undefined;
}
