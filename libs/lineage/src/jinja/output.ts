import type { Run } from './run.js';
import { textOf } from './text.js';
import type { Value } from './values.js';

/** Rendered text that knows where in the template each part of it comes from. */
export class Output {
  text = '';
  lastPrinted: Value;
  readonly #parts: { readonly start: number; readonly at: number; readonly isLiteral: boolean }[] = [];

  write(run: Run, text: string, at: number, isLiteral: boolean): void {
    if (text === '') return;
    run.allow(text.length, this.text.length);
    this.#parts.push({ start: this.text.length, at, isLiteral });
    this.text += text;
  }

  print(run: Run, value: Value, at: number): void {
    this.lastPrinted = value;
    this.write(run, textOf(run, value), at, false);
  }

  /** For what a tag printed, the offset of that tag. */
  sourceOf(offset: number): number {
    let low = 0;
    let high = this.#parts.length - 1;
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if ((this.#parts[middle]?.start ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    const part = this.#parts[low];
    return part === undefined ? 0 : part.at + (part.isLiteral ? offset - part.start : 0);
  }
}
