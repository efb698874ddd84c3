import type { Asset, Contract } from '../contract/model.js';
import type { Input } from '../read/observation.js';
import { Refusal } from '../report/diagnostic.js';
import { type DataReport, type DataResult, type Judgement, toReport, toResult } from '../report/report.js';
import { checkMembership } from './membership.js';
import { compareNames } from './names.js';
import { checkOrder } from './order.js';
import { relationshipCheck, subjectOf } from './relationships.js';
import { checkTypes } from './types.js';

/** By asset name. An asset that has no file has one input that says why. */
export type Inputs = ReadonlyMap<string, readonly Input[]>;

export function refused({ outcome, diagnostic }: Refusal, check: Judgement['check'] = 'input'): Judgement {
  return { check, outcome, diagnostics: [diagnostic] };
}

/** The selected assets, and the targets of their relationships. */
export function assetsToRead(contract: Contract, selected: readonly Asset[]): Asset[] {
  const own = new Set(selected.filter(({ isApplicable }) => isApplicable).map(({ name }) => name));
  const targets = new Set(contract.relationships.filter(({ source }) => own.has(source)).map(({ target }) => target));
  return contract.assets.filter(({ name }) => own.has(name) || targets.has(name));
}

function checkColumns({ columns, policy }: Asset, { found }: Input): Judgement[] {
  if (found instanceof Refusal) return [refused(found)];
  if (columns instanceof Refusal) return [refused(columns)];
  const names = compareNames(columns, found);
  const order = policy.enforcesOrder ? [checkOrder(names)] : [];
  return [checkMembership(names, policy, found.header), ...order, ...checkTypes(columns, found)];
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
    const related = input.found instanceof Refusal ? [] : checks.flatMap((check) => check(input));
    return [...checkColumns(asset, input), ...related].map((judgement) => toResult(asset.name, input.path, judgement));
  });
}

function inputsOf(asset: string, inputs: Inputs): readonly Input[] {
  const found = inputs.get(asset) ?? [];
  return found.length > 0
    ? found
    : [{ path: null, found: new Refusal('Inconclusive', 'NOT_OBSERVED', 'no file of this asset was observed') }];
}

export function checkAssets(contract: Contract, selected: readonly Asset[], inputs: Inputs): DataReport {
  const results = selected.flatMap((asset) => checkAsset(asset, contract, inputs));
  return toReport(
    results,
    selected.flatMap(({ unsupported }) => unsupported),
  );
}
