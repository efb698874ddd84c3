import { MEBIBYTE, tooLarge } from '../report/diagnostic.js';

const LARGEST_SCHEMA = 4 * MEBIBYTE;
const DEEPEST = 32;
const FIELD = { schema: 2, rowGroups: 4 };
/** The types of Thrift's compact protocol that Parquet uses. */
const TYPE = { true: 1, false: 2, byte: 3, i16: 4, i32: 5, i64: 6, double: 7, binary: 8, list: 9, struct: 12 };
const OPENS_SCHEMA = Buffer.from([(FIELD.schema << 4) | TYPE.list]);
const NO_ROW_GROUPS = Buffer.from([((FIELD.rowGroups - FIELD.schema) << 4) | TYPE.list, TYPE.struct, 0]);

/** Steps over Thrift values without building them. It throws where the bytes are not well-formed. */
class Walker {
  offset = 0;

  constructor(private readonly bytes: Buffer) {}

  private byte(): number {
    return this.bytes.readUInt8(this.offset++);
  }

  private varint(): number {
    let value = 0;
    for (let shift = 0; shift < 70; shift += 7) {
      const byte = this.byte();
      value += (byte & 0x7f) * 2 ** shift;
      if (byte < 0x80) return value;
    }
    throw new Error('a number has no end');
  }

  struct(depth: number, onField?: (id: number, start: number) => void): void {
    let id = 0;
    for (let header = this.byte(); header !== 0; header = this.byte()) {
      id = header >> 4 === 0 ? this.varint() / 2 : id + (header >> 4);
      const start = this.offset;
      // A boolean field holds its value in its type.
      if ((header & 0x0f) > TYPE.false) this.value(header & 0x0f, depth);
      onField?.(id, start);
    }
  }

  private value(type: number, depth: number): void {
    if (depth > DEEPEST) throw new Error('nested too deeply');
    if (type === TYPE.struct) this.struct(depth + 1);
    else if (type === TYPE.list) {
      const header = this.byte();
      const count = header >> 4 === 0x0f ? this.varint() : header >> 4;
      if (count > this.bytes.length - this.offset) throw new Error('a list is longer than the footer');
      for (let index = 0; index < count; index++) this.value(header & 0x0f, depth + 1);
    } else if (type === TYPE.binary) {
      const length = this.varint();
      this.offset += length;
    } else if (type === TYPE.double) this.offset += 8;
    else if (type >= TYPE.i16 && type <= TYPE.i64) this.varint();
    else if (type >= TYPE.true && type <= TYPE.byte) this.byte();
    else throw new Error(`unknown value type ${type}`);
  }
}

/**
 * The end of a Parquet file that has this footer's schema and no row groups. hyparquet builds every row group and
 * statistic of a footer, at thirty times its size in memory, and it trusts the lengths that a damaged one states.
 */
export function schemaOnly(footer: Buffer): Buffer {
  const walker = new Walker(footer);
  const fields = new Map<number, Buffer>();
  walker.struct(0, (id, start) => {
    if (id === FIELD.schema || id === FIELD.rowGroups) fields.set(id, footer.subarray(start, walker.offset));
  });
  const schema = fields.get(FIELD.schema);
  if (!schema || !fields.has(FIELD.rowGroups)) throw new Error('its schema or its row groups are missing');
  if (schema.length > LARGEST_SCHEMA)
    throw tooLarge("the footer's schema", LARGEST_SCHEMA, 'split the columns over files');
  const reduced = Buffer.concat([OPENS_SCHEMA, schema, NO_ROW_GROUPS]);
  // Walked again, because the field may not have been the list that it is now taken for.
  new Walker(reduced).struct(0);
  const length = Buffer.alloc(4);
  length.writeUInt32LE(reduced.length);
  return Buffer.concat([reduced, length, Buffer.from('PAR1')]);
}
