import { type FileTree, messageOf } from '#core';
import { digest, digestOfJson } from '../digest.js';
import type { Stamp, Stamps } from './stamps.js';

/** A method of `FileTree`; a number stands for `read` with that limit. */
type Question = 'list' | 'resolve' | 'read' | number;
type Answer = ReturnType<FileTree[keyof FileTree]>;
type Recorder = (observation: Observation) => void;

/** One question to the file system, with a digest of its answer. A tuple, since a large repo stores many. */
export type Observation = [question: Question, path: string, answer: string, stamp: Stamp];

export function questionOf([question, path]: Observation): string {
  return `${question} ${path}`;
}

/** Records what is read from a tree, and tells later whether the same would be read again. */
export class Observer {
  /** Whether an observation got a new stamp, which is worth storing. */
  restamped = false;
  private readonly repeated = new Map<string, Observation>();
  // The tree hands out the same array each time that a folder is listed.
  private readonly listings = new Map<Answer, Observation>();

  constructor(
    private readonly files: FileTree,
    private readonly stamps: Stamps,
  ) {}

  tree(record: Recorder): FileTree {
    return {
      list: (folder) => this.observe('list', folder, record) as ReturnType<FileTree['list']>,
      read: (file, maxBytes) => this.observe(maxBytes ?? 'read', file, record) as ReturnType<FileTree['read']>,
      resolve: (target) => this.observe('resolve', target, record) as ReturnType<FileTree['resolve']>,
    };
  }

  holds(observation: Observation): boolean {
    const [question, path, answer, stamp] = observation;
    if (stamp !== null && stamp === this.stampOf(question, path)) return true;
    const [, , answerNow, stampNow = null] = this.repeat(observation) ?? [];
    if (answerNow !== answer) return false;
    this.restamped ||= stampNow !== null;
    observation[3] = stampNow;
    return true;
  }

  private repeat(observation: Observation): Observation | undefined {
    const key = questionOf(observation);
    try {
      if (!this.repeated.has(key)) this.observe(observation[0], observation[1], (now) => this.repeated.set(key, now));
    } catch {
      // The failure was recorded as the answer.
    }
    return this.repeated.get(key);
  }

  private stampOf(question: Question, path: string): Stamp {
    return question === 'resolve' ? this.stamps.ofRoute(path) : this.stamps.ofContent(path);
  }

  private ask(question: Question, path: string): Answer {
    if (question === 'list' || question === 'resolve') return this.files[question](path);
    return this.files.read(path, question === 'read' ? undefined : question);
  }

  private observe(question: Question, path: string, record: Recorder): Answer {
    const stamp = this.stampOf(question, path);
    let answer: Answer;
    try {
      answer = this.ask(question, path);
    } catch (cause) {
      record([question, path, digest(messageOf(cause)), null]);
      throw cause;
    }
    if (Array.isArray(answer)) record(this.listing(path, answer, stamp));
    else record([question, path, Buffer.isBuffer(answer) ? digest(answer) : digestOfJson([answer]), stamp]);
    return answer;
  }

  private listing(folder: string, entries: Answer, stamp: Stamp): Observation {
    const observation: Observation = this.listings.get(entries) ?? [
      'list',
      folder,
      digestOfJson(entries),
      this.stamps.holdsLinks(folder) ? null : stamp,
    ];
    this.listings.set(entries, observation);
    return observation;
  }
}
