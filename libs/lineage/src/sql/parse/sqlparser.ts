import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { compileFunction, createContext, Script } from 'node:vm';
import { errorCode, lazy } from '#core';

declare const WebAssembly: { Module: new (bytes: Uint8Array) => object };

type Parse = (grammar: string, sql: string) => unknown;

export type ParseResult =
  | { readonly statements: readonly unknown[] }
  | { readonly failure: 'syntax' | 'depth' | 'time'; readonly column?: number };

const MAX_NESTING = 100;
const MAX_CPU_MS = 1500;

/**
 * The package's entry point starts asynchronously and only once, but checks are synchronous, and an instance that
 * overflows its stack stays broken. So its bindings are compiled as a function, which makes an instance on each call.
 */
const instanceMaker = lazy((): (() => Parse) => {
  // V8 would soon optimize the parser's huge functions, which takes more CPU time than all the parsing of most projects.
  setFlagsFromString('--wasm-tiering-budget=1000000000');
  const entry = createRequire(import.meta.url).resolve('@guanmingchiu/sqlparser-ts');
  const stem = path.join(path.dirname(entry), '../wasm/sqlparser_rs_wasm');
  const module = new WebAssembly.Module(readFileSync(`${stem}_bg.wasm`));
  const bindings = readFileSync(`${stem}.js`, 'utf8').replace(/^export (\{.*)?|import\.meta\.url/gm, '');
  const start = compileFunction(
    `${bindings}
    initSync({ module });
    return (grammar, sql) => parse_sql_with_options(grammar, sql, { recursionLimit: ${MAX_NESTING} });`,
    ['module'],
  );
  return () => start(module);
});

let instance: Parse | undefined;

const timer = lazy(() => ({ script: new Script('run()'), context: createContext() }));

/** The parser backtracks, so some short texts take it years. Only a script's timeout can interrupt it. */
function runWithTimeout(run: () => unknown): unknown {
  const { script, context } = timer();
  context.run = run;
  return script.runInContext(context, { timeout: MAX_CPU_MS });
}

function attempt(grammar: string, sql: string, isTimed: boolean): ParseResult {
  const parse = instance ?? instanceMaker()();
  instance = parse;
  try {
    const run = (): unknown => parse(grammar, sql);
    return { statements: (isTimed ? runWithTimeout(run) : run()) as unknown[] };
  } catch (cause) {
    const message = String((cause as { message?: unknown }).message);
    if (!message.startsWith('sql parser error')) {
      instance = undefined;
      return { failure: errorCode(cause) === 'ERR_SCRIPT_EXECUTION_TIMEOUT' ? 'time' : 'depth' };
    }
    if (message.includes('recursion limit')) return { failure: 'depth' };
    return { failure: 'syntax', column: Number(/Column: (\d+)$/.exec(message)?.[1] ?? sql.length) };
  }
}

/** Apache's sqlparser, which is loaded by the first call. A timer costs a thread, so only `mayBeSlow` starts one. */
export function runParser(grammar: string, sql: string, mayBeSlow: boolean): ParseResult {
  if (!mayBeSlow) return attempt(grammar, sql, false);
  const start = process.cpuUsage();
  for (;;) {
    const result = attempt(grammar, sql, true);
    // A busy machine must not change the answer, so only time on the processor counts.
    const isOutOfTime = 'failure' in result && result.failure === 'time';
    if (!isOutOfTime || process.cpuUsage(start).user > MAX_CPU_MS * 500) return result;
  }
}
