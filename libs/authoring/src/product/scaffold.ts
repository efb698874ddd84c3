import type { FileTree, ValueMap } from '#core';
import { dbtModelName } from '#integrations';
import { Draft, type Proposal } from '../draft.js';
import { addDbtProject } from '../init/dbt-project.js';
import { contractFile } from '../yaml-text.js';
import buildCode from './build.py';
import { addProductFrame, refuseErrors, tableFileIn } from './frame.js';
import modelCode from './model.sql';
import type { Answers } from './questions.js';
import warehouseCode from './warehouse.py';

function firstTable(name: string): ValueMap {
  return {
    name,
    description: 'Two sample rows. Say here what a row stands for.',
    columns: [
      { name: 'id', type: 'integer', rules: ['not_null', 'unique'] },
      { name: 'label', type: 'text' },
    ],
    rules: [{ rule: 'row_count', min: 1 }],
  };
}

/** A product with its ports and no table, such as one to move models into. */
export function newEmptyProduct(rootDir: string, files: FileTree, answers: Answers): Proposal {
  const draft = new Draft(rootDir, files);
  const { product } = addProductFrame(draft, answers);
  if (product.settings.executor.value === 'dbt') addDbtProject(draft, rootDir);
  refuseErrors(draft.newErrors());
  draft.note(`give it tables with \`dpb move <model> --to ${product.folder}\`, or write their files`);
  return draft.propose();
}

/** A product with one table, named like itself, that validates and runs as it is. */
export function newProduct(rootDir: string, files: FileTree, answers: Answers): Proposal {
  const draft = new Draft(rootDir, files);
  const { product, tablesDir } = addProductFrame(draft, answers);
  const { name, dir, folder } = product;
  const tableFile = tableFileIn(tablesDir, name);
  if (product.settings.executor.value === 'dbt') {
    draft.create(tableFile, contractFile(firstTable(name)));
    draft.create(`${dir}/models/${dbtModelName(draft.open().root, product, name)}.sql`, modelCode);
    addDbtProject(draft, rootDir);
    draft.refreshCommittedFiles(folder);
    draft.note("run `dbt parse` before `dpb validate`, which reads dbt's manifest");
  } else {
    const build = { entrypoint: 'src/build.py:build', params: { table: name } };
    draft.create(tableFile, contractFile({ ...firstTable(name), build }));
    draft.create(`${dir}/src/build.py`, buildCode);
    draft.create(`${dir}/src/warehouse.py`, warehouseCode);
  }
  refuseErrors(draft.newErrors());
  return draft.propose();
}
