import { cpSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { type Job, type Measurement, measure } from './measure.js';
import { type Shape, type SyntheticProduct, usualShape } from './synthetic-products.js';
import { writeSyntheticRepo } from './synthetic-repo.js';

export interface SyntheticRepo {
  readonly dir: string;
  readonly products: readonly SyntheticProduct[];
}

/** One line of the table: how long `work` may take, as a multiple of `against`. */
export interface Row<Work = Job> {
  readonly work: Work;
  readonly against: Job;
  /** `undefined` for a row that only helps to read the others. */
  readonly reach: { readonly atMost: number } | { readonly timesFaster: number } | undefined;
  readonly maxMegabytes?: number;
  readonly rounds?: number;
}

function shown({ seconds, peakMegabytes }: Measurement): string {
  return `${seconds.toFixed(seconds < 1 ? 3 : 2)} s, ${peakMegabytes.toFixed(0)} MB`;
}

function judged(ratio: number, reach: Row['reach']): [result: string, target: string, holds: boolean] {
  if (reach === undefined) return [`${ratio.toFixed(2)}x`, 'none', true];
  if ('atMost' in reach) return [`${ratio.toFixed(2)}x`, `at most ${reach.atMost}x`, ratio <= reach.atMost];
  return [`${(1 / ratio).toFixed(1)}x faster`, `at least ${reach.timesFaster}x faster`, 1 / ratio >= reach.timesFaster];
}

/** What a group of rows is handed. It prints each row as a line of a Markdown table. */
export class Bench {
  missed = 0;
  private readonly repos = new Map<number, SyntheticRepo>();

  constructor(private readonly scratch: string) {}

  /** A new, empty folder that is deleted at the end. */
  folder(name: string): string {
    const dir = path.join(this.scratch, name);
    mkdirSync(dir);
    return dir;
  }

  repoOfShape(name: string, shape: Shape): SyntheticRepo {
    const dir = this.folder(name);
    return { dir, products: writeSyntheticRepo(dir, shape) };
  }

  /** Shared between rows, so leave it as it is. */
  repo(size: number): SyntheticRepo {
    const repo = this.repos.get(size) ?? this.repoOfShape(`repo-${size}`, usualShape(size));
    this.repos.set(size, repo);
    return repo;
  }

  /** A repo of the row's own, to edit. */
  copyOfRepo(size: number, name: string): SyntheticRepo {
    const dir = this.folder(name);
    cpSync(this.repo(size).dir, dir, { recursive: true });
    return { dir, products: this.repo(size).products };
  }

  row(row: Row): [Measurement, Measurement] {
    const [ours, theirs] = measure([row.work, row.against], row.rounds ?? 5) as [Measurement, Measurement];
    this.compare(row, ours, theirs);
    return [ours, theirs];
  }

  /** A row whose work was measured in another way than as a process. */
  compare(
    { work, against, reach, maxMegabytes }: Row<Pick<Job, 'label'>>,
    ours: Measurement,
    theirs: Measurement,
  ): void {
    const [result, target, fastEnough] = judged(ours.seconds / theirs.seconds, reach);
    const memory = maxMegabytes === undefined ? '' : `, under ${maxMegabytes} MB`;
    const holds = fastEnough && ours.peakMegabytes < (maxMegabytes ?? Number.POSITIVE_INFINITY);
    this.print([work.label, shown(ours), against.label, shown(theirs), result, target + memory], holds);
  }

  /** A row whose target is a time, not a ratio. */
  deadline(work: Job, maxSeconds: number): void {
    const [ours] = measure([work], 3) as [Measurement];
    this.within(work.label, ours, maxSeconds);
  }

  within(label: string, ours: Measurement, maxSeconds: number): void {
    this.print([label, shown(ours), '', '', '', `within ${maxSeconds} s`], ours.seconds <= maxSeconds);
  }

  printHead(): void {
    console.log('| Work | Time, peak | Against | Time, peak | Result | Target | Holds |');
    console.log(`|${' --- |'.repeat(7)}`);
  }

  print(cells: readonly string[], holds: boolean): void {
    if (!holds) this.missed += 1;
    console.log(`| ${[...cells, holds ? 'yes' : '**no**'].join(' | ')} |`);
  }
}
