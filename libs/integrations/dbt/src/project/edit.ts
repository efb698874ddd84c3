import { isDeepStrictEqual } from 'node:util';
import { DpbError, type GeneratedFile, listed, normalizePath, type Repo } from '#core';
import { DBT_FOLDERS, type DbtFolder, readText } from '../folders.js';
import { withList } from './list-editor.js';
import { managedPaths, PATH_KEYS } from './paths.js';
import { PROJECT_FILE, type Project, pathsUnder, projectOf } from './project.js';

/** What the key should list: other entries where they are, and the products' in order where the first of them was. */
function newEntries(repo: Repo, project: Project, folder: DbtFolder): string[] | undefined {
  const { key, owns, listed: present, wanted } = managedPaths(repo, project, folder);
  if (isDeepStrictEqual(present, wanted)) return undefined;
  const entries = pathsUnder(project.keys, key) ?? (repo.files.list(folder) ? [folder] : []);
  const spelling = new Map(entries.map((entry) => [normalizePath(entry), entry]));
  const first = entries.findIndex(owns);
  const others = entries.filter((entry) => !owns(entry));
  return others.toSpliced(first < 0 ? others.length : first, 0, ...wanted.map((path) => spelling.get(path) ?? path));
}

/** `dbt_project.yml` with the products' paths put right; nothing where they already are. */
export function editedProject(repo: Repo): GeneratedFile[] {
  const project = projectOf(repo);
  if (project.state !== 'read') return [];
  let text: string | undefined;
  for (const folder of DBT_FOLDERS) {
    const key = PATH_KEYS[folder];
    const entries = newEntries(repo, project, folder);
    if (!entries) continue;
    text = withList(text ?? readText(repo.files, PROJECT_FILE) ?? '', key, entries);
    if (text === undefined) {
      throw new DpbError(
        `${PROJECT_FILE}: '${key}' cannot be changed without changing another key, which shares it through an anchor; ` +
          `write it as a list of its own, which should hold: ${listed(entries)}`,
      );
    }
  }
  return text === undefined ? [] : [{ path: PROJECT_FILE, text, handWritten: true }];
}
