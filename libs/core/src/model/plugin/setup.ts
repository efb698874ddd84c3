import type { Publication } from './warehouse.js';

/** What only a warehouse whose access is a file of rules takes. */
export interface RulesFileOptions {
  /** The catalog that holds the products' schemas. */
  readonly catalog?: string | undefined;
  /** The user's own rules, which are to be kept. */
  readonly merge?: { readonly file: string; readonly text: string } | undefined;
}

/** Who needs rights in the warehouse. */
export interface RolesRequest extends RulesFileOptions {
  /** The login that the pipelines connect with. */
  readonly platform: string;
  /** The root file's `state_schema`. */
  readonly stateSchema?: string | undefined;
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
