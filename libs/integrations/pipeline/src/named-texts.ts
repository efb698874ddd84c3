import { type PythonValue, pythonName } from '#core';
import type { Constant } from './python.js';

/** Long texts that a file uses in several places, and defines once. */
export class NamedTexts {
  readonly #names = new Map<string, string>();

  constant(wanted: string, text: string): PythonValue {
    const taken = [...this.#names.values()].includes(wanted);
    const name = this.#names.get(text) ?? (taken ? `${wanted}_${this.#names.size + 1}` : wanted);
    this.#names.set(text, name);
    return pythonName(name);
  }

  all(): Constant[] {
    return [...this.#names].map(([value, name]) => ({ name, value }));
  }
}
