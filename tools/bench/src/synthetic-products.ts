export interface SyntheticTable {
  readonly name: string;
  readonly columns: readonly { name: string; type: string; description: string; rules: readonly string[] }[];
}

export interface SyntheticProduct {
  readonly name: string;
  readonly folder: string;
  readonly dir: string;
  readonly kind: 'source-aligned' | 'aggregate';
  readonly usesDbt: boolean;
  readonly tables: readonly SyntheticTable[];
  /** Folders. A product that reads none has a source. */
  readonly reads: readonly string[];
  readonly readers: string[];
}

const TYPES = ['text', 'bigint', 'numeric(12,2)', 'timestamp', 'boolean'];

function syntheticTable(name: string, columns: number): SyntheticTable {
  const rulesOf = (index: number): string[] => {
    if (index === 0) return ['not_null', 'unique'];
    if (index % 15 === 5) return ['accepted_values'];
    return index % 2 === 0 ? ['not_null'] : [];
  };
  return {
    name,
    columns: Array.from({ length: columns }, (_, index) => ({
      name: `column_${index}`,
      type: TYPES[index % TYPES.length] ?? 'text',
      description: `What column ${index} of ${name} holds, in a sentence`,
      rules: rulesOf(index),
    })),
  };
}

export interface Shape {
  readonly products: number;
  readonly tables: number;
  readonly columns: number;
  /** The earlier products that a product reads, by index. */
  reads(index: number): number[];
}

/** Up to three earlier products, scattered but the same on every run; every fourth product has a source instead. */
function scatteredReads(index: number): number[] {
  const picks = Array.from({ length: index % 4 }, (_, pick) => Math.imul(index * 3 + pick, 0x9e3779b1) >>> 8);
  return [...new Set(picks.map((pick) => pick % index))];
}

export function usualShape(products: number): Shape {
  return { products, tables: 5, columns: 15, reads: scatteredReads };
}

export function syntheticProducts(shape: Shape): SyntheticProduct[] {
  const tables = Array.from({ length: shape.tables }, (_, index) => syntheticTable(`table_${index}`, shape.columns));
  const products: SyntheticProduct[] = [];
  for (let index = 0; index < shape.products; index += 1) {
    const producers = shape.reads(index).flatMap((earlier) => products[earlier] ?? []);
    const name = `p${String(index).padStart(5, '0')}`;
    const folder = `${producers.length === 0 ? 'sa' : 'agg'}_${name}`;
    for (const producer of producers) producer.readers.push(folder);
    products.push({
      name,
      folder,
      dir: `data-products/${folder}`,
      kind: producers.length === 0 ? 'source-aligned' : 'aggregate',
      usesDbt: index % 2 === 1,
      tables,
      reads: producers.map((producer) => producer.folder),
      readers: [],
    });
  }
  return products;
}
