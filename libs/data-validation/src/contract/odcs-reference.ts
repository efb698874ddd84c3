export interface Referable<T> {
  readonly id: string | undefined;
  readonly name: string;
  readonly children: readonly T[];
}

export interface Resolved<T> {
  readonly object: T;
  readonly property: T;
}

/** `users.address.street`. A name may itself hold dots, so the text is matched against the names, and not split. */
function byShorthand<T extends Referable<T>>(candidates: readonly T[], text: string): T[] {
  return candidates.flatMap((candidate) => {
    if (text === candidate.name) return [candidate];
    if (!text.startsWith(`${candidate.name}.`)) return [];
    return byShorthand(candidate.children, text.slice(candidate.name.length + 1));
  });
}

function byIdOrName<T extends Referable<T>>(candidates: readonly T[], step: string | undefined): T[] {
  if (step === undefined) return [];
  const byId = candidates.filter(({ id }) => id === step);
  return byId.length > 0 ? byId : candidates.filter(({ name }) => name === step);
}

/** `schema/<id>/properties/<id>`, to any depth. */
function byPath<T extends Referable<T>>(objects: readonly T[], text: string): Resolved<T>[] {
  const [first, ...rest] = text.replace(/^\/?schema\//, '').split(/(?:\/items)?\/properties\//);
  if (rest.length === 0) return [];
  return byIdOrName(objects, first).flatMap((object) => {
    let found = [object];
    for (const step of rest) found = found.flatMap(({ children }) => byIdOrName(children, step));
    return found.map((property) => ({ object, property }));
  });
}

/** Every property of this contract that a reference fits. A sound one fits exactly one. */
export function resolveReference<T extends Referable<T>>(objects: readonly T[], reference: string): Resolved<T>[] {
  const text = reference.replace(/^#/, '');
  if (/^\/?schema\//.test(text)) return byPath(objects, text);
  return objects.flatMap((object) =>
    text.startsWith(`${object.name}.`)
      ? byShorthand(object.children, text.slice(object.name.length + 1)).map((property) => ({ object, property }))
      : [],
  );
}

/** A `#` alone does not make a reference external: it also occurs in names, as in `orders.item #`. */
export function isExternal(reference: string): boolean {
  const hash = reference.indexOf('#');
  if (hash < 1) return false;
  return /\.(ya?ml|json)$|:\/\//i.test(reference.slice(0, hash)) || /^#(\/|schema\/)/.test(reference.slice(hash));
}
