/** What a digest covers. `digests.ts` says how. */
export type Subject = 'products' | 'dbt' | 'generate' | 'catalog';

/** An input that is never the same twice. */
export const ALWAYS_CHANGED = { runtime: 'node -p "Math.random()"' };

/** An input for what Nx does not hash. Nx runs a command once for all the tasks that share it. */
export function digestInput(subject: Subject, platform: string): { runtime: string } {
  // JavaScript's escapes pass through the quotes of every shell.
  const escaped = platform.replace(/[^\w./-]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  return { runtime: `node -e "require('datapatchbay/nx').printDigest('${subject}', '${escaped}')"` };
}
