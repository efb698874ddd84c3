import type { Run } from '#lineage';

/** The answers that a run gave to questions on vars and the target. They are the same for every model of a command. */
type Answers = readonly (readonly [question: string, answer: boolean])[];

/** The columns that a node has in some runs. */
export interface Shape {
  readonly columns: readonly string[];
  /** It has further columns, which are not known. */
  readonly open?: true;
  /** The list rests on the description of a source, which may leave some out. */
  readonly isDescribed?: true;
  /** The contracts whose every column it hands on, where it reads nothing else. */
  readonly contracts?: readonly string[];
}

export interface ConditionalShape extends Shape {
  /** The node has the shape only if a run agrees with one of these. */
  readonly when?: readonly Answers[];
}

export const UNKNOWN_SHAPE: Shape = { columns: [], open: true };

const MOST_SHAPES = 32;

interface Outcome {
  readonly shape: string;
  readonly answers: ReadonlyMap<string, boolean>;
}

/** Whether two outcomes with different shapes differ in their answer to this question, and to no other. */
function matters(question: string, outcomes: readonly Outcome[]): boolean {
  const [yes, no] = [true, false].map((answer) => outcomes.filter(({ answers }) => answers.get(question) === answer));
  const agree = (a: Outcome, b: Outcome): boolean =>
    [...a.answers].every(([other, answer]) => other === question || (b.answers.get(other) ?? answer) === answer);
  return yes?.some((a) => no?.some((b) => a.shape !== b.shape && agree(a, b))) ?? false;
}

/** A list that may leave columns out covers the same list that does not. Kept apart, each parent would double a reader's runs. */
function preferringDescribed(outcomes: readonly Outcome[]): Outcome[] {
  const shapes = new Set(outcomes.map(({ shape }) => shape));
  if (shapes.size < 2) return [...outcomes];
  const twins = new Map(
    [...shapes].map((shape) => [shape, JSON.stringify({ ...JSON.parse(shape), isDescribed: true })]),
  );
  return outcomes.map(({ shape, answers }) => {
    const twin = twins.get(shape) ?? shape;
    return { shape: shapes.has(twin) ? twin : shape, answers };
  });
}

/** Gathers the shapes of a node's runs. */
export class Shapes {
  readonly #outcomes: Outcome[] = [];

  /** Others read a table by its contract, and its own shapes are only held against that. */
  constructor(private readonly hasContract: boolean) {}

  add(shape: Shape, run?: Run): void {
    const answers = new Map<string, boolean>();
    run?.decisions.forEach((answer, question) => {
      if (!question.includes('#')) answers.set(question, answer);
    });
    this.#outcomes.push({ shape: JSON.stringify(shape), answers });
  }

  get first(): Shape | undefined {
    return this.#outcomes[0] && JSON.parse(this.#outcomes[0].shape);
  }

  /** Each shape once, with only the questions that tell it from the others, so that its readers have few branches. */
  list(): ConditionalShape[] {
    let outcomes = this.hasContract ? this.#outcomes : preferringDescribed(this.#outcomes);
    const shapes = [...new Set(outcomes.map(({ shape }) => shape))];
    if (shapes.length < 2) return shapes.map((shape) => JSON.parse(shape));
    // Whatever a reader could do with the other shapes, it is taken to do with an unknown one.
    if (shapes.length > MOST_SHAPES || shapes.includes(JSON.stringify(UNKNOWN_SHAPE))) return [UNKNOWN_SHAPE];
    for (const question of new Set(outcomes.flatMap(({ answers }) => [...answers.keys()]))) {
      if (matters(question, outcomes)) continue;
      const without = outcomes.map(({ shape, answers }) => ({
        shape,
        answers: new Map([...answers].filter(([other]) => other !== question)),
      }));
      outcomes = [...new Map(without.map((one) => [one.shape + [...one.answers], one])).values()];
    }
    return shapes.map((shape) => ({
      ...JSON.parse(shape),
      when: outcomes.filter((one) => one.shape === shape).map(({ answers }) => [...answers]),
    }));
  }
}

/** The shapes that a node can have while every var that the project does not set keeps its default. */
export function withDefaultVars(shapes: readonly ConditionalShape[]): ConditionalShape[] {
  // The first run follows the defaults.
  const defaults = new Map(shapes[0]?.when?.[0]);
  const keepsDefaults = (answers: Answers): boolean =>
    answers.every(([question, answer]) => !/\bvar /.test(question) || (defaults.get(question) ?? answer) === answer);
  return shapes.filter(({ when }) => when?.some(keepsDefaults) ?? true);
}

/** The shape that a node has in this run. The run answers the questions that decide it, if it has not done so yet. */
export function shapeIn(run: Run, shapes: readonly ConditionalShape[]): Shape {
  if (shapes.length < 2) return shapes[0] ?? UNKNOWN_SHAPE;
  const agrees = (answers: Answers): boolean =>
    answers.every(([question, answer]) => (run.decisions.get(question) ?? answer) === answer);
  for (;;) {
    const fitting = shapes.filter(({ when }) => when?.some(agrees) ?? true);
    const open = fitting
      .flatMap(({ when = [] }) => when.filter(agrees))
      .flat()
      .find(([question]) => !run.decisions.has(question));
    if (fitting.length < 2 || open === undefined) {
      const possible = fitting.length > 0 ? fitting : shapes;
      return possible[run.choose(possible.length)] ?? UNKNOWN_SHAPE;
    }
    run.decide(...open);
  }
}
