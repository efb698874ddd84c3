import type { RuleInfo } from '#core';

/** Only Nx's aggregate task checks it. It stands here so that `dpb explain` knows it too. */
export const NX_IGNORED: RuleInfo = {
  id: 'nx-ignored',
  severity: 'error',
  scope: 'repo',
  failsWhen: 'A line of `.gitignore` or `.nxignore` hides a file from Nx that git tracks and a rule reads.',
  why: '`nx affected` would miss a change to that file.',
  fix: 'Narrow the pattern, or take the file out of git.',
};
