import { groupBy, perProduct, perRepo, remembered } from '#core';

/** A schema that belongs to a product. */
export interface OwnedSchema {
  readonly of: 'port' | 'private schema' | 'published schema';
  readonly name: string;
  /** The folder of the product. */
  readonly owner: string;
}

const schemasOfProduct = perProduct('dbt-schemas', (_repo, { folder: owner, names, outputs }): OwnedSchema[] => [
  ...(names ? [{ of: 'private schema', name: names.privateSchema, owner } as const] : []),
  ...(names ? [{ of: 'published schema', name: names.publishedSchema, owner } as const] : []),
  ...outputs.map(({ name }) => ({ of: 'port', name, owner }) as const),
]);

const schemaIndex = perRepo('dbt-schema-owners', (repo) =>
  groupBy(
    repo.folders.flatMap((folder) => schemasOfProduct(repo, folder)),
    ({ name }) => name.toLowerCase(),
  ),
);

/** Takes the name in lower case, since a warehouse may ignore the case of a schema. */
export const schemasNamed = remembered('dbt-schemas-named', (repo, name) => schemaIndex(repo).get(name) ?? []);
