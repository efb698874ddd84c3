import { LONGEST_TEXT } from './parse.js';
import { Unrenderable } from './syntax.js';
import { type Fallback, fail, Instance, Uncertain, type Value } from './values.js';

const MOST_STEPS = 1_000_000;
const DEEPEST = 500;

/** An uncertain value that is printed becomes one of these characters, which Unicode keeps for private use. */
const FIRST_MARK = 0xf000;
const MOST_MARKS = 0x800;
const MARK = /([\uf000-\uf7ff])/;
/** In the key of a fresh value, and of whatever is worked out from one or from its mark. */
const FRESH = /#\d|[\uf000-\uf7ff]/;

/** Why a run's text may not be all that it does, and where in the template. */
export interface Doubt {
  readonly reason: string;
  readonly at: number;
}

/** One way through a template: the choices that it makes, and the work that it may still do. */
export class Run {
  /** The offset in the outermost template of what is being evaluated. */
  site = 0;
  /** How deep the evaluation is. Whoever catches what is thrown from deeper down sets it back. */
  depth = 0;
  /** Whether a loop went through a var's default, so that its body may do more for other items. */
  hasLoopedOverDefault = false;
  readonly decisions = new Map<string, boolean>();
  readonly doubts: Doubt[] = [];
  /** Quoted names that are printed for what a real run spells otherwise, such as a table's without its database. */
  readonly placeholders = new Set<string>();
  /** Each choice that was made, and how many there were to choose from. */
  readonly choices: { readonly taken: number; readonly among: number }[] = [];
  readonly #replay: readonly number[];
  readonly #spent: { steps: number };
  readonly #marks: Uncertain[] = [];
  readonly #values = new Map<string, Value>();
  readonly #overridden = new Set<string>();
  #fresh = 0;

  /** Repeats the choices given, and after them takes the first of each. Runs of one template share `spent`. */
  constructor(replay: readonly number[] = [], spent = { steps: 0 }) {
    this.#replay = replay;
    this.#spent = spent;
  }

  get isExhausted(): boolean {
    return this.#spent.steps > MOST_STEPS;
  }

  get followsDefaults(): boolean {
    return this.choices.every(({ taken }) => taken === 0);
  }

  spend(steps: number): void {
    this.#spent.steps += steps;
    if (this.isExhausted) fail('takes more than a million steps');
  }

  /** Called before a text of this length is made, or added to one of length `before`. */
  allow(length: number, before = 0): void {
    if (before + length > LONGEST_TEXT) fail('makes a text of more than a million characters');
    this.spend(length >> 6);
  }

  enter(): void {
    this.spend(1);
    this.depth += 1;
    if (this.depth > DEEPEST) throw new Unrenderable('its Jinja is nested too deeply, or calls itself without end');
  }

  leave(): void {
    this.depth -= 1;
  }

  doubt(reason: string): void {
    this.doubts.push({ reason, at: this.site });
  }

  choose(among: number): number {
    if (among < 2) return 0;
    const taken = this.#replay[this.choices.length] ?? 0;
    this.choices.push({ taken, among });
    return taken;
  }

  /** Answers a question the same way throughout the run. The first run follows the defaults. */
  decide(key: string, usual = false, fallback?: Fallback): boolean {
    const answer = this.decisions.get(key) ?? (this.choose(2) === 0) === usual;
    this.decisions.set(key, answer);
    if (answer !== usual) for (const name of fallback?.of ?? []) this.#overridden.add(name);
    return answer;
  }

  /** Records what a condition has shown an uncertain value to be. */
  learn({ key }: Uncertain, value: Value): void {
    this.#values.set(key, value);
  }

  known(value: Value): Value {
    return value instanceof Uncertain && this.#values.has(value.key) ? this.#values.get(value.key) : value;
  }

  /** False once the run has taken a branch that the default would not take. */
  holds({ of }: Fallback): boolean {
    return !of.some((name) => this.#overridden.has(name));
  }

  /** A value of which nothing is known. Keys with `#` mean nothing outside their run. */
  fresh(origin: string): Uncertain {
    this.#fresh += 1;
    return new Uncertain(`#${this.#fresh}`, origin);
  }

  mark(value: Uncertain): string {
    const index = this.#marks.findIndex(({ key }) => key === value.key);
    if (this.#marks.length >= MOST_MARKS) fail('prints too many values that differ from run to run');
    return String.fromCharCode(FIRST_MARK + (index < 0 ? this.#marks.push(value) - 1 : index));
  }

  /** The first uncertain value that was printed into a text. */
  markIn(text: string): Uncertain | undefined {
    if (this.#marks.length === 0 || !MARK.test(text)) return undefined;
    return this.#marks.find((_value, index) => text.includes(String.fromCharCode(FIRST_MARK + index)));
  }

  holdsPlaceholder(value: Value): boolean {
    const text = value instanceof Instance ? value.traits.text : value;
    if (typeof text !== 'string' || !text.includes('"')) return false;
    for (const placeholder of this.placeholders) if (text.includes(placeholder)) return true;
    return false;
  }

  /** Errs towards `true`: whether a condition, or another printed value, may rest on the fresh values with these marks. */
  mayHaveDerivedFrom(marks: readonly string[]): boolean {
    const others = this.#marks.filter((value) => !marks.includes(this.mark(value)));
    return [...this.decisions.keys(), ...others.map(({ key }) => key)].some((key) => FRESH.test(key));
  }

  /** The text's pieces, with a mark at every odd index. */
  splitAtMarks(text: string): string[] {
    return this.#marks.length === 0 ? [text] : text.split(MARK);
  }
}

/** Calls `visit` for each way through a template, those nearest to the defaults first. False if some were left out. */
export function everyRun(
  most: number,
  visit: (run: Run) => void,
  mayStop = (_runs: number): boolean => false,
): boolean {
  const spent = { steps: 0 };
  const replays: number[][] = [[]];
  let isComplete = true;
  for (const [done, replay] of replays.entries()) {
    if (mayStop(done)) return false;
    const run = new Run(replay, spent);
    visit(run);
    if (run.isExhausted) return false;
    const taken = run.choices.map((choice) => choice.taken);
    for (const [index, { among }] of run.choices.entries()) {
      for (let other = 1; index >= replay.length && other < among; other += 1) {
        if (replays.length < most) replays.push([...taken.slice(0, index), other]);
        else isComplete = false;
      }
    }
  }
  return isComplete;
}
