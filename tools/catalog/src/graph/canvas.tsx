import { Fragment, type VNode } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { Route } from '../route.js';
import { ProductCard, TableCard } from './cards.js';
import { Layout } from './layout.js';
import type { Choice, Scene } from './scene.js';

/** A graph shrinks to fit by itself only as far as its text stays readable. */
const ZOOM = { least: 0.2, leastUnasked: 0.72, scrolling: 0.9, most: 1.5, step: 1.25 };
const PADDING = 20;

export function Canvas({ route, scene, choice }: { route: Route; scene: Scene; choice: Choice }): VNode {
  const layout = useMemo(() => new Layout(scene), [scene]);
  const { width, height } = layout.size;
  const viewport = useRef<HTMLElement>(null);
  const [zoom, setZoom] = useState(1);
  const fitting = (): number => {
    const { clientWidth = width, clientHeight = height } = viewport.current ?? {};
    return Math.min(1, (clientWidth - 2 * PADDING) / width, (clientHeight - 2 * PADDING) / height);
  };

  const [isZoomChosen, setZoomChosen] = useState(false);
  useLayoutEffect(() => {
    if (!isZoomChosen) setZoom(fitting() < ZOOM.leastUnasked ? ZOOM.scrolling : fitting());
  }, [layout]);

  // A new layout moves everything, so what the user last chose is brought back into view.
  useLayoutEffect(() => {
    const view = viewport.current;
    const used =
      view?.contains(document.activeElement) && document.activeElement !== view ? document.activeElement : null;
    const target = (
      used ??
      view?.querySelector('[aria-current]') ??
      view?.querySelector('.focus')
    )?.getBoundingClientRect();
    if (!view || !target) return;
    const frame = view.getBoundingClientRect();
    const toCentre = (start: number, size: number, frameStart: number, frameSize: number): number =>
      start + Math.min(size, frameSize) / 2 - frameStart - frameSize / 2;
    view.scrollBy(
      toCentre(target.x, target.width, frame.x, frame.width),
      toCentre(target.y, target.height, frame.y, frame.height),
    );
  }, [layout, zoom]);

  const zoomTo = (wanted: number): void => {
    setZoomChosen(true);
    setZoom(Math.min(ZOOM.most, Math.max(ZOOM.least, wanted)));
  };
  const drag = ({ buttons, pointerType, movementX, movementY }: PointerEvent): void => {
    if (buttons === 1 && pointerType === 'mouse') viewport.current?.scrollBy(-movementX, -movementY);
  };
  // From left to right, which is then also the order of the Tab key.
  const nodes = [...scene.nodes].sort((a, b) => layout.boxOf({ node: a.id }).x - layout.boxOf({ node: b.id }).x);
  return (
    <div class="graph card">
      <section
        ref={viewport}
        class="viewport"
        aria-label="Graph"
        style={{ padding: `${PADDING}px` }}
        onPointerMove={drag}
      >
        <div
          class={`canvas${choice.column ? ' has-path' : ''}`}
          style={{ width: `${width}px`, height: `${height}px`, zoom }}
        >
          <svg width={width} height={height} aria-hidden="true">
            {scene.edges.map((edge) => (
              <path
                key={JSON.stringify([edge.from, edge.to])}
                class={`${edge.look}${edge.isLit ? ' lit' : ''}`}
                d={layout.pathOf(edge)}
              />
            ))}
          </svg>
          {nodes.map(({ id, product, isOpen, tables }) => (
            <Fragment key={id}>
              {product && (
                <ProductCard
                  route={route}
                  box={layout.boxOf({ node: id })}
                  product={product}
                  isOpen={isOpen}
                  isFocus={id === choice.focus}
                />
              )}
              {tables.map((table) => (
                <TableCard
                  key={table.name}
                  route={route}
                  box={layout.boxOf({ node: id, table: table.name })}
                  table={table}
                  chosen={table.name === choice.column?.relation ? choice.column.column : undefined}
                />
              ))}
            </Fragment>
          ))}
        </div>
      </section>
      <div class="zoom">
        <button type="button" aria-label="Zoom out" onClick={() => zoomTo(zoom / ZOOM.step)}>
          −
        </button>
        <button type="button" aria-label="Zoom in" onClick={() => zoomTo(zoom * ZOOM.step)}>
          +
        </button>
        <button type="button" onClick={() => zoomTo(fitting())}>
          Fit
        </button>
      </div>
    </div>
  );
}
