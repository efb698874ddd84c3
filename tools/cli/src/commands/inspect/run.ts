import { findProduct, listed, type Repo } from '#core';
import type { CacheFlags, CommonOptions } from '../../command.js';
import { inColumns } from '../../formats/columns.js';
import { print, printJson, tell } from '../../output.js';
import { workOnRepo } from '../../progress/index.js';
import { reportUnusableRoot } from '../../unusable-root.js';
import { describeProduct, identityOf } from './description.js';
import { descriptionText } from './description-text.js';
import { rootSettingsOf, settingRows } from './settings.js';

export type InspectFlags = CommonOptions & CacheFlags;

interface View {
  readonly document: object;
  readonly text: string;
  /** Products of which a part could not be read, and so is not shown. */
  readonly partial?: readonly string[];
}

function show(flags: InspectFlags, look: (repo: Repo) => View): void {
  const { repo, view } = workOnRepo('Reading', ({ repo }) => ({ repo, view: repo.usable && look(repo) }), flags);
  if (!view) reportUnusableRoot(repo, flags);
  else {
    if (flags.json) printJson(view.document);
    else print(view.text);
    if (view.partial?.length) tell(`only a part of ${listed(view.partial)} could be read; \`dpb validate\` says why`);
  }
}

export function runList(flags: InspectFlags): void {
  show(flags, ({ products }) => {
    const all = products.map(identityOf);
    const rows = all.map((one) =>
      [one.folder, one.kind, one.domain, one.owner, one.technical_owner].map((cell) => cell || '-'),
    );
    const table = inColumns([['PRODUCT', 'KIND', 'DOMAIN', 'OWNER', 'TECHNICAL OWNER'], ...rows]).join('\n');
    return {
      document: { dataproducts: all },
      text: all.length > 0 ? table : 'no products yet; `dpb new` adds one',
      partial: products.filter(({ readable }) => !readable).map(({ folder }) => folder),
    };
  });
}

export function runDescribe(name: string, flags: InspectFlags): void {
  show(flags, (repo) => {
    const product = findProduct(repo, name);
    const document = describeProduct(repo, product);
    return { document, text: descriptionText(document), partial: product.complete ? [] : [product.folder] };
  });
}

export function runConfig(flags: InspectFlags): void {
  show(flags, ({ root }) => {
    const settings = rootSettingsOf(root);
    return { document: { file: root.file, settings }, text: inColumns(settingRows(settings)).join('\n') };
  });
}
