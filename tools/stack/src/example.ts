import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocument } from 'yaml';
import { PROJECT_ROOT } from '../../scripts/project.js';

const EXAMPLE = ['datapatchbay.yaml', 'dbt_project.yml', 'profiles.yml', 'macros', 'dbt', 'data-products'];

/** Copies the jaffle shop into a folder, with other root settings. */
export function copyExample(folder: string, settings: Readonly<Record<string, string>>): void {
  for (const path of EXAMPLE) cpSync(join(PROJECT_ROOT, path), join(folder, path), { recursive: true });
  const file = join(folder, 'datapatchbay.yaml');
  const root = parseDocument(readFileSync(file, 'utf8'));
  for (const [key, value] of Object.entries(settings)) root.set(key, value);
  writeFileSync(file, root.toString());
}
