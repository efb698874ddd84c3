import { quoted, unique } from '#core';
import type { Binding, Layout } from '../contract/model.js';
import type { Content } from '../files/content.js';
import { type Folder, isGlob, isRemote } from '../files/folder.js';
import { asGunzipped, asZip } from '../files/packing.js';
import type { Zip } from '../files/zip.js';
import { asNoStructure, damaged, inconclusive, NoStructure, unreadable } from '../report/diagnostic.js';
import { delimiterOf, formatOfPath, isReadable, isTableFormat, namesDataFormat } from './formats.js';
import type { Input, Structure } from './observation.js';

/** Files that would otherwise be taken for a header of nonsense, by their first bytes. */
const OTHER_FORMATS = [
  ['Obj\x01', 'avro'],
  ['ARROW1', 'arrow'],
  ['\xd0\xcf\x11\xe0', 'xls'],
  ['PK\x03\x04', 'a zip in a zip'],
  ['\x1f\x8b', 'gzip in gzip'],
  ['\x28\xb5\x2f\xfd', 'zstd'],
  ['\xfd7zXZ', 'xz'],
  ['BZh91AY', 'bz2'],
] as const;

function unsupported(format: string): NoStructure {
  const message = `the format ${quoted(format)} is not supported; only Parquet and delimited text are, plain, gzipped or zipped`;
  return inconclusive('FORMAT_UNSUPPORTED', message);
}

/** A declared format decides. Without one the extension does, and a delimiter shows that an unknown one is text. */
function formatOf(name: string, { format, dialect }: Layout): string | undefined {
  const chosen = format ?? formatOfPath(name);
  if (chosen === undefined || isReadable(chosen)) return chosen;
  if (format === undefined && dialect.delimiter !== undefined && !namesDataFormat(chosen)) return 'txt';
  throw unsupported(chosen);
}

async function readPlain(content: Content, name: string, layout: Layout): Promise<Structure> {
  const format = formatOf(name, layout);
  if ((await content.head(1)).length === 0)
    throw inconclusive('FILE_EMPTY', 'the file is empty, so it has no structure');
  // A footer's first field follows the magic of a file without rows, and a page's first field that of any other.
  const looksParquet = await content.startsWith('PAR1\x15');
  if (format === 'parquet' || (looksParquet && !isTableFormat(format))) {
    return (await import('./parquet.js')).readParquetSchema(content);
  }
  if (looksParquet) throw damaged(`this is a Parquet file, but its format is given as ${format}`);
  for (const [magic, other] of OTHER_FORMATS) if (await content.startsWith(magic)) throw unsupported(other);
  const { readCsvHeader } = await import('./csv-header.js');
  return readCsvHeader(content, layout.dialect, delimiterOf(formatOfPath(name)) ?? delimiterOf(format) ?? ',');
}

async function readGzippedOrPlain(content: Content, name: string, layout: Layout): Promise<Structure> {
  const gunzipped = await asGunzipped(content);
  return gunzipped ? gunzipped.lend((inner) => readPlain(inner, name, layout)) : readPlain(content, name, layout);
}

function dataEntries({ names }: Zip, { zipEntry }: Layout): string[] {
  if (zipEntry !== undefined) return [zipEntry];
  if (names.includes('[Content_Types].xml')) throw unsupported('xlsx');
  const tables = names.length === 1 ? names : names.filter((name) => isTableFormat(formatOfPath(name)));
  if (tables.length === 0) throw inconclusive('FORMAT_UNSUPPORTED', 'the zip holds no CSV, TSV, PSV or Parquet file');
  return tables;
}

async function readZipped(zip: Zip, path: string, layout: Layout): Promise<Input[]> {
  const inputs: Input[] = [];
  for (const name of dataEntries(zip, layout)) {
    const reading = zip.folder().open(name, (entry) => readGzippedOrPlain(entry, name, layout));
    inputs.push({ path: `${path}!/${name}`, found: await reading.catch(asNoStructure) });
  }
  return inputs;
}

async function readFile(folder: Folder, path: string, layout: Layout): Promise<Input[]> {
  // Before it is opened: a file in another format is no evidence, whether or not it is there.
  formatOf(path, layout);
  return folder.open(path, async (content) => {
    const zip = await asZip(content, path);
    return zip ? readZipped(zip, path, layout) : [{ path, found: await readGzippedOrPlain(content, path, layout) }];
  });
}

/** Spark and Hive leave these beside the data. */
const MARKER_FILE = /(^|\/)_(SUCCESS|(common_)?metadata|(started|committed)_\d+)$/;

async function filesAt(folder: Folder, path: string, { allowsGlobs, layout }: Binding): Promise<string[]> {
  if (isRemote(path))
    throw inconclusive('PATH_REMOTE', 'the path is remote, and nothing is fetched; pass a local copy with --data');
  const pattern = folder.isFolder(path) ? `${path.replace(/\/$/, '').replace(/[*?[]/g, '[$&]')}/**` : path;
  if (!allowsGlobs || !isGlob(pattern)) return [path];
  if (layout.format !== undefined) formatOf(path, layout);
  const files = (await folder.match(pattern)).filter((file) => !MARKER_FILE.test(file));
  if (files.length === 0) throw unreadable(`no file matches ${quoted(path)}`);
  return files;
}

/** Reads one file at a time, so that a glob over thousands holds one open. */
export async function readInputs(folder: Folder, binding: Binding): Promise<Input[]> {
  if (binding.paths instanceof NoStructure) return [{ path: null, found: binding.paths }];
  const inputs: Input[][] = [];
  const seen = new Set<string>();
  const refuse = (path: string, cause: unknown): never[] => {
    inputs.push([{ path, found: asNoStructure(cause) }]);
    return [];
  };
  for (const path of unique(binding.paths)) {
    for (const file of await filesAt(folder, path, binding).catch((cause) => refuse(path, cause))) {
      if (seen.has(file)) continue;
      seen.add(file);
      inputs.push(await readFile(folder, file, binding.layout).catch((cause) => refuse(file, cause)));
    }
  }
  return inputs.flat();
}
