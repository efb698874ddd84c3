import type { VNode } from 'preact';
import type { CatalogProblem } from '#catalog';
import { sortedBy } from '#core';
import { usePlatform } from '../parts/context.js';
import { FileLink } from '../parts/links.js';
import { Heading, useFirst } from '../parts/page.js';

export function ProblemList({ problems }: { problems: readonly CatalogProblem[] }): VNode | null {
  const [shown, more] = useFirst(
    sortedBy(problems, ({ severity }) => severity),
    50,
  );
  if (problems.length === 0) return null;
  return (
    <>
      <ul class="rows card">
        {shown.map(({ severity, message, file, line, rule }) => (
          <li key={`${file}:${line} ${message}`}>
            <span>
              <span class={`badge ${severity === 'error' ? 'bad' : 'warn'}`}>{severity}</span> {message}
              <small>
                <FileLink file={file} line={line} /> · {rule}
              </small>
            </span>
          </li>
        ))}
      </ul>
      {more}
    </>
  );
}

export function ProblemsPage(): VNode {
  const { problems } = usePlatform().catalog;
  return (
    <>
      <Heading title="Problems" />
      <p class="muted">
        <code>dpb validate</code> found {problems.length > 0 ? 'these' : 'none'} when the catalog was written.
      </p>
      <ProblemList problems={problems} />
    </>
  );
}
