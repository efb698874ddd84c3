import { type FileTree, messageOf } from '#core';
import { digest } from '../digest.js';

/** A method of `FileTree`; for `read` with a limit, that number. */
export type Method = 'list' | 'resolve' | 'read' | `${number}`;
export type Answer = ReturnType<FileTree[keyof FileTree]>;

/** A call of a `FileTree` as text, which is the id of its fact. */
export function questionFor(method: Method, path: string): string {
  return `${method} ${path}`;
}

export function pathOf(question: string): string {
  return question.slice(question.indexOf(' ') + 1);
}

export function methodOf(question: string): Method {
  return question.slice(0, question.indexOf(' ')) as Method;
}

/** `text` is equal for equal replies. */
export type Reply = { readonly text: string } & ({ readonly answer: Answer } | { readonly failure: unknown });

function answerTo(files: FileTree, method: Method, path: string): Answer {
  if (method === 'list' || method === 'resolve') return files[method](path);
  return files.read(path, method === 'read' ? undefined : Number(method));
}

export function ask(files: FileTree, question: string): Reply {
  try {
    const answer = answerTo(files, methodOf(question), pathOf(question));
    return { answer, text: Buffer.isBuffer(answer) ? digest(answer) : JSON.stringify(answer ?? null) };
  } catch (failure) {
    return { failure, text: digest(messageOf(failure)) };
  }
}
