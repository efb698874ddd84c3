import {
  DpbError,
  deriveNames,
  formatProblem,
  isNamed,
  joinPath,
  listed,
  type NamedProduct,
  type Problem,
  type RootSettings,
  walkFiles,
} from '#core';
import type { Draft } from '../draft.js';
import { addToYaml } from '../edit/yaml.js';
import { contractFile, filled } from '../yaml-text.js';
import { type Answers, DAILY, missingAnswers, questionsFor } from './questions.js';

export const NO_READERS = `access:
  # Warehouse roles, and products that \`dpb connect\` adds.
  readers: []
`;

export const DBT_SOURCE = 'The sources and seeds of its dbt models';

/** With the fallbacks filled in. It refuses answers that are missing or wrong. */
export function settledAnswers(root: RootSettings, answers: Answers): Answers {
  const questions = questionsFor(root, answers);
  const settled = Object.fromEntries(questions.map(({ key, fallback }) => [key, answers[key]?.trim() || fallback]));
  const missing = missingAnswers(root, answers).map(({ flag, choices }) =>
    choices ? `${flag} (${listed(choices)})` : flag,
  );
  const faults = questions.flatMap(({ key, flag, fault }) => {
    const found = settled[key] && fault?.(settled[key]);
    return found ? [`${flag}: ${found}`] : [];
  });
  if (missing.length > 0) faults.unshift(`missing ${missing.join(', ')}`);
  if (faults.length > 0) throw new DpbError(faults.join('\n'));
  return settled;
}

export function refuseErrors(errors: readonly Problem[]): void {
  if (errors.length === 0) return;
  throw new DpbError(
    ['the product would not validate, so nothing was written:', ...errors.map(formatProblem)].join('\n'),
  );
}

/** Adds a product with its ports and no tables yet. `tablesDir` is the folder of its output port. */
export function addProductFrame(draft: Draft, answers: Answers): { product: NamedProduct; tablesDir: string } {
  const { root } = draft.open();
  const {
    name = '',
    kind = '',
    owner,
    technicalOwner,
    domain,
    source,
    schedule,
    executor,
  } = settledAnswers(root, answers);
  const names = deriveNames(name, kind, root.conventions);
  if (names === undefined || !Object.values(names).every((derived) => /^[^./\\][^/\\]*$/.test(derived))) {
    throw new DpbError(
      `the conventions in ${root.file} make no folder name of this product; check their kinds and names`,
    );
  }
  const dir = joinPath(root.productsDir.value, names.derived);
  if (walkFiles(draft.files, dir).length > 0) throw new DpbError(`${dir} already exists; choose another name`);

  const settings = filled({
    executor: executor === root.executor.value ? undefined : executor,
    runtime: executor === 'dbt' && root.runtime.value !== 'worker' ? 'worker' : undefined,
  });
  const identity = filled({ name, kind, domain, owner, technical_owner: technicalOwner });
  const ports = { inputs: source ? [names.privateSchema] : [], outputs: [names.outputPort] };
  draft.create(`${dir}/dataproduct.yaml`, contractFile({ ...identity, ...settings, ...ports }));
  if (source)
    draft.create(`${dir}/inputs/${names.privateSchema}/port.yaml`, contractFile(filled({ source, schedule })));
  const tablesDir = `${dir}/outputs/${names.outputPort}`;
  draft.create(`${tablesDir}/port.yaml`, contractFile({}) + NO_READERS);

  const product = draft.open().product(names.derived);
  if (product === undefined || !isNamed(product))
    throw new DpbError(`${dir} cannot be a product's folder; choose another name`);
  return { product, tablesDir };
}

/** Gives a product a source port, and with it a schedule, unless it has one. */
export function addSourcePort(draft: Draft, { dir, file, names: { privateSchema } }: NamedProduct): void {
  const port = `${dir}/inputs/${privateSchema}/port.yaml`;
  if (draft.has(port)) return;
  draft.create(port, contractFile({ source: DBT_SOURCE, schedule: DAILY }));
  draft.edit(file, (text) => addToYaml(file, text, { path: ['inputs'], item: privateSchema }));
  draft.note(`${port} starts the product daily; set its schedule there`);
}

/** `port.yaml` is taken, and a table is named by its content anyway. */
export function tableFileIn(tablesDir: string, table: string): string {
  return `${tablesDir}/${table === 'port' ? 'port_table' : table}.yaml`;
}
