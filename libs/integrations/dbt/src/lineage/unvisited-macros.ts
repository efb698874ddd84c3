import { memoizeWeakly, type Repo } from '#core';
import { jinjaTags } from '../jinja/tags.js';
import { BUILT_IN, globalNamed, implementationsOf, type MacroSource, macroIn } from './macros.js';
import type { DbtNode } from './nodes.js';
import { varNamed } from './settings.js';
import { warehouseOf } from './warehouse.js';

const MENTION = /\b(dispatch|var)\s*\(\s*(?:\w+\s*=\s*)?['"]([\w-]+)|(?:\b(\w+)\.)?\b(\w+)(?=\s*\()/g;
export const ON_WAREHOUSE = /target\W{1,6}(get\W{1,3})?type|adapter\.type/;
/** How `dpb import` writes a read that is a `ref()` for one product and a `source()` for the others. */
const BY_PRODUCT = /(ref\([^()]*\)) if model\.original_file_path\.startswith\('([^']*)'\) else (source\([^()]*\))/g;

function mentionsIn(text: string): { at: number; match: RegExpMatchArray }[] {
  return jinjaTags(text).flatMap((tag) =>
    [...tag.text.matchAll(MENTION)].map((match) => ({ at: tag.start + match.index, match })),
  );
}

const mentionsInMacro = memoizeWeakly(({ text }: MacroSource) => mentionsIn(text));

function macrosMeant(
  repo: Repo,
  node: DbtNode,
  [, kind, argument = '', inPackage, name]: RegExpMatchArray,
): readonly MacroSource[] {
  if (kind === 'dispatch') return implementationsOf(repo, argument);
  if (kind === 'var') {
    const [text] = varNamed(repo, `${node.package} ${argument}`);
    return typeof text === 'string' && text.includes('{')
      ? [{ name: `var ${argument}`, package: '', file: '', text }]
      : [];
  }
  const found = inPackage ? macroIn(repo, `${inPackage}.${name}`) : globalNamed(repo, `${node.package}.${name}`);
  return found === null || found === 'package' || found.package === BUILT_IN ? [] : [found];
}

/**
 * The macros that a template mentions, each with the place in the template that leads to it. Rendering
 * finds which of a macro's reads are this node's, so a macro counts only where rendering cannot have gone: behind a
 * test of the warehouse, or anywhere if `hasUnvisitedCode`.
 */
export function unvisitedMacros(
  repo: Repo,
  node: DbtNode,
  text: string,
  hasUnvisitedCode: boolean,
): { text: string; at: number }[] {
  const ofOtherAdapter = new RegExp(`^(?!(${warehouseOf(repo).name}|default)__)[a-z]+__`);
  const reached = new Map<string, { macro: MacroSource; at: number; counts: boolean }>();
  const reach = (match: RegExpMatchArray, at: number, isHidden: boolean): void => {
    for (const macro of macrosMeant(repo, node, match)) {
      const counts =
        isHidden || ON_WAREHOUSE.test(macro.text) || (match[1] === 'dispatch' && ofOtherAdapter.test(macro.name));
      const key = `${macro.package}.${macro.name} ${counts}`;
      if (!reached.has(key)) reached.set(key, { macro, at, counts });
    }
  };
  const isHidden = hasUnvisitedCode || ON_WAREHOUSE.test(text);
  for (const { match, at } of mentionsIn(text)) reach(match, at, isHidden);
  for (const { macro, at, counts } of reached.values()) {
    for (const { match } of mentionsInMacro(macro)) reach(match, at, counts);
  }
  const forNode = (_all: string, ref: string, folder: string, source: string): string =>
    node.file.startsWith(folder) ? ref : source;
  return [...reached.values()].flatMap(({ macro, at, counts }) =>
    counts ? { text: macro.text.replace(BY_PRODUCT, forNode), at } : [],
  );
}
