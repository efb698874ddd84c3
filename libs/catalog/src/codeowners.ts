import { DpbError, type Product, quoted, type Repo } from '#core';

/** Where code hosts look for the file, from the top of the checkout. The first that exists counts. */
export const CODEOWNERS_FILES = ['.github/CODEOWNERS', 'CODEOWNERS', 'docs/CODEOWNERS', '.gitlab/CODEOWNERS'] as const;

const BEGIN = '# Begin of the lines of `dpb export codeowners`. Edit contacts.github instead.';
const END = '# End of the lines of `dpb export codeowners`.';
const OWNER = /^(@[\w.-]+(\/[\w.-]+)*|[^\s@#]+@[^\s@#]+)$/;

function ownersOf({ settings }: Product): string[] {
  const { value = '', at } = settings.contacts.github;
  const owners = value.split(/[\s,]+/).filter(Boolean);
  // A code host skips a line that it cannot read, and then nobody has to approve.
  const invalid = owners.find((owner) => !OWNER.test(owner));
  if (invalid === undefined) return owners;
  const { file, line } = at.position();
  throw new DpbError(`${file}:${line}: ${quoted(invalid)} cannot be a code owner; write "@org/team" or "@user"`);
}

/** A line for each product that has `contacts.github`, and the folders of the others. */
export function codeOwners(
  repo: Repo,
  pathInCheckout: (file: string) => string,
): { lines: string[]; unowned: string[] } {
  const owned = repo.products.map((product) => ({ product, owners: ownersOf(product) }));
  // Only a space can be escaped on every host. For the other special characters, `?` stands in.
  const pattern = ({ dir }: Product): string =>
    `/${pathInCheckout(dir)
      .replace(/[^\S ]|[#*[\]\\]/g, '?')
      .replaceAll(' ', '\\ ')}/`;
  return {
    lines: owned.flatMap(({ product, owners }) => (owners.length > 0 ? [pattern(product), ...owners].join(' ') : [])),
    unowned: owned.filter(({ owners }) => owners.length === 0).map(({ product }) => product.folder),
  };
}

/** The file's text with `lines` in a marked block. The block goes last, because the last match decides. */
export function withCodeOwners(file: string, text: string, lines: readonly string[]): string {
  const kept = text.split(/\r?\n/);
  const [begin, end] = [BEGIN, END].map((mark) => kept.findIndex((line) => line.trim() === mark)) as [number, number];
  if (end < begin || (begin < 0 && end >= 0))
    throw new DpbError(
      `${file} has lost one of the two comments around the generated lines; delete the other with them`,
    );
  if (begin >= 0) kept.splice(begin, end - begin + 1);
  while (kept.at(-1)?.trim() === '') kept.pop();
  const block = lines.length > 0 ? [...(kept.length > 0 ? [''] : []), BEGIN, ...lines, END] : [];
  return [...kept, ...block, ''].join(text.includes('\r\n') ? '\r\n' : '\n');
}
