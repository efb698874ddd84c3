import { readFileSync } from 'node:fs';
import path from 'node:path';
import { PROJECT_ROOT } from '../../scripts/project.js';
import { dpbJob, runOnce } from './measure.js';
import { writeManifest } from './synthetic-manifest.js';
import { modelOf, TIDY_MACRO } from './synthetic-model.js';
import { type Shape, type SyntheticProduct, type SyntheticTable, syntheticProducts } from './synthetic-products.js';
import { type Files, writeFiles } from './write-files.js';

const SHARED_FILES: Files = Object.entries({
  'datapatchbay.yaml': 'schema_version: 1\n',
  '.gitignore': 'node_modules\n.nx\ngenerated\ntarget\nlogs\n',
  'dbt_project.yml': 'name: bench\nprofile: bench\n',
  'profiles.yml': 'bench:\n  target: dev\n  outputs:\n    dev: { type: duckdb, path: ":memory:" }\n',
  'macros/tidy.sql': `${TIDY_MACRO}\n`,
  'macros/schema.sql': readFileSync(path.join(PROJECT_ROOT, 'macros/generate_schema_name.sql'), 'utf8'),
});

function columnYaml({ name, type, description, rules }: SyntheticTable['columns'][number]): string {
  const written = rules.map((rule) =>
    rule === 'accepted_values' ? `{ rule: ${rule}, values: [new, open, done] }` : rule,
  );
  const ruleLine = written.length > 0 ? `    rules: [${written.join(', ')}]\n` : '';
  return `  - name: ${name}\n    type: ${type}\n    description: ${description}\n${ruleLine}`;
}

function tableYaml({ usesDbt }: SyntheticProduct, { name, columns }: SyntheticTable): string {
  const build = usesDbt ? '' : `build:\n  entrypoint: src/build.py:build\n  params: { table: ${name} }\n`;
  const rules = 'rules:\n  - { rule: row_count, min: 1 }\n';
  return `schema_version: 1\nname: ${name}\ndescription: One row a thing\ncolumns:\n${columns.map(columnYaml).join('')}${rules}${build}`;
}

function* filesOf(product: SyntheticProduct): Files {
  const { name, folder, dir, kind, reads, readers, usesDbt } = product;
  const inputs = reads.length > 0 ? reads : [`${folder}_private`];
  const about = `name: ${name}\nkind: ${kind}\nowner: Team ${name}\ndomain: sales\n${usesDbt ? 'executor: dbt\n' : ''}`;
  yield [
    `${dir}/dataproduct.yaml`,
    `schema_version: 1\n${about}inputs: [${inputs.join(', ')}]\noutputs: [${folder}]\n`,
  ];
  for (const input of inputs) {
    const form = reads.length > 0 ? `from: ${input}` : 'source: till\nschedule: "0 5 * * *"';
    yield [`${dir}/inputs/${input}/port.yaml`, `schema_version: 1\n${form}\n`];
  }
  const access = ['analysts', ...readers.map((reader) => `product: ${reader}`)].map((reader) => `    - ${reader}\n`);
  yield [
    `${dir}/outputs/${folder}/port.yaml`,
    `schema_version: 1\nfreshness: 24h\naccess:\n  readers:\n${access.join('')}`,
  ];
  if (!usesDbt) yield [`${dir}/src/build.py`, 'def build(table: str) -> None:\n    pass\n'];
  for (const table of product.tables) {
    yield [`${dir}/outputs/${folder}/${table.name}.yaml`, tableYaml(product, table)];
    const { file, sql } = modelOf(product, table);
    if (usesDbt) yield [file, sql];
  }
}

/** A valid repo, with its committed dbt files and a current manifest. */
export function writeSyntheticRepo(rootDir: string, shape: Shape): SyntheticProduct[] {
  const products = syntheticProducts(shape);
  for (const files of [SHARED_FILES, ...products.map(filesOf)]) writeFiles(rootDir, files);
  writeManifest(path.join(rootDir, 'target/manifest.json'), products);
  // Generating one dbt product refreshes the committed files of all.
  const builtByDbt = products.find(({ usesDbt }) => usesDbt);
  if (builtByDbt) runOnce(dpbJob('generate', rootDir, 'generate', builtByDbt.folder));
  return products;
}
