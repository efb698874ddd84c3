import {
  asText,
  type Callable,
  certain,
  fromJson,
  itemsOf,
  lifted,
  type Run,
  textOf,
  tuple,
  type Value,
} from '#lineage';
import { objectOf } from './objects.js';

/** Characters and classes, of which two may repeat. Such a pattern means the same here as in Python, and cannot run for long. */
function simplePattern(pattern: string, subject: string): RegExp | undefined {
  const rest = pattern.replace(/\\[dswDSW\W]/g, 'x').replace(/\[\^?[^[\]\\]+\]/g, 'x');
  const isSimple = !/[\\(){}[\]]|[*+?]{2}/.test(rest) && rest.split(/[*+?]/).length <= 3 && pattern.length <= 200;
  if (!isSimple || !/^[ -~]{0,200}$/.test(subject)) return undefined;
  try {
    return new RegExp(pattern, 'g');
  } catch {
    return undefined;
  }
}

function regularExpressions(run: Run): Value {
  const using =
    (count: number, apply: (pattern: RegExp, subject: string, replacement: string) => Value): Callable =>
    (args, named) =>
      lifted(run, `re ${run.fresh('').key}`, args, (values) => {
        const [pattern = '', ...rest] = values.map((value) => textOf(run, value));
        const [subject = '', replacement = ''] = rest.toReversed();
        const isPlain = args.length === count && named.size === 0 && !replacement.includes('\\');
        const compiled = isPlain ? simplePattern(pattern, subject) : undefined;
        run.spend(subject.length * 2);
        run.allow(subject.length * replacement.length);
        return compiled ? apply(compiled, subject, replacement) : run.fresh('a regular expression');
      });
  const found = (isFound: boolean): Value => (isFound ? objectOf(run, 'a match', {}) : null);
  return objectOf(run, 'modules.re', {
    sub: using(3, (pattern, subject, replacement) => subject.replace(pattern, () => replacement)),
    search: using(2, (pattern, subject) => found(subject.search(pattern) >= 0)),
    match: using(2, (pattern, subject) => found(subject.search(pattern) === 0)),
  });
}

function zip(run: Run, args: readonly Value[]): Value {
  const lists = args.map((list) => itemsOf(run, list));
  const length = lists.length === 0 ? 0 : Math.min(...lists.map((list) => list.length));
  return Array.from({ length }, (_none, index) => tuple(lists.map((list) => list[index])));
}

function parsedJson(run: Run, text: string): Value {
  run.spend(text.length);
  try {
    return fromJson(JSON.parse(text));
  } catch {
    return run.fresh('fromjson');
  }
}

/** What dbt hands on from Python. `undefined` for any other name. */
export function pythonGlobal(run: Run, name: string): Value {
  switch (name) {
    case 'modules':
      return objectOf(run, name, { re: regularExpressions(run) });
    case 'zip':
    case 'zip_strict':
      return (args) => zip(run, args);
    case 'fromjson':
      return ([text]) => lifted(run, name, [text], ([json]) => parsedJson(run, asText(json)));
    case 'set':
    case 'set_strict':
      // Python's order is arbitrary, so one or none is all that can be gone through in a known order.
      return ([items]) => {
        const unique = [...new Set(itemsOf(run, items).map((item) => certain(run, item)))];
        return unique.length > 1 ? run.fresh(name) : unique;
      };
    default:
      return undefined;
  }
}
