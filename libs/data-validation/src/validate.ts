import { groupBy, unique } from '#core';
import { assetsToRead, checkAssets, withoutStructure } from './checks/assets.js';
import { Descriptor, InvalidContract } from './contract/load.js';
import type { Asset, Contract } from './contract/model.js';
import { assetForData, assetNamed, boundByHand, SelectionError, selectAssets } from './contract/selection.js';
import { type SourceOptions, withContract } from './contract/source.js';
import { diskFolder } from './files/disk.js';
import { readInputs } from './read/inputs.js';
import type { Input, Observation } from './read/observation.js';
import { asNoStructure, inconclusive, NoStructure } from './report/diagnostic.js';
import { type DataReport, toReport, toResult } from './report/report.js';

export interface DataOptions extends SourceOptions {
  /** Checks only this schema object or resource. The targets of its relationships are still read. */
  readonly asset?: string;
  /** Files or globs for the one selected asset, in place of the contract's own. Relative to the working directory. */
  readonly data?: readonly string[];
}

/** The report of a run that ended before any data was opened. */
function stopped(source: string | null, cause: unknown): DataReport {
  if (cause instanceof InvalidContract) return toReport([], cause.findings);
  if (cause instanceof SelectionError)
    return toReport([], [{ kind: 'Invalid', code: 'SELECTION_INVALID', message: cause.message }]);
  return toReport([toResult(null, source, withoutStructure(asNoStructure(cause), 'contract'))], []);
}

async function reportOn(
  source: string,
  options: SourceOptions,
  use: Parameters<typeof withContract<DataReport>>[2],
): Promise<DataReport> {
  const report = await withContract(source, options, use).catch((cause: unknown) => stopped(source, cause));
  // A reader may have taken the interruption for a damaged file.
  options.signal?.throwIfAborted();
  return report;
}

async function readByHand(asset: Asset, paths: readonly string[], signal: AbortSignal | undefined): Promise<Input[]> {
  const inputs: Input[][] = [];
  for (const path of unique(paths))
    inputs.push(await readInputs(diskFolder('.', signal), boundByHand(asset.binding, path)));
  return [...new Map(inputs.flat().map((input) => [input.path, input])).values()];
}

/**
 * Holds the headers and footers of data files against the contract in `source`: a file, a folder or a zip.
 * Bad input never throws: it is in the report.
 */
export function validateData(source: string, options: DataOptions = {}): Promise<DataReport> {
  const { asset: wanted, data, signal } = options;
  return reportOn(source, options, async (contract, folder) => {
    const selected = selectAssets(contract, wanted);
    const byHand = data && assetForData(selected);
    const inputs = new Map<string, Input[]>();
    for (const asset of assetsToRead(contract, selected)) {
      inputs.set(
        asset.name,
        await (data && asset === byHand ? readByHand(asset, data, signal) : readInputs(folder, asset.binding)),
      );
    }
    return checkAssets(contract, selected, inputs);
  });
}

function judgeContract(source: string, { assets }: Contract): DataReport {
  const rejected = assets
    .flatMap(({ unsupported }) => unsupported)
    .map((found) => ({ ...found, kind: 'Invalid' as const }));
  if (rejected.length > 0) return toReport([], rejected);
  const unseen = assets.flatMap(({ name, columns, binding }) => {
    const link = [columns, binding.layout.dialect.withoutNames].find(
      (part) => part instanceof NoStructure && part.diagnostic.code === 'LINK_NOT_FOLLOWED',
    );
    return link instanceof NoStructure ? [toResult(name, source, withoutStructure(link, 'contract'))] : [];
  });
  const passed = toResult(null, source, { check: 'contract', outcome: 'Passed', diagnostics: [] });
  return toReport(unseen.length > 0 ? unseen : [passed], []);
}

/** Checks the contract alone, as far as structure depends on it. It opens no data. */
export function validateContract(
  source: string,
  options: Pick<DataOptions, 'inputFormat' | 'signal'> = {},
): Promise<DataReport> {
  return reportOn(source, options, async (contract) => judgeContract(source, contract));
}

/** Like `validateData`, for structures that the caller has found. It takes the contract's text, and opens nothing. */
export function validateObservations(
  contractText: string,
  observations: readonly Observation[],
  options: Pick<DataOptions, 'inputFormat' | 'asset'> = {},
): DataReport {
  try {
    const contract = new Descriptor(
      { name: 'contract', bytes: Buffer.from(contractText) },
      options.inputFormat,
    ).contract(new Map());
    const inputs = new Map<string, Input[]>();
    for (const [name, own] of groupBy(observations, ({ asset }) => assetNamed(contract, asset).name)) {
      const toInput = ({ path, columns }: Observation, index: number): Input => ({
        path: path ?? `#${index + 1}`,
        found: columns ? { columns } : inconclusive('NOT_OBSERVED', "the file's columns are not known"),
      });
      inputs.set(name, own.map(toInput));
    }
    return checkAssets(contract, selectAssets(contract, options.asset), inputs);
  } catch (cause) {
    return stopped(null, cause);
  }
}
