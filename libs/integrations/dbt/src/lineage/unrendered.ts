import type { Repo } from '#core';
import { tableNames } from '#lineage';
import { jinjaTags } from '../jinja/tags.js';
import { literalCalls } from '../manifest/calls.js';
import { isObject, relatedTable } from '../manifest/parse.js';
import type { Collector } from './collector.js';
import type { DbtNode } from './nodes.js';
import { ON_WAREHOUSE, unvisitedMacros } from './unvisited-macros.js';
import { warehouseOf } from './warehouse.js';

const CALL = /\b(?:ref|source)\([^()]*\)/g;

/** A template's SQL, at the same offsets. */
function withoutJinja(text: string): string {
  let [sql, done] = ['', 0];
  for (const { start, text: tag } of jinjaTags(text)) {
    sql += text.slice(done, start) + (tag.startsWith('{{') ? 'x' : '').padEnd(tag.length);
    done = start + tag.length;
  }
  return (sql + text.slice(done)).replace(/\{#(?:.*?#\}|.*)/gs, (comment) => ' '.repeat(comment.length));
}

/** Notes the tables that a text names: at their own offsets, or all at `site`. */
function scanTables(repo: Repo, text: string, collector: Collector, site?: number): void {
  const { dialect } = warehouseOf(repo);
  for (const { name, offset } of dialect ? tableNames(withoutJinja(text), dialect) : []) {
    if (name.length > 1) collector.typed(name.at(-2) ?? '', name.at(-1) ?? '', site ?? offset);
  }
}

/** Gives the texts of the macros that it searched. */
function scanCalls(repo: Repo, node: DbtNode, text: string, collector: Collector, site?: number): string[] {
  for (const call of literalCalls(text)) collector.call(call, site ?? call.at);
  const macros = unvisitedMacros(repo, node, text, collector.hasUnvisitedCode || node.generic !== undefined);
  for (const macro of macros) {
    for (const call of literalCalls(macro.text)) collector.call(call, site ?? macro.at);
    scanTables(repo, macro.text, collector, site ?? macro.at);
  }
  return macros.map((macro) => macro.text);
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return Array.isArray(value) || isObject(value) ? Object.values(value).flatMap(textsIn) : [];
}

/** A generic test is not rendered. Its arguments and its macros are searched instead, and it gives their texts. */
export function scanGenericTest(
  repo: Repo,
  node: DbtNode,
  { kwargs, macros }: NonNullable<DbtNode['generic']>,
  collector: Collector,
): string[] {
  collector.isEnabled = node.enabled !== false;
  const given: unknown = JSON.parse(kwargs);
  const values = [node.config.where ?? '', ...textsIn(given), `from ${relatedTable(given) ?? ''}`];
  const names = macros.map((id) => id.replace(/^macro\./, ''));
  const calls = [...names.map((name) => `${name}()`), ...values.flatMap((value) => value.match(CALL) ?? [])];
  const ofMacros = scanCalls(repo, node, `{{ ${calls.join(', ')} }}`, collector, 0);
  for (const text of values) scanTables(repo, text, collector, 0);
  return [...values, ...ofMacros];
}

/** Adds the reads that are written out in a node's text, for the parts of it that no run went through. */
export function scanUnrendered(repo: Repo, node: DbtNode, text: string, collector: Collector): void {
  const isPython = node.file.endsWith('.py');
  const template = isPython ? text.replace(/[{}]/g, ' ').replace(/\bdbt\.((?:ref|source)\([^()]*\))/g, '{{$1}}') : text;
  scanCalls(repo, node, template, collector);
  for (const hook of [...(node.config['pre-hook'] ?? []), ...(node.config['post-hook'] ?? [])]) {
    scanCalls(repo, node, hook, collector, 0);
  }
  if (!node.generic && !isPython && (collector.hasUnvisitedCode || ON_WAREHOUSE.test(text)))
    scanTables(repo, text, collector);
}
