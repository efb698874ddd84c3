import { DpbError, type FileTree, formatProblem, readYaml, type ValueMap } from '#core';
import { DBT_PROJECT } from '#integrations';

/** The keys of `dbt_project.yml`. It refuses a file that cannot be read. */
export function readDbtProject(files: FileTree): ValueMap {
  const read = readYaml(files, DBT_PROJECT);
  if ('problem' in read) throw new DpbError(formatProblem(read.problem));
  return read.value;
}
