import path from 'node:path';
import { DBT_PROJECT, DBT_SCHEMA_MACRO, missingSchemaMacro } from '#integrations';
import { readDbtProject } from '../dbt-files.js';
import type { Draft } from '../draft.js';
import { addToYaml } from '../edit/yaml.js';
import { asName } from '../names.js';
import { blockYaml } from '../yaml-text.js';
import { addIgnoreEntries } from './ignore.js';
import renderProfile from './profiles.yml.ejs';

const PROFILES = 'profiles.yml';

function addProjectAndProfile(draft: Draft, rootDir: string): void {
  const { root } = draft.open();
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
  const variable = `DPB_CONNECTION_${root.connection.value.toUpperCase().replace(/[^A-Z0-9]/gu, '_')}`;
  draft.create(PROFILES, renderProfile({ name, variable }, String));
}

/** Whatever the repo lacks of a dbt project. An existing project keeps its own profile. */
export function addDbtProject(draft: Draft, rootDir: string): void {
  const existed = draft.has(DBT_PROJECT);
  if (!existed) addProjectAndProfile(draft, rootDir);
  const { file: rootFile } = draft.open().root;
  // dbt looks beside the project first, and the pipelines should use the same profile.
  if (draft.has(PROFILES)) {
    draft.edit(rootFile, (text) => addToYaml(rootFile, text, { path: ['dbt', 'profiles_dir'], value: '.' }));
  }
  addIgnoreEntries(draft, ['/target/', '/logs/', '/dbt_packages/', '/.user.yml']);
  const file = missingSchemaMacro(draft.files, readDbtProject(draft.files));
  if (file === undefined) return;
  draft.create(file, DBT_SCHEMA_MACRO);
  if (existed)
    draft.note(
      `with ${file}, a model that sets \`schema\` is built in exactly that schema, without the target's in front`,
    );
}
