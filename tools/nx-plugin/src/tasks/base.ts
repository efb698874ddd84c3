import type { NxJsonConfiguration } from '@nx/devkit';

const BASE_FLAG = 'DPB_NX_BASE';

/** `nx affected` keeps its `--base` to itself, so the hook hands it on to the tasks. */
export function baseVariables(argv: readonly string[]): NodeJS.ProcessEnv {
  const words = argv.flatMap((word) => (word.startsWith('--base=') ? ['--base', word.slice('--base='.length)] : word));
  const at = words.lastIndexOf('--base');
  return { [BASE_FLAG]: at === -1 ? '' : (words[at + 1] ?? '') };
}

/** In Nx's own order. */
export function baseOfRun({ defaultBase }: NxJsonConfiguration): string | undefined {
  return process.env[BASE_FLAG] || process.env.NX_BASE || defaultBase;
}
