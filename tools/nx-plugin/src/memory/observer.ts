import { type Entry, type FileTree, messageOf } from '#core';
import { digest } from '../digest.js';
import type { Stamp, Stamps } from './stamps.js';
import type { Fact, Store } from './store.js';

/** A method of `FileTree`; for `read` with a limit, that number. */
type Question = 'list' | 'resolve' | 'read' | `${number}`;
type Answer = ReturnType<FileTree[keyof FileTree]>;

const SMALL_FILE_BYTES = 4096;

export function pathOf({ id }: Fact): string {
  return id.slice(id.indexOf(' ') + 1);
}

function questionOf({ id }: Fact): Question {
  return id.slice(0, id.indexOf(' ')) as Question;
}

/** Records what is read from a tree as facts, and brings those of earlier runs up to date. */
export class Observer {
  private readonly checked = new Set<Fact>();
  private readonly listings = new Map<Fact, Answer>();

  constructor(
    private readonly files: FileTree,
    private readonly stamps: Stamps,
    private readonly store: Store,
  ) {}

  tree(record: (fact: Fact) => void): FileTree {
    const answer = (question: Question, path: string): Answer => {
      const fact = this.store.factOf(`${question} ${path}`);
      record(fact);
      return question === 'list' ? this.listing(fact) : this.observe(fact);
    };
    return {
      list: (folder) => answer('list', folder) as ReturnType<FileTree['list']>,
      read: (file, maxBytes) => answer(maxBytes === undefined ? 'read' : `${maxBytes}`, file) as Buffer | undefined,
      resolve: (target) => answer('resolve', target) as ReturnType<FileTree['resolve']>,
    };
  }

  /** Afterwards, its `changedAt` tells whether the answer is still the same. */
  refresh(fact: Fact): void {
    if (this.checked.has(fact) || this.isProvedByStamp(fact)) return;
    try {
      this.observe(fact);
    } catch {
      // The failure was noted as the answer.
    }
  }

  private stampOf(fact: Fact): Stamp {
    const path = pathOf(fact);
    return fact.id.startsWith('resolve') ? this.stamps.ofRoute(path) : this.stamps.ofContent(path);
  }

  private isProvedByStamp(fact: Fact): boolean {
    if (fact.stamp === null || fact.stamp !== this.stampOf(fact)) return false;
    this.checked.add(fact);
    return true;
  }

  /** Listings are kept whole, since a stamp is several times cheaper than opening the folder. */
  private listing(fact: Fact): Answer {
    if (!this.listings.has(fact)) {
      const kept = (): Entry[] | undefined => JSON.parse(this.store.textOf(fact)) ?? undefined;
      this.listings.set(fact, this.isProvedByStamp(fact) ? kept() : this.observe(fact));
    }
    return this.listings.get(fact);
  }

  private ask(question: Question, path: string): Answer {
    if (question === 'list' || question === 'resolve') return this.files[question](path);
    return this.files.read(path, question === 'read' ? undefined : Number(question));
  }

  private observe(fact: Fact): Answer {
    const [question, path] = [questionOf(fact), pathOf(fact)];
    const stamp = this.stampOf(fact);
    let answer: Answer;
    try {
      answer = this.ask(question, path);
    } catch (cause) {
      this.note(fact, digest(messageOf(cause)), null);
      throw cause;
    }
    const text = Buffer.isBuffer(answer) ? digest(answer) : JSON.stringify(answer ?? null);
    const work = 1 + (Buffer.isBuffer(answer) ? answer.length / SMALL_FILE_BYTES : 0);
    this.note(fact, text, Array.isArray(answer) && this.stamps.holdsLinks(path) ? null : stamp, work);
    return answer;
  }

  private note(fact: Fact, text: string, stamp: Stamp, work = 1): void {
    const { store } = this;
    const differs = text !== store.textOf(fact);
    if (differs) {
      // Two answers in one run: whatever this run derived may rest on either, so it must count as older than both.
      fact.changedAt = store.revision + Number(this.checked.has(fact));
      fact.content = text;
    }
    if (differs || stamp !== fact.stamp) store.unsavedWork += work;
    fact.stamp = stamp;
    this.checked.add(fact);
  }
}
