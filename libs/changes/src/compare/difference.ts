import { type Position, type Product, quoted, type Site } from '#core';
import type { Place } from '../model.js';

export interface Versions<T> {
  readonly before: T;
  readonly after: T;
}

/** What a rule finds. The rule adds its id and class, and the reach follows from the place. */
export interface Difference {
  readonly place: Place;
  /** Tells apart the differences of one rule in one place, such as by a role. */
  readonly detail?: readonly string[];
  /** In the working tree. A removal points at what survives around it. */
  readonly at: Site | Position;
  readonly message: string;
  readonly note?: string | undefined;
  /** Set where it concerns only some of the port's readers. */
  readonly roles?: readonly string[];
}

function namesOf({ product, port, table, column }: Place): string[] {
  return [port ?? product, table, column].filter((name) => name !== undefined);
}

/** Such as `sa_orders.orders.amount`. */
export function pathOf(place: Place): string {
  return namesOf(place).join('.');
}

/** Such as `the column 'sa_orders.orders.amount'`. */
export function phraseFor(place: Place): string {
  const level = (['column', 'table', 'port'] as const).find((key) => place[key] !== undefined) ?? 'product';
  return `the ${level} ${quoted(pathOf(place))}`;
}

/** A product and its main port have one name, so the ids of a rule that concerns both need this detail. */
export function levelOf({ port }: Place): string[] {
  return port === undefined ? ['product'] : [];
}

/** Text that was only wrapped anew is the same text. */
export function reflowed(text: string | undefined): string {
  return text?.replace(/\s+/g, ' ').trim() ?? '';
}

function encoded(name: string): string {
  return name.replace(/[^\p{L}\p{N}_-]/gu, (character) => Buffer.from(character).toString('hex').replace(/../g, '%$&'));
}

/** One word, in which no name can pass for a separator. */
export function idOf(rule: string, { place, detail = [] }: Difference): string {
  const parts = [rule, namesOf(place).map(encoded).join('.'), detail.map(encoded).join('+')];
  return parts.filter((part) => part !== '').join(':');
}

/** Whether an id names this product, one of its ports, or something in one. */
export function isIdWithin(id: string, { folder, outputs }: Product): boolean {
  const [, outermost] = id.split(/[:.]/);
  return [folder, ...outputs.map(byName)].some((name) => encoded(name) === outermost);
}

export interface Pairing<T> {
  readonly removed: readonly T[];
  readonly added: readonly T[];
  readonly kept: readonly Versions<T>[];
}

export function pair<T>(before: readonly T[], after: readonly T[], keyOf: (item: T) => string): Pairing<T> {
  const oldKeys = new Set(before.map(keyOf));
  const now = new Map(after.map((item) => [keyOf(item), item]));
  return {
    removed: before.filter((item) => !now.has(keyOf(item))),
    added: after.filter((item) => !oldKeys.has(keyOf(item))),
    kept: before.flatMap((item) => {
      const match = now.get(keyOf(item));
      return match === undefined ? [] : [{ before: item, after: match }];
    }),
  };
}

export function byName({ name }: { readonly name: string }): string {
  return name;
}
