import type { Repo } from '#core';
import { tableNames } from '#lineage';
import { jinjaTags } from '../jinja/tags.js';
import { isObject } from '../manifest/parse.js';
import type { Findings } from './findings.js';
import { macroIn } from './macros.js';
import type { DbtNode } from './nodes.js';
import { dialectOf } from './tables.js';
import { ON_WAREHOUSE, writtenCalls } from './written-calls.js';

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

function scanTables(repo: Repo, text: string, findings: Findings): void {
  const dialect = dialectOf(repo);
  for (const { name, offset } of dialect ? tableNames(withoutJinja(text), dialect) : []) {
    if (name.length > 1) findings.typed(name.at(-2) ?? '', name.at(-1) ?? '', offset);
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
  for (const { call } of writtenCalls(repo, node, `{{ ${calls.join(', ')} }}`, true)) findings.call(call, 0);
  for (const text of [...values, ...names.map((name) => macroIn(repo, name)?.text ?? '')])
    scanTables(repo, text, findings);
}

/** Adds the reads that are written out in a node's text, for the parts of it that no run went through. */
export function scanUnrendered(repo: Repo, node: DbtNode, text: string, findings: Findings): void {
  const { isCutShort } = findings;
  const isPython = node.file.endsWith('.py');
  const template = isPython ? text.replace(/[{}]/g, ' ').replace(/\bdbt\.((?:ref|source)\([^()]*\))/g, '{{$1}}') : text;
  for (const { call, at } of writtenCalls(repo, node, template, isCutShort)) findings.call(call, at);
  for (const hook of [...(node.config['pre-hook'] ?? []), ...(node.config['post-hook'] ?? [])]) {
    for (const { call } of writtenCalls(repo, node, hook, isCutShort)) findings.call(call, 0);
  }
  if (node.generic) scanGenericTest(repo, node, node.generic, findings);
  else if (!isPython && (isCutShort || ON_WAREHOUSE.test(text))) scanTables(repo, text, findings);
}
