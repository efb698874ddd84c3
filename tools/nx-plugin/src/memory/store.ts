import { readState, saveState } from '../state.js';
import type { Stamp } from './stamps.js';

/** An answer of the file system, or a value derived from other facts. Times are revisions of the store. */
export interface Fact {
  readonly id: string;
  /** When it last became different. */
  changedAt: number;
  /** When it was worked out. It is right for as long as none of its sources has changed since. */
  computedAt: number;
  /** `undefined` for an answer of the file system, which has a stamp instead. */
  sources: Fact[] | undefined;
  stamp: Stamp;
  /** Its text, or where that lies in the loaded file: most are never looked at. */
  content: string | { readonly start: number; readonly end: number };
}

/** The first line of the file. Columns parse several times faster than an object for each fact. */
interface Index {
  readonly format: string;
  readonly basis: string;
  readonly revision: number;
  readonly ids: string[];
  readonly changedAt: number[];
  readonly computedAt: number[];
  readonly sources: (number[] | null)[];
  readonly stamps: Stamp[];
  /** The texts follow the first line, one after the other. */
  readonly lengths: number[];
}

const FILE = 'memory';
const FACTS_SAVED_PER_READ = 100;

function factsOf(index: Index, firstByte: number): Fact[] {
  let end = firstByte;
  const facts = index.ids.map((id, row): Fact => {
    const start = end;
    end += index.lengths[row] as number;
    return {
      id,
      changedAt: index.changedAt[row] as number,
      computedAt: index.computedAt[row] as number,
      sources: undefined,
      stamp: index.stamps[row] as Stamp,
      content: { start, end },
    };
  });
  facts.forEach((fact, row) => {
    fact.sources = index.sources[row]?.map((source) => facts[source] as Fact);
  });
  return facts;
}

/** The facts of earlier runs. Losing them costs time, and nothing else. */
export class Store {
  readonly facts = new Map<string, Fact>();
  /** Stands for what all derived facts depend on. */
  basis = '';
  /** That of this run. The next one is left free, for a file that changes while the run reads it. */
  readonly revision: number = 0;
  /** What the next run would do again if nothing were saved, counted in small files read. */
  unsavedWork = 0;
  private readonly bytes: Buffer = Buffer.alloc(0);

  /** A file of another `format` is passed over. */
  constructor(
    private readonly rootDir: string,
    private readonly format: string,
    { afresh }: { afresh: boolean },
  ) {
    if (afresh) return;
    try {
      this.bytes = readState(rootDir, FILE);
      const firstByte = this.bytes.indexOf('\n') + 1;
      const index: Index = JSON.parse(this.bytes.toString('utf8', 0, firstByte));
      const isWhole = index.lengths.reduce((sum, length) => sum + length, firstByte) === this.bytes.length;
      if (index.format !== format || !isWhole) return;
      for (const fact of factsOf(index, firstByte)) this.facts.set(fact.id, fact);
      this.basis = index.basis;
      this.revision = index.revision + 2;
    } catch {
      // There is none yet, or it is damaged.
    }
  }

  /** The fact of this id; a new one is empty, and has changed just now. */
  factOf(id: string): Fact {
    let fact = this.facts.get(id);
    if (fact === undefined) {
      fact = { id, changedAt: this.revision, computedAt: -1, sources: undefined, stamp: null, content: '' };
      this.facts.set(id, fact);
    }
    return fact;
  }

  textOf({ content }: Pick<Fact, 'content'>): string {
    return typeof content === 'string' ? content : this.bytes.toString('utf8', content.start, content.end);
  }

  /** Saving takes time for every fact. After a small edit in a large repo, it is quicker to do that work again. */
  isWorthSaving(): boolean {
    return this.unsavedWork * FACTS_SAVED_PER_READ > this.facts.size;
  }

  save(): void {
    const facts = [...this.facts.values()];
    const rowOf = new Map(facts.map((fact, row) => [fact, row]));
    const index: Index = {
      format: this.format,
      basis: this.basis,
      revision: this.revision,
      ids: facts.map(({ id }) => id),
      changedAt: facts.map(({ changedAt }) => changedAt),
      computedAt: facts.map(({ computedAt }) => computedAt),
      sources: facts.map(({ sources }) => sources?.map((source) => rowOf.get(source) as number) ?? null),
      stamps: facts.map(({ stamp }) => stamp),
      lengths: facts.map(({ content }) =>
        typeof content === 'string' ? Buffer.byteLength(content) : content.end - content.start,
      ),
    };
    this.unsavedWork = 0;
    saveState(this.rootDir, FILE, `${JSON.stringify(index)}\n${this.joinedTexts(facts)}`);
  }

  /** Unchanged texts lie side by side in the loaded file, and are taken from it in long runs. */
  private joinedTexts(facts: readonly Fact[]): string {
    const parts: (string | { start: number; end: number })[] = [];
    for (const { content } of facts) {
      const last = parts.at(-1);
      if (typeof content === 'string') parts.push(content);
      else if (typeof last === 'object' && last.end === content.start) last.end = content.end;
      else parts.push({ ...content });
    }
    return parts.map((content) => this.textOf({ content })).join('');
  }
}
