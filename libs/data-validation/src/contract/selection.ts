import { chooseFrom, listed, quoted } from '#core';
import { formatOfPath, isTableFormat, namesDataFormat } from '../read/formats.js';
import { type Diagnostic, inconclusive } from '../report/diagnostic.js';
import type { Asset, Binding, Contract } from './model.js';

/** An option names something that is not there, or leaves a choice open. */
export class SelectionError extends Error {}

export function unbound(code: Diagnostic['code'], message: string): Binding {
  return { paths: inconclusive(code, message), allowsGlobs: false, layout: { dialect: { detectsDelimiter: true } } };
}

export function assetNamed({ assets }: Contract, wanted: string): Asset {
  const exact = assets.find(({ name }) => name === wanted);
  const [found, ...others] = exact ? [exact] : assets.filter(({ aliases }) => aliases.includes(wanted));
  if (found && others.length === 0) return found;
  const names = assets.map(({ name }) => name);
  throw new SelectionError(
    `there is no ${found ? 'single ' : ''}asset ${quoted(wanted)}; ${chooseFrom(wanted, names)}`,
  );
}

export function selectAssets(contract: Contract, wanted: string | undefined): readonly Asset[] {
  return wanted === undefined ? contract.assets : [assetNamed(contract, wanted)];
}

export function assetForData(selected: readonly Asset[]): Asset {
  const [asset, ...others] = selected.filter(({ isApplicable }) => isApplicable);
  if (!asset) throw new SelectionError('--data needs an asset that is a table, and there is none');
  if (others.length === 0) return asset;
  const names = listed([asset, ...others].map(({ name }) => name));
  throw new SelectionError(`--data binds files to one asset; choose it with --asset: ${names}`);
}

/** A file given by hand keeps the declared dialect. It may be an export in another format, so its extension wins. */
export function boundByHand({ layout }: Binding, path: string): Binding {
  const format = !namesDataFormat(formatOfPath(path)) && isTableFormat(layout.format) ? layout.format : undefined;
  return { paths: [path], allowsGlobs: true, layout: { format, dialect: layout.dialect } };
}
