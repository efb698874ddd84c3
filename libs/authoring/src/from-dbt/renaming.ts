import { isValueList, isValueMap, lineFinder, type Value } from '#core';
import { type JinjaCall, jinjaCalls, versionArgument } from '#integrations';
import { type Replacement, replaceSpans } from '../edit/splice.js';
import type { Remark } from './original.js';

/** All products share one dbt project, so whatever comes along gets a name that is the product's own. */
export class Renaming {
  constructor(
    private readonly project: string,
    /** Of models and seeds. */
    private readonly nodes: ReadonlyMap<string, string>,
    private readonly sources: ReadonlyMap<string, string>,
    private readonly remark: Remark,
  ) {}

  /** A file's text with its `ref()` and `source()` calls renamed. */
  inFile(file: string, text: string): string {
    const place = lineFinder(text);
    return this.inText(text, (offset) => `${file}:${place(offset).line}`);
  }

  /** The same for every text in some properties. */
  inValue<T extends Value>(file: string, value: T): T;
  inValue(file: string, value: Value): Value {
    if (typeof value === 'string') return this.inText(value, () => file);
    if (isValueList(value)) return value.map((item) => this.inValue(file, item));
    if (!isValueMap(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.inValue(file, item)]));
  }

  private inText(text: string, where: (offset: number) => string): string {
    if (/^\w+$/.test(this.project)) {
      for (const { name, start } of jinjaCalls(text, [`${this.project}\\.\\w+`])) {
        this.remark(where(start), `${name}() goes by the old project's name; call it without that`);
      }
    }
    const replacements = jinjaCalls(text, ['ref', 'source']).flatMap((call) => {
      const replacement = this.replacementFor(call);
      const written = text.slice(call.start, call.end).replace(/\s+/g, ' ');
      if (typeof replacement !== 'string') return replacement;
      this.remark(where(call.start), `${written} was left as it is: ${replacement}`);
      return [];
    });
    return replaceSpans(text, replacements);
  }

  /** Or the reason why there is none. */
  private replacementFor(call: JinjaCall): Replacement[] | string {
    const { name: called, arguments: all } = call;
    const positional = all.filter(({ keyword }) => keyword === undefined);
    const [first, named] = [positional[0], called === 'ref' ? positional.at(-1) : positional[0]];
    if (first === undefined || named?.literal === undefined) return 'its name is computed; make it give the new name';
    if (first !== named && first.literal !== this.project) return [];
    const version = versionArgument(call);
    const oldName = version ? `${named.literal}_v${version.literal ?? version.code}` : named.literal;
    const name = (called === 'ref' ? this.nodes : this.sources).get(oldName);
    if (name === undefined) return 'nothing of that name came along; point it at what stands for that now';
    const quote = named.code.charAt(0);
    return [{ start: first.start, end: (version ?? named).end, text: quote + name + quote }];
  }
}
