import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { type ColumnId, columnName } from '#lineage';
import { Canvas } from '../graph/canvas.js';
import { Nodes } from '../graph/neighbourhood.js';
import { type Choice, sceneOf } from '../graph/scene.js';
import type { Lineage, Step } from '../model/lineage.js';
import { usePlatform } from '../parts/context.js';
import { TableLink } from '../parts/links.js';
import { Heading, NotFound, useFirst, WithLineage } from '../parts/page.js';
import { go, linkTo, linkWith, type Route } from '../route.js';

const MOST_NODES = 16;

function choiceOf({ params }: Route, lineage: Lineage, nodes: Nodes): Choice {
  const [table, column] = [params.get('table'), params.get('column')];
  const mostNodes = Number(params.get('most')) > 0 ? Number(params.get('most')) : MOST_NODES;
  const chosen = table !== null && column !== null ? lineage.columnId(table, column) : undefined;
  const lone = table !== null && !chosen ? [nodes.of(table), lineage.nameOf(table)] : [];
  const start = !chosen && nodes.all.length > mostNodes ? nodes.hub() : undefined;
  return {
    focus: params.get('product') ?? lone[0] ?? start,
    column: chosen,
    open: new Set([...params.getAll('open'), ...lone]),
    mostNodes,
  };
}

/** The path as text, for those who cannot use the picture, and where the picture leaves some out. */
function Steps({ title, steps, far }: { title: string; steps: readonly Step[]; far: 'from' | 'to' }): VNode {
  const ends = [...new Map(steps.map((step) => [columnName(step[far]), step])).values()];
  const [shown, more] = useFirst(ends, 20);
  return (
    <section>
      <h2>{title}</h2>
      {ends.length === 0 && <p class="empty">Nothing in this repo.</p>}
      <ul class="rows card">
        {shown.map(({ [far]: { relation, column }, flow }) => (
          <li key={`${relation}.${column}`}>
            <TableLink relation={relation} column={column === '*' ? undefined : column} />
            <span class={`badge ${flow}`}>{flow === 'filter' ? 'chooses its rows' : flow}</span>
          </li>
        ))}
      </ul>
      {more}
    </section>
  );
}

function Path({ column, lineage }: { column: ColumnId; lineage: Lineage }): VNode {
  const { upstream, downstream } = lineage.pathOf(column);
  const { reason, columns } = lineage.relation(column.relation) ?? {};
  return (
    <>
      {columns?.some(({ name, unknown }) => name === column.column && unknown) && (
        <p class="notice">What this column is made from is not wholly known, because {reason}.</p>
      )}
      <div class="halves">
        <Steps title="Made from" steps={upstream} far="from" />
        <Steps title="Goes into" steps={downstream} far="to" />
      </div>
    </>
  );
}

function FocusChoice({ focus }: Pick<Choice, 'focus'>): VNode {
  const { products } = usePlatform().catalog;
  return (
    <label>
      Around
      <select value={focus ?? ''} onChange={(event) => go(linkTo('lineage', { product: event.currentTarget.value }))}>
        <option value="">Choose a product</option>
        {products.map(({ folder }) => (
          <option key={folder}>{folder}</option>
        ))}
      </select>
    </label>
  );
}

function View({ route, lineage }: { route: Route; lineage: Lineage }): VNode {
  const platform = usePlatform();
  const nodes = useMemo(() => new Nodes(platform, lineage), [platform, lineage]);
  const choice = useMemo(() => choiceOf(route, lineage, nodes), [route, lineage, nodes]);
  const scene = useMemo(() => sceneOf(platform, lineage, nodes, choice), [platform, lineage, nodes, choice]);
  const { focus, column, mostNodes } = choice;
  const missing = [focus, column && nodes.of(column.relation)].find((node) => node && !nodes.all.includes(node));
  if (missing) return <NotFound what="product or table" name={missing} />;
  const columns = column && lineage.relation(column.relation)?.columns;
  if (column && columns?.length && columns.every(({ name }) => name !== column.column && name !== '*'))
    return <NotFound what="column" name={column.column} />;
  return (
    <>
      <Heading title="Lineage" badges={column && <TableLink {...column} />}>
        <FocusChoice focus={focus} />
      </Heading>
      {scene.nodes.length === 0 ? (
        <p class="empty">There is nothing to draw yet.</p>
      ) : (
        <Canvas route={route} scene={scene} choice={choice} />
      )}
      <ul class="legend">
        <li>Choose a product to open it, then a table, then a column.</li>
        <li class="known">Known</li>
        <li class="filter">Chooses rows</li>
        <li class="unknown">Unknown: Python, or SQL that could not be read</li>
        {scene.left > 0 && (
          <li>
            <a href={linkWith(route, { product: focus, most: String(mostNodes * 2) })}>
              Show more ({scene.left} further away)
            </a>
          </li>
        )}
      </ul>
      {column && <Path column={column} lineage={lineage} />}
    </>
  );
}

export function LineagePage({ route }: { route: Route }): VNode {
  return <WithLineage>{(lineage) => <View route={route} lineage={lineage} />}</WithLineage>;
}
