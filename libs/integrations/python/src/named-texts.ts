import { type PythonValue, pythonName } from '#core';

/** Long texts that a file uses in several places, and defines once. */
export class NamedTexts {
  readonly #names = new Map<string, string>();

  constant(wanted: string, text: string): PythonValue {
    const taken = [...this.#names.values()].includes(wanted);
    const name = this.#names.get(text) ?? (taken ? `${wanted}_${this.#names.size + 1}` : wanted);
    this.#names.set(text, name);
    return pythonName(name);
  }

  all(): { name: PythonValue; text: string }[] {
    return [...this.#names].map(([text, name]) => ({ name: pythonName(name), text }));
  }
}
