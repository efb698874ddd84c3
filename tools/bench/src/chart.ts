export interface Series {
  readonly label: string;
  readonly points: readonly { readonly products: number; readonly seconds: number }[];
}

const COLOURS = ['#0b62d6', '#6b7280'];
const PLOT = { left: 64, right: 600, top: 24, bottom: 300 };

/** Maps values to pixels on a logarithmic axis that spans whole powers of ten. */
function logAxis(values: readonly number[], from: number, to: number) {
  const [low, high] = [Math.floor(Math.log10(Math.min(...values))), Math.ceil(Math.log10(Math.max(...values)))];
  return {
    ticks: Array.from({ length: high - low + 1 }, (_, step) => 10 ** (low + step)),
    place: (value: number): number => Math.round(from + ((Math.log10(value) - low) / (high - low)) * (to - from)),
  };
}

/** Time against repo size as SVG, with both axes logarithmic. */
export function scaleChart(series: readonly Series[]): string {
  const all = series.flatMap(({ points }) => points);
  const x = logAxis(
    all.map(({ products }) => products),
    PLOT.left + 30,
    PLOT.right - 30,
  );
  const y = logAxis(
    all.map(({ seconds }) => seconds),
    PLOT.bottom,
    PLOT.top,
  );
  const text = (left: number, top: number, anchor: string, content: string, fill = '#374151'): string =>
    `<text x="${left}" y="${top}" text-anchor="${anchor}" fill="${fill}">${content}</text>`;
  const lines = series.flatMap(({ label, points }, index) => {
    const colour = COLOURS[index] ?? 'black';
    const placed = points.map(({ products, seconds }) => [x.place(products), y.place(seconds)] as const);
    return [
      `<polyline points="${placed.join(' ')}" fill="none" stroke="${colour}" stroke-width="2"/>`,
      ...placed.map(([left, top]) => `<circle cx="${left}" cy="${top}" r="4" fill="${colour}"/>`),
      text(PLOT.left + 12, PLOT.top + 22 + index * 20, 'start', label, colour),
    ];
  });
  return [
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 620 350" width="620" font-family="sans-serif" font-size="13">',
    '<rect width="620" height="350" fill="white"/>',
    ...y.ticks.flatMap((tick) => [
      `<path d="M${PLOT.left} ${y.place(tick)}H${PLOT.right}" stroke="#e5e7eb"/>`,
      text(PLOT.left - 8, y.place(tick) + 4, 'end', `${tick} s`),
    ]),
    ...x.ticks.map((tick) => text(x.place(tick), PLOT.bottom + 20, 'middle', tick.toLocaleString('en'))),
    text((PLOT.left + PLOT.right) / 2, PLOT.bottom + 40, 'middle', 'products'),
    ...lines,
    '</svg>\n',
  ].join('\n');
}
