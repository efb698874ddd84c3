import { basename } from 'node:path';
import { LIBRARY, libraryRepo, type TestRepo } from '#core/testing';
import { DBT_SCHEMA_MACRO } from '../../src/index.js';

const { usageDir } = LIBRARY;

export const FILES = {
  ...LIBRARY,
  project: 'dbt_project.yml',
  manifest: 'target/manifest.json',
  model: `${usageDir}/models/agg_usage__visits.sql`,
  properties: `${usageDir}/models/agg_usage__visits.yml`,
  group: `${usageDir}/models/_group.yml`,
  sources: `${usageDir}/models/_sources.yml`,
  keyTest: `${usageDir}/tests/agg_usage__visits__primary_key.sql`,
};

export const VISITS_SQL = `select cast(lent_at as date) as week, count(*) as loans
from {{ source('sa_loans', 'loans') }}
group by 1
`;

/** The library with dbt building `agg_usage`, before `dpb generate` and `dbt parse` have run. */
export function newDbtRepo() {
  return libraryRepo()
    .append(FILES.usageProduct, 'executor: dbt\n')
    .replace(FILES.usagePort, 'kind: table\n', '')
    .replace(FILES.visits, 'build:\n  entrypoint: src/count.py:build\n', '')
    .write(FILES.project, 'name: library\nprofile: library\n')
    .write('macros/schema.sql', DBT_SCHEMA_MACRO)
    .write(FILES.model, VISITS_SQL);
}

/** A valid repo, with a manifest made up to fit. */
export function dbtRepo() {
  const repo = newDbtRepo().write(
    FILES.manifest,
    '{"metadata": {"project_name": "library"}, "nodes": {}, "sources": {}}',
  );
  parsed(repo, FILES.model, VISITS_SQL, [source(repo, 'sa_loans', 'loans')]);
  return repo.generate();
}

export function editManifest(repo: TestRepo, edit: (manifest) => void) {
  const manifest = JSON.parse(repo.read(FILES.manifest));
  edit(manifest);
  return repo.write(FILES.manifest, JSON.stringify(manifest));
}

/** Writes a file and its node, and gives the node's id. */
export function parsed(repo: TestRepo, file: string, code: string, parents: string[] = [], fields = {}) {
  const name = basename(file).replace(/\..*/, '');
  const node = { resource_type: 'model', name, package_name: 'library', original_file_path: file };
  editManifest(repo.write(file, code), ({ nodes }) => {
    nodes[`model.${name}`] = { ...node, raw_code: code.trim(), depends_on: { nodes: parents }, ...fields };
  });
  return `model.${name}`;
}

export function source(repo: TestRepo, source_name: string, name: string, schema = source_name) {
  editManifest(repo, ({ sources }) => {
    sources[`source.${source_name}.${name}`] = { source_name, name, schema };
  });
  return `source.${source_name}.${name}`;
}

export function tableFile(name: string, rest = '') {
  return `schema_version: 1\nname: ${name}\ncolumns:\n  - { name: id, type: integer }\n${rest}`;
}

/** Adds a dbt product `ca_<name>` with the table `list`, but not its model. */
export function addProduct(repo: TestRepo, name: string, { readsLoans = false } = {}) {
  const folder = `ca_${name}`;
  const dir = `data-products/${folder}`;
  const table = `${dir}/outputs/${folder}/list.yaml`;
  repo
    .write(
      `${dir}/dataproduct.yaml`,
      `schema_version: 1\nname: ${name}\nkind: consumer-aligned\nowner: Branch team\nexecutor: dbt\noutputs: [${folder}]\n`,
    )
    .write(`${dir}/outputs/${folder}/port.yaml`, 'schema_version: 1\n')
    .write(table, tableFile('list'));
  if (readsLoans) addInput(repo, folder, 'sa_loans');
  return { dir, table, model: `${dir}/models/${folder}__list.sql`, sources: `${dir}/models/_sources.yml` };
}

/** Gives a product that has no inputs one, and lists it as a reader. */
export function addInput(repo: TestRepo, folder: string, port: string) {
  return repo
    .append(`data-products/${folder}/dataproduct.yaml`, `inputs: [${port}]\n`)
    .write(`data-products/${folder}/inputs/${port}/port.yaml`, `schema_version: 1\nfrom: ${port}\n`)
    .replace(
      `data-products/${port}/outputs/${port}/port.yaml`,
      '  readers:\n',
      `  readers:\n    - product: ${folder}\n`,
    );
}

/** `dbtRepo()` with a second, valid dbt product. */
export function twoProducts(options = {}) {
  const repo = dbtRepo();
  const branch = addProduct(repo, 'branch', options);
  const id = parsed(repo, branch.model, 'select 1 as id\n');
  return { repo: repo.generate(), branch: { ...branch, id } };
}
