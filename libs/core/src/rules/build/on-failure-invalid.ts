import type { Rule, Violation } from '../../model/plugin/rule.js';
import { parsePythonReference } from '../../model/python-reference.js';
import type { Setting } from '../../model/settings.js';
import type { FileTree } from '../../syntax/files/file-tree.js';
import { escapes } from '../../syntax/files/paths.js';
import { findFile } from '../../syntax/files/walk.js';
import { quoted } from '../../syntax/text/wording.js';

function* checkHandler(files: FileTree, { value, at }: Setting<string | undefined>): Iterable<Violation> {
  if (value === undefined) return;
  const subject = `on_failure ${quoted(value)}`;
  const file = parsePythonReference(value)?.file;
  if (file === undefined) {
    yield { at, cause: `${subject} is not of the form path.py:function`, fix: 'write it like alerts.py:notify' };
  } else if (escapes(file) || findFile(files, '.', file) !== 'found') {
    yield {
      at,
      cause: `${subject} names no file in the repo`,
      fix: `create ${file}, or give the path from the repo's root`,
    };
  }
}

export const onFailureInvalid: Rule = {
  id: 'on-failure-invalid',
  severity: 'error',
  scope: 'repo',
  failsWhen: '`run.on_failure` is not `path.py:function`, or names no file in the repo.',
  why: 'The mistake would only show when a run fails, and then nobody would be told.',
  fix: "Correct the path, which is relative to the repo's root.",
  checkProduct: ({
    files,
    product: {
      settings: { run },
    },
  }) => (run.onFailure.level === 'product' ? checkHandler(files, run.onFailure) : []),
  checkRepo: ({ files, root }) =>
    [root, ...root.environments].flatMap(({ run }) => [...checkHandler(files, run.onFailure)]),
};
