import { chooseFrom, DpbError, quoted, unique } from '#core';
import { asName } from '../names.js';
import { mapOf, textOf, textsOf } from '../reshape/values.js';
import type { Importing } from './importing.js';

export interface ImportOptions {
  /** Each is `NAME=SELECTOR`, or a bare `NAME` for what is left. */
  readonly product?: readonly string[] | undefined;
  /** Each is `NAME=KIND`, or a bare `KIND` for all products. */
  readonly kind?: readonly string[] | undefined;
  readonly owner?: string | undefined;
  readonly technicalOwner?: string | undefined;
  readonly domain?: string | undefined;
  readonly source?: string | undefined;
  readonly schedule?: string | undefined;
}

/** A product that the user asks for. */
export interface ProductRequest {
  readonly name: string;
  /** `undefined` for the product that takes what is left. */
  readonly selector: string | undefined;
  readonly owner: string | undefined;
  readonly kind?: string | undefined;
}

function pairOf(text: string): [string, string | undefined] {
  const at = text.indexOf('=');
  return at < 0 ? [text.trim(), undefined] : [text.slice(0, at).trim(), text.slice(at + 1).trim()];
}

/** The owner of each dbt group that has a model. */
function groupsOf({ original, layout, resolved }: Importing): Map<string, string | undefined> {
  const declared = Object.values(mapOf(original.artifacts?.manifest.groups)).map(mapOf);
  const used = [...layout.nodes.values()]
    .flatMap(resolved.versionsOf)
    .flatMap(({ parsed, isEnabled }) => (isEnabled ? textsOf(parsed?.config.group) : []));
  const ownerOf = (group: string): string | undefined => {
    const owner = mapOf(declared.find(({ name }) => name === group)?.owner);
    return textOf(owner.name) ?? textsOf(owner.email)[0];
  };
  return new Map(
    unique(used)
      .sort()
      .map((group) => [group, ownerOf(group)]),
  );
}

function productsAskedFor(importing: Importing, { product = [], owner }: ImportOptions): ProductRequest[] {
  const groups = groupsOf(importing);
  if (product.length === 0 && groups.size === 0)
    return [{ name: asName(importing.original.name), selector: undefined, owner }];
  if (product.length === 0)
    return [...groups].map(([group, its]) => ({
      name: asName(group),
      selector: `group:${group}`,
      owner: its ?? owner,
    }));
  return product.map(pairOf).map(([name, selector]) => ({
    name,
    selector,
    owner: owner ?? groups.get(selector?.replace(/^group:/, '') ?? ''),
  }));
}

export function requestsOf(importing: Importing, options: ImportOptions): ProductRequest[] {
  const requests = productsAskedFor(importing, options);
  const names = requests.map(({ name }) => name);
  const twice = names.find((name, index) => names.indexOf(name) < index);
  if (twice !== undefined)
    throw new DpbError(`the product ${quoted(twice)} is named twice; name it once, with spaces between its selectors`);
  if (names.includes('')) throw new DpbError('a --product has no name; write NAME=SELECTOR');
  if (requests.filter(({ selector }) => selector === undefined).length > 1) {
    throw new DpbError('only one product can take what is left; write the others as NAME=SELECTOR');
  }
  const kinds = (options.kind ?? []).map(pairOf);
  for (const [name, kind] of kinds) {
    if (kind !== undefined && !names.includes(name))
      throw new DpbError(`--kind names no product ${quoted(name)}; ${chooseFrom(name, names)}`);
  }
  const ofAll = kinds.findLast(([, kind]) => kind === undefined)?.[0];
  return requests.map((request) => ({
    ...request,
    kind: kinds.findLast(([name]) => name === request.name)?.[1] ?? ofAll,
  }));
}
