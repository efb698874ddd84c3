import type { RootSettings } from '#core';
import { DBT_PROJECT } from '#integrations';
import type { Draft } from '../draft.js';
import { flowYaml } from '../yaml-text.js';
import renderWorkflow from './workflow.yml.ejs';

const WORKFLOW = '.github/workflows/datapatchbay.yml';

/** `run` only starts what is installed: it never fetches a package of that name. */
const NPM = { install: 'npm ci', run: 'npx --no --' };
const BY_LOCKFILE = {
  'pnpm-lock.yaml': { install: 'corepack enable && pnpm install --frozen-lockfile', run: 'pnpm exec' },
  'yarn.lock': { install: 'corepack enable && yarn install --frozen-lockfile', run: 'yarn run' },
};

export function addWorkflow(draft: Draft, { dbt }: RootSettings): void {
  if (draft.has(WORKFLOW)) return;
  const manager = Object.entries(BY_LOCKFILE).find(([lockfile]) => draft.has(lockfile))?.[1] ?? NPM;
  const profilesDir = dbt.profilesDir.level === 'default' ? undefined : flowYaml(dbt.profilesDir.value);
  draft.create(WORKFLOW, renderWorkflow({ ...manager, profilesDir }, String));
  if (!draft.has('node_modules/nx')) draft.note(`${WORKFLOW} runs Nx; add nx and @nx/devkit to the devDependencies`);
  if (draft.has(DBT_PROJECT) && !draft.has('profiles.yml') && profilesDir === undefined) {
    draft.note(`\`dbt parse\` in ${WORKFLOW} needs a profile, though no database; give the job a profiles.yml`);
  }
}
