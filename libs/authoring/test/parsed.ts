import { posix } from 'node:path';
import { parse } from 'yaml';
import { type ImportOptions, importProject } from '#authoring';
import { memoryTree, TestRepo } from '#core/testing';
import { author } from './support.js';

/** What dbt would have resolved for a node. Without `columns` it has one, `id`; with none, it is not in the catalog. */
export interface Resolved {
  config?: Record<string, unknown>;
  columns?: Record<string, string>;
  schema?: string;
  reads?: string[];
}

/** Writes the manifest and catalog of a simple project, for tests that do not run dbt. */
export function parsed(project: TestRepo, resolved: Record<string, Resolved> = {}, more: object = {}) {
  const { name: shop } = parse(project.read('dbt_project.yml'));
  const files = Object.keys(project.files).filter((file) => /^(models|seeds|snapshots)\/.*\.(sql|py|csv)$/.test(file));
  const idOf = (name: string) =>
    `${files.find((file) => posix.parse(file).name === name)?.replace(/s\/.*/, '')}.${shop}.${name}`;
  const [nodes, built]: Record<string, object>[] = [{}, {}];
  for (const file of files) {
    const { name } = posix.parse(file);
    const { config = {}, columns = { id: 'INTEGER' }, schema = 'main', reads = [] } = resolved[name] ?? {};
    const [id, code] = [idOf(name), file.endsWith('.csv') ? '' : project.read(file).replace(/^\ufeff/, '')];
    const parents = [...reads, ...[...code.matchAll(/ref\(['"](\w+)['"]\)/g)].map(([, parent]) => parent)];
    nodes[id] = {
      ...{ unique_id: id, resource_type: id.split('.')[0], name, package_name: shop, original_file_path: file },
      ...{ raw_code: code, schema, alias: config.alias ?? name, config: { materialized: 'view', ...config } },
      depends_on: { nodes: parents.map(idOf) },
    };
    const listed = Object.entries(columns).map(([column, type], index) => [column, { name: column, type, index }]);
    built[id] = { metadata: { type: 'BASE TABLE' }, columns: Object.fromEntries(listed) };
  }
  const manifest = { metadata: { project_name: shop }, nodes, sources: {}, ...more };
  return project
    .write('target/manifest.json', JSON.stringify(manifest))
    .write('target/catalog.json', JSON.stringify({ nodes: built }));
}

export const dbtProject = (files: TestRepo['files']) => new TestRepo({ 'dbt_project.yml': 'name: shop\n', ...files });

export function imported(project: TestRepo, options: ImportOptions = {}, repo = new TestRepo()) {
  const given = { owner: 'Data team', ...options };
  const proposal = author(repo, importProject, given, '/old', memoryTree(project.files));
  return { ...(proposal as ReturnType<typeof importProject>), repo, yaml: (file: string) => parse(repo.read(file)) };
}

/** All that validation finds, but for the manifest that only dbt can write. */
export const faults = (repo: TestRepo) =>
  repo.problems().flatMap(({ rule, file, message }) => (rule === 'dbt-manifest' ? [] : `${file} ${rule}: ${message}`));
