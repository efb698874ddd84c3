import { join } from 'node:path';
import { crc32, deflateRawSync } from 'node:zlib';
import { type Files, TestRepo } from '#core/testing';
import { type DataOptions, type DataReport, dataVerdict, validateData } from '#data-validation';

export const onDisk = (files: Files) => new TestRepo(files).toDisk();
const json = (value: object) => JSON.stringify(value, null, 2);

/** `'id:integer!'` is a required integer column. */
function property(short: string | object) {
  if (typeof short !== 'string') return short;
  const [name, logicalType] = short.replace(/!$/, '').split(':');
  return { name, logicalType, required: short.endsWith('!') || undefined };
}

export const object = (name: string, columns: (string | object)[], more = {}) => ({
  name,
  properties: columns.map(property),
  ...more,
});
export const local = (path: string, more = {}) => ({ server: 'files', type: 'local', path, ...more });
export const custom = (values: object, vendor?: string) => ({
  customProperties: Object.entries(values).map(([property, value]) => ({ vendor, property, value })),
});

export function odcs(schema: object[], servers: object[] = [local('{model}.csv')], apiVersion = 'v3.1.0') {
  return json({ apiVersion, kind: 'DataContract', id: 'library', version: '1.0.0', servers, schema });
}

export function resource(name: string, fields: string[], more = {}, schema = {}) {
  const declared = fields.map((field) => ({ name: field.split(':')[0], type: field.split(':')[1] }));
  return { name, path: `${name}.csv`, schema: { fields: declared, ...schema }, ...more };
}

export const dataPackage = (...resources: object[]) => json({ resources });

export function tableFile(...columns: string[]) {
  return json({
    schema_version: 1,
    name: 'loans',
    columns: columns.map((one) => ({ name: one.split(':')[0], type: one.split(':')[1] })),
  });
}

/** The verdict, then each code that the report holds. */
export function gist(report: DataReport) {
  const codes = [...report.compilationFindings, ...report.results.flatMap(({ diagnostics }) => diagnostics)];
  return [dataVerdict(report), ...new Set(codes.map(({ code }) => code))].join(' ');
}

export const outcomes = (report: DataReport) =>
  Object.fromEntries(report.results.map(({ id, outcome }) => [id, outcome]));

export function messages(report: DataReport) {
  return [...report.compilationFindings, ...report.results.flatMap(({ diagnostics }) => diagnostics)]
    .map(({ message }) => message)
    .join('\n');
}

/** Validates the contract beside these files. `data` is relative to them. */
export function check(contract: string, files: Files = {}, options: DataOptions = {}) {
  const dir = onDisk({ 'contract.yaml': contract, ...files });
  return validateData(join(dir, 'contract.yaml'), { ...options, data: options.data?.map((path) => join(dir, path)) });
}

export const gistOf = async (...args: Parameters<typeof check>) => gist(await check(...args));

function littleEndian(widths: string, ...values: number[]) {
  return Buffer.concat(
    values.map((value, index) => {
      const bytes = Buffer.alloc(Number(widths[index]));
      bytes.writeUIntLE(value, 0, bytes.length);
      return bytes;
    }),
  );
}

export type ZipEntry = string | Buffer | { deflated: Buffer; size: number };

export function zip(entries: Record<string, ZipEntry>, method: 'deflate' | 'store' = 'deflate') {
  const [body, directory]: Buffer[][] = [[], []];
  let offset = 0;
  for (const [path, entry] of Object.entries(entries)) {
    const name = Buffer.from(path);
    const isPacked = typeof entry === 'object' && 'deflated' in entry;
    const plain = Buffer.from(isPacked ? '' : entry);
    const packed = isPacked ? entry.deflated : method === 'store' ? plain : deflateRawSync(plain);
    const size = isPacked ? entry.size : plain.length;
    const shared = littleEndian(
      '222444422',
      20,
      0,
      method === 'store' ? 0 : 8,
      0,
      crc32(plain),
      packed.length,
      size,
      name.length,
      0,
    );
    body.push(littleEndian('4', 0x04034b50), shared, name, packed);
    directory.push(littleEndian('42', 0x02014b50, 20), shared, littleEndian('22244', 0, 0, 0, 0, offset), name);
    offset += 30 + name.length + packed.length;
  }
  const count = Object.keys(entries).length;
  const central = Buffer.concat(directory);
  return Buffer.concat([
    ...body,
    central,
    littleEndian('42222442', 0x06054b50, 0, 0, count, count, central.length, offset, 0),
  ]);
}

/** The end of a Parquet file with this footer. */
export const parquetEnd = (footer: Buffer) =>
  Buffer.concat([footer, littleEndian('4', footer.length), Buffer.from('PAR1')]);
