import type { CatalogRelation } from '#catalog';
import { groupBy } from '#core';
import { type ColumnId, columnName, type Edge } from '#lineage';

export interface Step extends Edge {
  /** Whether it reads through a port, where a mask may apply. */
  readonly viaPort: boolean;
}

/** The relations, each under one name. Steps are found on demand: indexing every column would delay the page. */
export class Lineage {
  private readonly byName: ReadonlyMap<string, CatalogRelation>;
  private readonly readers: ReadonlyMap<string, { readonly reader: CatalogRelation }[]>;
  private readonly byProduct: ReadonlyMap<string | undefined, CatalogRelation[]>;

  constructor(readonly relations: readonly CatalogRelation[]) {
    this.byName = new Map(
      relations.flatMap((one) => [[one.published_as ?? one.name, one] as const, [one.name, one] as const]),
    );
    this.byProduct = groupBy(relations, ({ product }) => product);
    const reads = relations.flatMap((reader) => this.readsOf(reader).map((name) => ({ name, reader })));
    this.readers = groupBy(reads, ({ name }) => name);
  }

  /** `undefined` for a table that is read, but described nowhere. */
  relation(name: string): CatalogRelation | undefined {
    return this.byName.get(name);
  }

  nameOf(name: string): string {
    return this.byName.get(name)?.name ?? name;
  }

  /** A warehouse may fold the case in which a contract writes a column. */
  columnId(name: string, written: string): ColumnId {
    const names = this.relation(name)?.columns.map((column) => column.name) ?? [];
    const isFolded = !names.includes(written) && names.includes(written.toLowerCase());
    return { relation: this.nameOf(name), column: isFolded ? written.toLowerCase() : written };
  }

  relationsOf(product: string): readonly CatalogRelation[] {
    return this.byProduct.get(product) ?? [];
  }

  readsOf({ reads }: CatalogRelation): string[] {
    return [...new Set(reads.map((name) => this.nameOf(name)))];
  }

  /** What a column is made from. */
  stepsInto(to: ColumnId): Step[] {
    const relation = this.relation(to.relation);
    if (relation === undefined) return [];
    const { columns, resolved, reads } = relation;
    const column = columns.find(({ name }) => name === to.column) ?? columns.find(({ name }) => name === '*');
    const isUnknown = column ? column.unknown : !resolved;
    return [
      ...(column?.from ?? []).map(({ flow, ...from }) => this.step(from, to, flow)),
      ...(isUnknown ? reads : []).map((read) => this.step({ relation: read, column: '*' }, to, 'unknown')),
    ];
  }

  /** What is made from a column, which rows it chooses, and what unknown code may read it. */
  stepsFrom(from: ColumnId): Step[] {
    const isMeant = ({ relation, column }: ColumnId): boolean =>
      this.nameOf(relation) === from.relation && (column === from.column || column === '*' || from.column === '*');
    return (this.readers.get(from.relation) ?? []).flatMap(({ reader }) => {
      const to = (column: string): ColumnId => ({ relation: reader.name, column });
      const start = (relation: string): ColumnId => ({ relation, column: from.column });
      const unknownReads = reader.resolved ? [] : reader.reads.filter((name) => this.nameOf(name) === from.relation);
      return [
        ...reader.columns.flatMap((column) =>
          column.from.filter(isMeant).map(({ relation, flow }) => this.step(start(relation), to(column.name), flow)),
        ),
        ...reader.filters.filter(isMeant).map(({ relation }) => this.step(start(relation), to('*'), 'filter')),
        ...unknownReads.map((relation) => this.step(start(relation), to('*'), 'unknown')),
      ];
    });
  }

  /** Both ways from a column, nearest first. Nothing is known beyond a filter or unknown code, so the path ends there. */
  pathOf(start: ColumnId): { upstream: Step[]; downstream: Step[] } {
    const walk = (next: (column: ColumnId) => Step[], far: 'from' | 'to'): Step[] => {
      const reached = new Map([[columnName(start), start]]);
      const steps: Step[] = [];
      for (const column of reached.values()) {
        for (const step of next(column)) {
          steps.push(step);
          if (step.flow !== 'filter' && step.flow !== 'unknown') reached.set(columnName(step[far]), step[far]);
        }
      }
      return steps;
    };
    return {
      upstream: walk((column) => this.stepsInto(column), 'from'),
      downstream: walk((column) => this.stepsFrom(column), 'to'),
    };
  }

  private step({ relation: read, column }: ColumnId, to: ColumnId, flow: Step['flow']): Step {
    const relation = this.nameOf(read);
    return { from: { relation, column }, to, flow, viaPort: relation !== read };
  }
}
