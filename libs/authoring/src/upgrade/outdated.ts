import type { FileTree, Repo } from '#core';
import { DBT_SCHEMA_MACRO, schemaNaming } from '#integrations';
import { readDbtProject } from '../dbt-files.js';
import { PROFILES, profileText } from '../init/profile.js';
import { PACKAGE_MANAGERS, WORKFLOW, workflowText } from '../init/workflow.js';
import { readText } from '../text-file.js';
import releasedMacro from './release/generate_schema_name.sql';
import renderReleasedProfile from './release/profiles.yml.ejs';
import renderReleasedWorkflow from './release/workflow.yml.ejs';

/** A file that `dpb init` wrote for the user to own, and that it writes differently today. */
export interface OutdatedFile {
  readonly path: string;
  readonly released: string;
  readonly current: string;
  readonly isEdited: boolean;
  /** What the user should know once it is replaced. */
  readonly consequence?: string;
}

function textOf(files: FileTree, path: string): string {
  return (readText(files, path) ?? '').replaceAll('\r\n', '\n');
}

function compared(text: string, file: Omit<OutdatedFile, 'isEdited'>): OutdatedFile {
  return { ...file, isEdited: text.trimEnd() !== file.released.trimEnd() };
}

export function outdatedMacro({ files }: Repo): OutdatedFile | undefined {
  const { overrideFile: path, isOverridden, isManaged } = schemaNaming(files, readDbtProject(files));
  if (!isOverridden || isManaged) return undefined;
  const consequence =
    "a dbt model outside the products that sets `schema` is built where dbt puts it, with the target's schema in " +
    `front; to keep the bare name, write \`{{ dpb_product_schema(node) or custom_schema_name or target.schema }}\` in ${path}`;
  return compared(textOf(files, path), { path, released: releasedMacro, current: DBT_SCHEMA_MACRO, consequence });
}

/** The release's profile is known by how it takes the connection's URL apart. */
export function outdatedProfile(repo: Repo): OutdatedFile | undefined {
  const text = textOf(repo.files, PROFILES);
  const [, variable] = /modules\.re\.search\(.*env_var\('(DPB_CONNECTION_\w+)'\)/.exec(text) ?? [];
  if (variable === undefined) return undefined;
  const name = /^([^\s#].*):$/m.exec(text)?.[1] ?? '';
  return compared(text, {
    path: PROFILES,
    released: renderReleasedProfile({ name, variable }, String),
    current: profileText(repo, name),
    consequence: 'dbt by hand connects to Postgres through PGHOST, PGUSER and the other PG* variables',
  });
}

/** The workflow keeps the package manager and the profiles folder that it was written with. */
export function outdatedWorkflow({ files }: Repo): OutdatedFile | undefined {
  const text = textOf(files, WORKFLOW);
  const values = {
    ...(PACKAGE_MANAGERS.find(({ install }) => text.includes(install)) ?? PACKAGE_MANAGERS[2]),
    profilesDir: /DBT_PROFILES_DIR: (.*)/.exec(text)?.[1],
  };
  const [released, current] = [renderReleasedWorkflow(values, String), workflowText(values)];
  const isNew = (line: string): boolean => !released.includes(line.trim());
  const lacksAllThatIsNew = current
    .split('\n')
    .filter(isNew)
    .every((line) => !text.includes(line.trim()));
  if (text === '' || released === current || !lacksAllThatIsNew) return undefined;
  return compared(text, { path: WORKFLOW, released, current });
}
