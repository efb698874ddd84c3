import path from 'node:path';
import { DBT_PROJECT } from '#integrations';
import type { Draft } from '../draft.js';
import { addToYaml } from '../edit/yaml.js';
import { asName } from '../names.js';
import { blockYaml } from '../yaml-text.js';
import { addIgnoreEntries, DBT_IGNORED } from './ignore.js';
import { PROFILES, profileText } from './profile.js';
import { addSchemaMacros } from './schema-macros.js';

function addProjectAndProfile(draft: Draft, rootDir: string): void {
  const repo = draft.open();
  const { root } = repo;
  // dbt refuses a project that is named like one of its packages, as a folder called `dbt` would make it.
  const name = `${asName(path.basename(path.resolve(rootDir)))}_products`;
  const project = blockYaml({ name, profile: name, flags: { send_anonymous_usage_stats: false } });
  draft.create(
    DBT_PROJECT,
    `# \`dpb generate\` keeps the products' folders in model-paths and test-paths.\n${project}`,
  );
  if (draft.has(PROFILES) || (root.dbt.profilesDir.value !== '.' && root.dbt.profilesDir.level !== 'default')) {
    draft.note(`${DBT_PROJECT} uses the profile '${name}'; add it to your ${PROFILES}, or name one that is there`);
    return;
  }
  draft.create(PROFILES, profileText(repo, name));
}

/** Whatever the repo lacks of a dbt project. An existing project keeps its own profile. */
export function addDbtProject(draft: Draft, rootDir: string): void {
  if (!draft.has(DBT_PROJECT)) addProjectAndProfile(draft, rootDir);
  const { file: rootFile } = draft.open().root;
  // dbt looks beside the project first, and the pipelines should use the same profile.
  if (draft.has(PROFILES)) {
    draft.edit(rootFile, (text) => addToYaml(rootFile, text, { path: ['dbt', 'profiles_dir'], value: '.' }));
  }
  addIgnoreEntries(draft, DBT_IGNORED);
  addSchemaMacros(draft);
}
