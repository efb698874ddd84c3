import { compareText, DpbError, quoted, type RolesRequest, sqlLiteral, unique } from '#core';
import renderRoles from './roles.sql.ejs';

function nameArray(names: readonly string[]): string {
  const lines = unique(names)
    .sort(compareText)
    .map((name) => `\n    ${sqlLiteral(name)}`);
  return `ARRAY[${lines.join(',')}${lines.length > 0 ? '\n  ' : ''}]::name[]`;
}

const isReserved = (role: string): boolean => /^pg_|^public$|^none$/.test(role);

/** One block, so that it is applied whole or not at all, also by a client that goes on after an error. */
export function roles({ platform, publications, catalog, merge }: RolesRequest): string {
  if (catalog || merge) throw new DpbError('Postgres has no rules file, so it takes neither --catalog nor --merge');
  if (isReserved(platform)) throw new DpbError(`Postgres reserves the name ${quoted(platform)}; choose another login`);
  const products = publications.map(({ product }) => product);
  const readers = publications
    .flatMap(({ access }) => [...access.values()])
    .flatMap((port) => [...port.readers, ...port.piiReaders]);
  const productRoles = new Set(products.map(({ names }) => names.role));
  const withLogin = products.filter(({ settings }) => settings.buildConnection.value !== undefined);
  const values = {
    platform: sqlLiteral(platform),
    products: nameArray([...productRoles]),
    logins: nameArray(withLogin.map(({ names }) => names.role)),
    readers: nameArray(readers.filter((role) => !productRoles.has(role) && !isReserved(role))),
  };
  let quote = '$roles$';
  while (Object.values(values).some((text) => text.includes(quote))) quote = `${quote.slice(0, -1)}_$`;
  return renderRoles({ ...values, quote }, String).trimEnd();
}
