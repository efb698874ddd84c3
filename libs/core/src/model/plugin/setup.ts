import type { Publication } from './warehouse.js';

/** Who needs rights in the warehouse. */
export interface RolesRequest {
  /** The login that the pipelines connect with. */
  readonly platform: string;
  /** Every product of the repo, with its readers as roles. */
  readonly publications: readonly Publication[];
}

/** One output of a dbt profile, which is named after its warehouse. */
export interface DbtProfile {
  /** How the URL of such a warehouse starts. */
  readonly urlPrefix: string;
  /** The output's keys, as YAML that is not indented. `urlVariable` is the variable that holds the connection's URL. */
  output(urlVariable: string): string;
}
