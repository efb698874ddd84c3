import type { Repo } from '#core';
import { indented } from '../edit/splice.js';
import renderProfile from './profiles.yml.ejs';

export const PROFILES = 'profiles.yml';

/** A dbt profile with an output for each warehouse that has one, so that it serves every environment. */
export function profileText({ root, registry }: Repo, name: string): string {
  const variable = `DPB_CONNECTION_${root.connection.value.toUpperCase().replace(/[^A-Z0-9]/gu, '_')}`;
  const profiles = [...registry.warehouses.values()].flatMap(({ name, dbtProfile }) =>
    dbtProfile ? [{ name, dbtProfile }] : [],
  );
  const byUrl = profiles
    .filter((profile) => profile.name !== root.warehouse.value)
    .map(
      ({ name, dbtProfile }) => `'${name}' if env_var('${variable}', '').startswith('${dbtProfile.urlPrefix}') else `,
    );
  const outputs = profiles.map(({ name, dbtProfile }) => ({
    name,
    keys: indented(dbtProfile.output(variable), ' '.repeat(6)),
  }));
  return renderProfile({ name, target: `${byUrl.join('')}'${root.warehouse.value}'`, outputs }, String);
}
