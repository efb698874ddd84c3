import { parquetMetadata, parquetSchema } from 'hyparquet/src/metadata.js';
import type { Content } from '../files/content.js';
import { damaged, MEBIBYTE, NoStructure, tooLarge, unreadable } from '../report/diagnostic.js';
import type { Structure } from './observation.js';
import { schemaOnly } from './parquet-footer.js';
import { columnsOf } from './parquet-types.js';

const LARGEST_FOOTER = 16 * MEBIBYTE;
/** A file is its magic, the data, the footer, and a trailer: the footer's length and the magic again. */
const MAGIC = 4;
const TRAILER = 8;

async function readFooter(content: Content): Promise<Buffer> {
  if (await content.startsWith('PARE')) throw unreadable('the Parquet footer is encrypted; check a decrypted copy');
  if (!(await content.startsWith('PAR1'))) throw damaged("this is not a Parquet file: it does not start with 'PAR1'");
  const file = await content.ending(LARGEST_FOOTER + MAGIC + TRAILER);
  const trailer = await file.read(Math.max(0, file.size - TRAILER), TRAILER);
  if (trailer.toString('latin1', MAGIC) !== 'PAR1') {
    throw damaged("the Parquet file is cut off, or still being written: it does not end with 'PAR1'");
  }
  const length = trailer.readUInt32LE();
  if (length > LARGEST_FOOTER)
    throw tooLarge('the Parquet footer', LARGEST_FOOTER, 'the file is damaged, or needs fewer row groups');
  if (length > file.size - MAGIC - TRAILER)
    throw damaged('the Parquet file is damaged: its footer is longer than the file');
  return file.read(file.size - TRAILER - length, length);
}

export async function readParquetSchema(content: Content): Promise<Structure> {
  const footer = await readFooter(content);
  try {
    const metadata = parquetMetadata(schemaOnly(footer), { geoparquet: false });
    const root = parquetSchema(metadata);
    const areNamed = metadata.schema.every(({ name }) => typeof name === 'string');
    if (areNamed && root.count === metadata.schema.length) return { columns: columnsOf(root) };
  } catch (cause) {
    if (cause instanceof NoStructure) throw cause;
  }
  throw damaged('the Parquet footer is damaged; write the file again');
}
