import type { Entry, FileTree } from '#core';
import type { Evidence } from './grounds.js';
import { type Answer, ask, type Method, methodOf, pathOf, questionFor, type Reply } from './questions.js';
import type { Stamp, Stamps } from './stamps.js';
import type { Fact, Store } from './store.js';

const SMALL_FILE_BYTES = 4096;

function answerOf(reply: Reply): Answer {
  if ('failure' in reply) throw reply.failure;
  return reply.answer;
}

/** Records what is read from a tree as facts, and brings those of earlier runs up to date. */
export class Observer {
  private readonly checked = new Set<Fact>();
  private readonly listings = new Map<Fact, Answer>();

  constructor(
    private readonly files: FileTree,
    public stamps: Stamps,
    private readonly store: Store,
  ) {}

  tree(record: (fact: Fact) => void): FileTree {
    const answer = (method: Method, path: string): Answer => {
      const fact = this.store.factOf(questionFor(method, path));
      record(fact);
      return method === 'list' ? this.listing(fact) : answerOf(this.observe(fact));
    };
    return {
      list: (folder) => answer('list', folder) as ReturnType<FileTree['list']>,
      read: (file, maxBytes) => answer(maxBytes === undefined ? 'read' : `${maxBytes}`, file) as Buffer | undefined,
      resolve: (target) => answer('resolve', target) as ReturnType<FileTree['resolve']>,
    };
  }

  /** Afterwards, its `changedAt` tells whether the answer is still the same. */
  refresh(fact: Fact): void {
    if (!this.checked.has(fact) && !this.isProvedByStamp(fact)) this.observe(fact);
  }

  /** Of all that was read or found unchanged so far. There is none if a question got two different answers. */
  evidence(): Evidence | undefined {
    const unproved = [...this.checked].filter(({ stamp }) => stamp === null);
    if (unproved.some(({ changedAt }) => changedAt > this.store.revision)) return undefined;
    return {
      paths: [...this.stamps.sights.keys()],
      statuses: Float64Array.from(this.stamps.sights.values(), ({ status }) => status),
      replies: unproved.map((fact) => ({ question: fact.id, text: this.store.textOf(fact) })),
    };
  }

  private stampOf({ id }: Fact): Stamp {
    return methodOf(id) === 'resolve' ? this.stamps.ofRoute(pathOf(id)) : this.stamps.ofContent(pathOf(id));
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
      this.listings.set(fact, this.isProvedByStamp(fact) ? kept() : answerOf(this.observe(fact)));
    }
    return this.listings.get(fact);
  }

  private observe(fact: Fact): Reply {
    const stamp = this.stampOf(fact);
    const reply = ask(this.files, fact.id);
    if ('failure' in reply) {
      this.note(fact, reply.text, null, 1);
    } else {
      const { answer, text } = reply;
      const listsLinks = Array.isArray(answer) && this.stamps.holdsLinks(pathOf(fact.id));
      const work = 1 + (Buffer.isBuffer(answer) ? answer.length / SMALL_FILE_BYTES : 0);
      this.note(fact, text, listsLinks ? null : stamp, work);
    }
    return reply;
  }

  private note(fact: Fact, text: string, stamp: Stamp, work: number): void {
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
