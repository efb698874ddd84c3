import type { Repo } from '#core';
import { tableNames } from '#lineage';
import { jinjaTags } from '../jinja/tags.js';
import { literalCalls } from '../manifest/calls.js';
import { isObject } from '../manifest/parse.js';
import type { Findings } from './findings.js';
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
function scanTables(repo: Repo, text: string, findings: Findings, site?: number): void {
  const { dialect } = warehouseOf(repo);
  for (const { name, offset } of dialect ? tableNames(withoutJinja(text), dialect) : []) {
    if (name.length > 1) findings.typed(name.at(-2) ?? '', name.at(-1) ?? '', site ?? offset);
  }
}

function scanCalls(repo: Repo, node: DbtNode, text: string, findings: Findings, site?: number): void {
  for (const call of literalCalls(text)) findings.call(call, site ?? call.at);
  for (const macro of unvisitedMacros(repo, node, text, findings.hasUnvisitedCode || node.generic !== undefined)) {
    for (const call of literalCalls(macro.text)) findings.call(call, site ?? macro.at);
    scanTables(repo, macro.text, findings, site ?? macro.at);
  }
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return Array.isArray(value) || isObject(value) ? Object.values(value).flatMap(textsIn) : [];
}

/** A generic test is not rendered. Its arguments and its macros are searched instead. */
function scanGenericTest(
  repo: Repo,
  node: DbtNode,
  { kwargs, macros }: NonNullable<DbtNode['generic']>,
  findings: Findings,
): void {
  const values = [node.config.where ?? '', ...textsIn(JSON.parse(kwargs))];
  const names = macros.map((id) => id.replace(/^macro\./, ''));
  const calls = [...names.map((name) => `${name}()`), ...values.flatMap((value) => value.match(CALL) ?? [])];
  scanCalls(repo, node, `{{ ${calls.join(', ')} }}`, findings, 0);
  for (const text of values) scanTables(repo, text, findings, 0);
}

/** Adds the reads that are written out in a node's text, for the parts of it that no run went through. */
export function scanUnrendered(repo: Repo, node: DbtNode, text: string, findings: Findings): void {
  const isPython = node.file.endsWith('.py');
  const template = isPython ? text.replace(/[{}]/g, ' ').replace(/\bdbt\.((?:ref|source)\([^()]*\))/g, '{{$1}}') : text;
  scanCalls(repo, node, template, findings);
  for (const hook of [...(node.config['pre-hook'] ?? []), ...(node.config['post-hook'] ?? [])]) {
    scanCalls(repo, node, hook, findings, 0);
  }
  if (node.generic) scanGenericTest(repo, node, node.generic, findings);
  else if (!isPython && (findings.hasUnvisitedCode || ON_WAREHOUSE.test(text))) scanTables(repo, text, findings);
}
