import { generatedOrphan, type Rule, startOf } from '#core';
import { otherFiles } from '../committed/other-files.js';

/** The core reports the orphans in the output folder; these are under `models/` and `tests/`. */
export const orphan: Rule = {
  ...generatedOrphan,
  checkRepo: () => [],
  checkProduct: ({ repo, product }) =>
    otherFiles(repo, product).orphans.map((file) => ({
      at: startOf(file),
      cause: 'nothing produces this generated file any more',
      fix: 'delete it, or run `dpb generate`, which does',
      allowsGenerate: true,
    })),
};
