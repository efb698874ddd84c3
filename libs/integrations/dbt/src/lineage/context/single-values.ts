import { bind, type Callable, type Run, textOf, UNKNOWN_VALUE } from '#lineage';
import type { Surroundings } from '../surroundings.js';

const NAME = 'dbt_utils.get_single_value';
const DOLLAR_QUOTE = /\$\w*\$/;

/**
 * What `get_single_value` fetches in one run, as incremental models do to find where they left off. A value that is
 * only printed into a string is as good as a subquery in its place. Any other use makes the model unknown.
 */
export class SingleValues {
  /** By the mark of its value. */
  readonly #queries = new Map<string, string>();

  constructor(
    readonly run: Run,
    readonly surroundings: Surroundings,
  ) {}

  readonly fetch: Callable = (args, named) => {
    const { run } = this;
    const [query = '', otherwise = ''] = bind(['query', 'default'], args, named).map((value) => textOf(run, value));
    const value = run.fresh(NAME);
    this.surroundings.sent(query);
    if (!/^\s*(select|with)\b/i.test(query) || run.markIn(query + otherwise)) this.#doubt();
    else this.#queries.set(run.mark(value), query);
    return value;
  };

  /** Takes the model's whole SQL. */
  checkUses(sql: string): void {
    const marks = [...this.#queries.keys()];
    if (marks.length === 0) return;
    const isOnlyPrinted = marks.every((mark) => sql.includes(mark)) && !this.run.mayHaveDerivedFrom(marks);
    if (!isOnlyPrinted || DOLLAR_QUOTE.test(sql)) this.#doubt();
  }

  /** The SQL for a printed value. Outside a string, `UNKNOWN_VALUE` makes the query unknown. */
  readonly sqlFor = (mark: string): string => {
    const query = this.#queries.get(mark);
    return query === undefined ? UNKNOWN_VALUE : `${UNKNOWN_VALUE}' || (${query}\n) || '${UNKNOWN_VALUE}`;
  };

  #doubt(): void {
    this.run.doubt(`it asks the warehouse with ${NAME}`);
  }
}
