import { ExactNumber, isValueList, isValueMap, quoted, repeats, type Site, type Value } from '#core';
import type { DataFinding } from '../report/report.js';

/**
 * A value of a contract, with its place. Asking for the wrong kind records a finding and gives nothing, so that a
 * loader reads straight on, and only what it asks for is judged. An empty value counts as absent.
 */
export class Node {
  constructor(
    readonly value: Value | undefined,
    private readonly at: Site,
    private readonly findings: DataFinding[],
    private readonly label = 'the contract',
  ) {}

  get isAbsent(): boolean {
    return this.value === undefined || this.value === null;
  }

  get keys(): string[] {
    return isValueMap(this.value) ? Object.keys(this.value) : [];
  }

  finding(kind: DataFinding['kind'], code: DataFinding['code'], message: string): DataFinding {
    const { file, line } = this.at.position();
    return { kind, code, message, file, line };
  }

  reject(message: string): undefined {
    this.findings.push(this.finding('Invalid', 'CONTRACT_INVALID', message));
    return undefined;
  }

  mustBe(what: string): undefined {
    return this.reject(`${this.label} ${this.isAbsent ? 'is missing; it must' : 'must'} be ${what}`);
  }

  get(key: string): Node {
    const value = isValueMap(this.value) && Object.hasOwn(this.value, key) ? this.value[key] : undefined;
    return new Node(value, this.at.child(key), this.findings, quoted(key));
  }

  isMap(): boolean {
    if (isValueMap(this.value)) return true;
    this.mustBe('a map of keys and values');
    return false;
  }

  items(): Node[] {
    if (this.isAbsent) return [];
    if (!isValueList(this.value)) return this.mustBe('a list') ?? [];
    return this.value.map(
      (item, index) => new Node(item, this.at.child(index), this.findings, `an item of ${this.label}`),
    );
  }

  maps(): Node[] {
    return this.items().filter((item) => item.isMap());
  }

  /** For a key that takes one value or a list of them. */
  oneOrMany(): Node[] {
    return this.isAbsent || isValueList(this.value) ? this.items() : [this];
  }

  /** A number counts as the text that was typed: columns are often named after years. */
  text(): string | undefined {
    const { value } = this;
    if (typeof value === 'string' || typeof value === 'number' || value instanceof ExactNumber) return String(value);
    return this.isAbsent ? undefined : this.mustBe('text');
  }

  requiredText(): string | undefined {
    if (this.isAbsent) return this.mustBe('text');
    const text = this.text();
    return text?.trim() === '' ? this.mustBe('text that is not blank') : text;
  }

  boolean(): boolean | undefined {
    if (typeof this.value === 'boolean') return this.value;
    return this.isAbsent ? undefined : this.mustBe('true or false, without quotes');
  }
}

export function rejectRepeats<T extends { node: Node }>(
  items: readonly T[],
  what: string,
  nameOf: (item: T) => string,
): void {
  for (const { again } of repeats(items, nameOf)) {
    again.node.reject(`${what} ${quoted(nameOf(again))} is declared twice; rename or remove one`);
  }
}
