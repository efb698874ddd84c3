import { quoted } from '#core';
import type { Asset, Contract } from '../contract/model.js';
import type { Input } from '../read/observation.js';
import { type Diagnostic, NoStructure } from '../report/diagnostic.js';
import { type DataReport, type DataResult, type Judgement, toReport, toResult } from '../report/report.js';
import { checkColumns } from './columns.js';
import { partitionsOf, underLayout } from './layout.js';
import { relationshipCheck, subjectOf } from './relationships.js';
import { uncheckedIn } from './unchecked.js';

/** By asset name. An asset that has no file has one input that says why. */
export type Inputs = ReadonlyMap<string, readonly Input[]>;

export function withoutStructure({ outcome, diagnostic }: NoStructure, check: Judgement['check'] = 'input'): Judgement {
  return { check, outcome, diagnostics: [diagnostic] };
}

/** The selected assets, and the targets of their relationships. */
export function assetsToRead(contract: Contract, selected: readonly Asset[]): Asset[] {
  const own = new Set(selected.filter(({ isApplicable }) => isApplicable).map(({ name }) => name));
  const targets = new Set(contract.relationships.filter(({ source }) => own.has(source)).map(({ target }) => target));
  return contract.assets.filter(({ name }) => own.has(name) || targets.has(name));
}

function partitionHints({ evidence }: Judgement, path: string | null): Diagnostic[] {
  const inFolders = (evidence?.missing ?? []).filter((name) => partitionsOf(path).has(name));
  return inFolders.map((name) => ({
    code: 'CAUSE_PARTITION',
    message: `${quoted(name)} is only in a folder's name, which counts for an ODCS property with 'partitioned: true'`,
  }));
}

function checkFile({ columns, policy }: Asset, { found, path }: Input): Judgement[] {
  if (found instanceof NoStructure) return [withoutStructure(found)];
  if (columns instanceof NoStructure) return [withoutStructure(columns)];
  return checkColumns(columns, found, policy).map((one) => ({
    ...one,
    diagnostics: [...one.diagnostics, ...partitionHints(one, path)],
  }));
}

function checkAsset(asset: Asset, contract: Contract, inputs: Inputs): DataResult[] {
  if (!asset.isApplicable) {
    const message = 'not applicable: the resource is not tabular and has no schema';
    return [
      toResult(asset.name, null, {
        check: 'input',
        outcome: 'Skipped',
        diagnostics: [{ code: 'NOT_APPLICABLE', message }],
      }),
    ];
  }
  // ODCS lets one relationship be written on the property and again on the object.
  const own = new Map(
    contract.relationships.filter(({ source }) => source === asset.name).map((one) => [subjectOf(one), one]),
  );
  const checks = [...own.values()].map((one) => relationshipCheck(one, inputsOf(one.target, inputs)));
  return inputsOf(asset.name, inputs).flatMap((input) => {
    const related = input.found instanceof NoStructure ? [] : checks.flatMap((check) => check(input));
    return [...checkFile(asset, input), ...related].map((judgement) => toResult(asset.name, input.path, judgement));
  });
}

function inputsOf(asset: string, inputs: Inputs): readonly Input[] {
  const found = inputs.get(asset) ?? [];
  return found.length > 0
    ? found
    : [{ path: null, found: new NoStructure('Inconclusive', 'NOT_OBSERVED', 'no file of this asset was observed') }];
}

export function checkAssets(contract: Contract, selected: readonly Asset[], read: Inputs): DataReport {
  const inputs = new Map(contract.assets.map((asset) => [asset.name, underLayout(asset, read.get(asset.name) ?? [])]));
  const results = selected.flatMap((asset) => checkAsset(asset, contract, inputs));
  return toReport(
    results,
    selected.flatMap(({ unsupported }) => unsupported),
    selected.flatMap((asset) => uncheckedIn(asset, inputsOf(asset.name, inputs))),
  );
}
