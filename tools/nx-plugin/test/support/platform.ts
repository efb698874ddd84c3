import { TestRepo } from '#core/testing';

export const MANIFEST = 'target/manifest.json';
export const SCHEMA_MACRO = 'macros/generate_schema_name.sql';
export const AGGREGATE = 'data-products:validate';
export const RUNTIME = 'data-products:generate-runtime';

const KINDS: Record<string, string> = { sa: 'source-aligned', agg: 'aggregate', ca: 'consumer-aligned' };

/** The files of a product that `addProduct` made. */
export function filesOf(folder: string) {
  const dir = `data-products/${folder}`;
  return {
    dir,
    product: `${dir}/dataproduct.yaml`,
    port: `${dir}/outputs/${folder}/port.yaml`,
    table: `${dir}/outputs/${folder}/facts.yaml`,
    source: `${dir}/inputs/${folder}_private/port.yaml`,
    privateTable: `${dir}/inputs/${folder}_private/raw.yaml`,
    code: `${dir}/src/build.py`,
    model: `${dir}/models/${folder}__facts.sql`,
    properties: `${dir}/models/${folder}__facts.yml`,
    pipeline: `generated/${folder}.py`,
  };
}

export function tableFile(name: string, build = 'build:\n  entrypoint: src/build.py:build\n') {
  return `schema_version: 1
name: ${name}
description: First wording
columns:
  - name: id
    type: integer
    rules: [not_null]
  - name: phone
    type: text
    pii: false
rules:
  - { rule: row_count, min: 1 }
${build}`;
}

/** Adds a product with one output table. It reads the given products, or else a source. */
export function addProduct(repo: TestRepo, folder: string, { reads = [] as string[], dbt = false } = {}) {
  const files = filesOf(folder);
  const [prefix, ...name] = folder.split('_');
  const inputs = reads.length > 0 ? reads : [`${folder}_private`];
  repo.write(
    files.product,
    `schema_version: 1
name: ${name.join('_')}
kind: ${KINDS[prefix]}
domain: lending
description: All about ${folder}
owner: Lending desk
executor: ${dbt ? 'dbt' : 'python'}
inputs: [${inputs.join(', ')}]
outputs: [${folder}]
`,
  );
  repo.write(files.port, 'schema_version: 1\nfreshness: 2d\naccess:\n  readers:\n    - librarians\n');
  repo.write(files.table, dbt ? tableFile('facts', '') : tableFile('facts'));
  if (dbt)
    repo.write(files.model, `select * from ${reads.map((port) => `{{ source('${port}', 'facts') }}`).join(', ')}\n`);
  else repo.write(files.code, 'def build():\n    pass\n');
  if (reads.length === 0) {
    repo.write(files.source, 'schema_version: 1\nsource: card scanners\nschedule: "30 2 * * *"\n');
    repo.write(files.privateTable, tableFile('raw'));
  }
  for (const producer of reads) {
    repo.write(`${files.dir}/inputs/${producer}/port.yaml`, `schema_version: 1\nfrom: ${producer}\n`);
    repo.append(filesOf(producer).port, `    - product: ${folder}\n`);
  }
  return repo;
}

let parses = 0;

/** The manifest that `dbt parse` would write, as far as the rules read it. No two are the same bytes. */
export function manifestOf(repo: TestRepo) {
  const nodes: Record<string, object> = {};
  const sources: Record<string, object> = {};
  for (const file of Object.keys(repo.files)) {
    const name = /\/models\/(\w+)\.sql$/.exec(file)?.[1];
    if (name === undefined) continue;
    const parents = [...repo.read(file).matchAll(/(ref|source)\('(\w+)'(?:, '(\w+)')?\)/g)].map(
      ([, call, first, table]) => {
        if (call === 'ref') return `model.library.${first}`;
        const id = `source.library.${first}.${table}`;
        sources[id] = { source_name: first, name: table, schema: first };
        return id;
      },
    );
    nodes[`model.library.${name}`] = {
      resource_type: 'model',
      name,
      package_name: 'library',
      original_file_path: file,
      depends_on: { nodes: parents },
      raw_code: repo.read(file).trim(),
    };
  }
  parses += 1;
  return JSON.stringify({ metadata: { project_name: 'library', invocation_id: String(parses) }, nodes, sources });
}

/**
 * A valid repo, with its dbt files and an ignored manifest:
 * `sa_loans` -> `agg_usage` (dbt) -> `ca_board`, and `sa_members` -> `agg_fines` (dbt).
 */
export function platform() {
  const repo = new TestRepo({
    'datapatchbay.yaml': 'schema_version: 1\n',
    'dbt_project.yml': 'name: library\nprofile: library\n',
    [SCHEMA_MACRO]:
      '{% macro generate_schema_name(custom_schema_name, node) %}{{ custom_schema_name }}{% endmacro %}\n',
  });
  addProduct(repo, 'sa_loans');
  addProduct(repo, 'sa_members');
  addProduct(repo, 'agg_usage', { reads: ['sa_loans'], dbt: true });
  addProduct(repo, 'agg_fines', { reads: ['sa_members'], dbt: true });
  addProduct(repo, 'ca_board', { reads: ['agg_usage'] });
  return repo.write(MANIFEST, manifestOf(repo)).generate().remove('generated');
}

export const PRODUCTS = ['agg_fines', 'agg_usage', 'ca_board', 'sa_loans', 'sa_members'];

/** The `validate` tasks of these products and of the aggregate, as a run lists them. */
export function validating(...folders: string[]) {
  return [...folders.map((folder) => `${folder}:validate`), AGGREGATE].sort();
}
