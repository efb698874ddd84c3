import type { Problem, Site } from '../../syntax/problems/problem.js';
import { isValueMap, type ValueMap } from '../../syntax/yaml/value.js';
import type { CheckedFile } from '../schema/check-shape.js';
import type { Conventions, TemplateName } from '../settings.js';
import { override } from './cascade.js';
import { durationOf, validItems } from './items.js';
import { templateProblems } from './templates.js';

/** Maps merge key by key, so only a new kind must give its prefix. */
export function withDefaultPrefixes(file: ValueMap, defaults: Conventions): ValueMap {
  const { conventions } = file;
  if (!isValueMap(conventions) || !isValueMap(conventions.kinds)) return file;
  const kinds = { ...conventions.kinds };
  for (const [name, prefix] of defaults.kinds) {
    const kind = kinds[name];
    if (isValueMap(kind)) kinds[name] = { ...kind, prefix: kind.prefix ?? prefix.value };
  }
  return { ...file, conventions: { ...conventions, kinds } };
}

export function conventionsOf(
  defaults: Conventions,
  written: CheckedFile<'root'>['data']['conventions'],
  at: Site,
  problems: Problem[],
): Conventions {
  const kinds = new Map(defaults.kinds);
  for (const [name, kind] of Object.entries(written?.kinds ?? {})) {
    const where = at.child('kinds').child(name);
    if (kind === null) kinds.delete(name);
    else kinds.set(name, { value: kind.prefix, level: 'root', at: where, known: true });
  }
  const names = { ...defaults.names };
  for (const name of Object.keys(names) as TemplateName[]) {
    names[name] = override(names[name], written?.names?.[name], 'root', at.child('names').child(name));
    problems.push(...templateProblems(name, names[name].value, names[name].at));
  }
  const notice = durationOf(written?.deprecation_notice, at, 'deprecation_notice', problems);
  return {
    kinds,
    names,
    deprecationNotice: override(defaults.deprecationNotice, notice, 'root', at.child('deprecation_notice')),
    domains: override(defaults.domains, validItems(written?.domains), 'root', at.child('domains')),
  };
}
