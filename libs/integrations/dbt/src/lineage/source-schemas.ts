import { unique } from '#core';
import { captured, everyRun, parseTemplate, Scope, textOf, Uncertain, Unrenderable, type Value } from '#lineage';
import { settingsOf } from './context/objects.js';

const MOST_RUNS = 32;

/** The names that the Jinja in a source's `schema` can give: that of each branch, and each word that it holds. */
export function possibleSchemas(template: string): string[] {
  const names: string[] = [...(template.match(/\w+/g) ?? [])];
  everyRun(MOST_RUNS, (run) => {
    const setting: Value = (args) => new Uncertain(args.map((value) => textOf(run, value)).join(), 'a setting');
    const globals = new Map<string, Value>(
      Object.entries({ target: settingsOf('target'), env_var: setting, var: setting }),
    );
    try {
      names.push(
        captured(
          Scope.over(run, (name) => globals.get(name), true),
          parseTemplate(template),
        ).trim(),
      );
    } catch (error) {
      if (!(error instanceof Unrenderable)) throw error;
    }
  });
  return unique(names);
}
