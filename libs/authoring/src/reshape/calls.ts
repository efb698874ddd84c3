import { isNode, visit } from 'yaml';
import { type JinjaCall, jinjaCalls, versionArgument } from '#integrations';
import { type Replacement, replaceSpans, type Span } from '../edit/splice.js';

/** A text in which dbt evaluates calls: a file, a part of one, or a value in YAML. */
export interface Template {
  text: string;
  readonly isPython?: boolean;
}

/** A `ref()` or `source()` whose arguments are written out. */
export interface Call extends Span {
  readonly function: string;
  readonly names: readonly string[];
  readonly version: string | undefined;
  /** The quotation mark that it uses. The other may enclose the whole call, as in a hook. */
  readonly quote: string;
}

const CHOICE = /^ if model\.original_file_path\.startswith\([^)]*\) else source\([^)]*\)\)/;

export function templatesIn(yaml: unknown): Template[] {
  const templates: Template[] = [];
  if (!isNode(yaml)) return templates;
  visit(yaml, {
    Scalar: (_, scalar) => {
      if (!String(scalar.value).includes('(')) return;
      templates.push({
        get text(): string {
          return String(scalar.value);
        },
        set text(text: string) {
          scalar.value = text;
        },
      });
    },
  });
  return templates;
}

/** A Python model makes the same calls on `dbt`, in the same syntax, so it is read as one Jinja tag. */
export function callsOf({ text, isPython }: Template, functions: readonly string[]): JinjaCall[] {
  if (!isPython)
    return jinjaCalls(text, functions).filter(
      ({ start }) => !/\.$|macro\s+$/.test(text.slice(Math.max(0, start - 12), start)),
    );
  const code = `{{${text.replace(/^\s*#.*/gm, (comment) => ' '.repeat(comment.length)).slice(2)}`;
  return jinjaCalls(code, functions).filter(({ start }) => text.endsWith('dbt.', start));
}

export function literalCalls(template: Template): Call[] {
  const calls: Call[] = [];
  for (const call of callsOf(template, ['ref', 'source'])) {
    const version = versionArgument(call);
    const positional = call.arguments.filter((argument) => argument !== version);
    const names = positional.flatMap(({ literal }) => literal ?? []);
    const number = version?.literal ?? /^[\d.]+$/.exec(version?.code ?? '')?.[0];
    const isComputed = names.length === 0 || names.length < positional.length || (version && number === undefined);
    if (isComputed || call.start < (calls.at(-1)?.end ?? 0)) continue;
    const choice = CHOICE.exec(template.text.slice(call.end, call.end + 500))?.[0];
    const span = choice ? { start: call.start - 1, end: call.end + choice.length } : call;
    calls.push({
      start: span.start,
      end: span.end,
      function: call.name,
      names,
      version: number,
      quote: positional[0]?.code[0] ?? "'",
    });
  }
  return calls;
}

export function callText(name: string, names: readonly string[], quote = "'", version?: string): string {
  const given = names.map((text) => quote + text + quote);
  const number = version && `v=${/^\d+$/.test(version) ? version : quote + version + quote}`;
  return `${name}(${[...given, ...(number ? [number] : [])].join(', ')})`;
}

/** For a macro that is used both by the product in `dir`, which owns the model, and by others. */
export function choiceText(dir: string, own: string, others: string, quote: string): string {
  return `(${own} if model.original_file_path.startswith(${quote}${dir}/${quote}) else ${others})`;
}

/** `change` gives a call's new text, or nothing to leave it. */
export function rewriteCalls(template: Template, change: (call: Call) => string | undefined): void {
  const replacements = literalCalls(template).flatMap((call): Replacement[] => {
    const text = change(call);
    return text === undefined ? [] : [{ start: call.start, end: call.end, text }];
  });
  if (replacements.length > 0) template.text = replaceSpans(template.text, replacements);
}
