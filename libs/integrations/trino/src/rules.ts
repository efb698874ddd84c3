import { createHash } from 'node:crypto';
import { type Publication, type RolesRequest, unique } from '#core';

/** The sections of a file for Trino's file access control. In each, the first rule that matches decides. */
export type Rules = Readonly<Record<'schemas' | 'tables' | 'impersonation', readonly object[]>>;

export const PROBE_PREFIX = 'dpb_rules_';

export const DEFAULT_STATE_SCHEMA = 'dpb_state';
const READ = ['SELECT'];
/** A view runs with its owner's rights, which must include passing them on. */
const READ_INTO_VIEWS = [...READ, 'GRANT_SELECT'];
const OWN = [...READ_INTO_VIEWS, 'INSERT', 'UPDATE', 'DELETE', 'OWNERSHIP'];

/** In the order of code points, as Python sorts. */
function sorted(names: Iterable<string>): string[] {
  return unique([...names]).sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
}

/** A Java pattern that matches these names and no other. */
function anyOf(names: readonly string[]): string {
  return sorted(names)
    .map((name) => name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'))
    .join('|');
}

function readersOf({ access }: Publication, port: string): string[] {
  const { readers = [], piiReaders = [] } = access.get(port) ?? {};
  return sorted([...readers, ...piiReaders]);
}

/** A user without rights, named after a product's access. A run that may not impersonate it knows that the file is behind. */
function probeUser(publication: Publication): string {
  const { folder, names } = publication.product;
  const ports = sorted(publication.access.keys()).map((port) => [port, ...readersOf(publication, port)].join(' '));
  const text = [names.role, names.privateSchema, names.publishedSchema, ...ports].join('\n');
  return `${PROBE_PREFIX}${folder}_${createHash('sha256').update(text).digest('hex').slice(0, 12)}`;
}

function schemasOf({ product: { names }, access }: Publication): string[] {
  return [names.privateSchema, names.publishedSchema, ...access.keys()];
}

/** A pattern for every name that a product's ports may have. A run has to drop a port that has left the files. */
function possiblePorts({ product: { folder, names } }: Publication): string {
  return `${anyOf([names.outputPort.toLowerCase()])}|${anyOf([folder.toLowerCase()])}_.+`;
}

/** The rules for the platform's schemas in one catalog. They end in a refusal, so that no later rule opens those schemas. */
export function rulesFor({ platform, publications, stateSchema }: RolesRequest, catalogName: string): Rules {
  const products = new Set(publications.map(({ product }) => product.names.role));
  // Trino keeps the names of catalogs and schemas in lower case.
  const inSchemas = (...schemas: string[]) => ({
    catalog: anyOf([catalogName.toLowerCase()]),
    schema: anyOf(schemas.map((schema) => schema.toLowerCase())),
  });
  const everywhere = inSchemas(stateSchema ?? DEFAULT_STATE_SCHEMA, ...publications.flatMap(schemasOf));
  const ofPlatform = {
    user: anyOf([platform]),
    catalog: everywhere.catalog,
    schema: [everywhere.schema, ...publications.map(possiblePorts)].join('|'),
  };

  const ofProduct = ({ product: { names } }: Publication, schema: string) => ({
    user: anyOf([names.role]),
    ...inSchemas(schema),
  });
  const ofPort = (port: string, readers: readonly string[]): object[] => {
    const rule = (key: 'user' | 'group', names: readonly string[], privileges: readonly string[]): object[] =>
      names.length > 0 ? [{ [key]: anyOf(names), ...inSchemas(port), privileges }] : [];
    const readingProducts = readers.filter((reader) => products.has(reader));
    return [
      ...rule('user', readingProducts, READ_INTO_VIEWS),
      ...rule(
        'user',
        readers.filter((reader) => !products.has(reader)),
        READ,
      ),
      ...rule('group', readers, READ),
    ];
  };
  const impersonated = publications.flatMap((one) => [one.product.names.role, probeUser(one)]);
  return {
    schemas: [
      { ...ofPlatform, owner: true },
      ...publications.map((one) => ({ ...ofProduct(one, one.product.names.privateSchema), owner: true })),
      { ...everywhere, owner: false },
    ],
    tables: [
      { ...ofPlatform, privileges: OWN },
      ...publications.flatMap((one) => [
        { ...ofProduct(one, one.product.names.privateSchema), privileges: OWN },
        { ...ofProduct(one, one.product.names.publishedSchema), privileges: READ },
        ...[...one.access.keys()].flatMap((port) => ofPort(port, readersOf(one, port))),
      ]),
      { ...everywhere, privileges: [] },
      { user: anyOf([platform, ...products]), catalog: 'system', schema: 'jdbc|metadata', privileges: READ },
    ],
    impersonation: impersonated.length > 0 ? [{ original_user: anyOf([platform]), new_user: anyOf(impersonated) }] : [],
  };
}
