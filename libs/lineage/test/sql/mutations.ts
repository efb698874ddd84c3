import { chooser } from './support.js';

const PIECES = `
  select from where group by having order as on using join left natural lateral union all except distinct with recursive
  over filter window case when then else end and or not in is null between like exists values array row cast interval
  qualify exclude replace columns pivot unpivot unnest table only escape collate at time zone within any to for lambda
  ( ) ( ) [ ] { } , , . * : :: := => -> ->> || = < - + # @ ? ; ' " -- /* */ $$ \\ é 1 'x' "c" c o p t id k email note
`
  .trim()
  .split(/\s+/);

/** A query with a few of its words and symbols dropped, repeated, swapped or replaced. */
export function mutated(sql: string, seed: number): string {
  const { below, pick } = chooser(~seed);
  const parts = sql.match(/\s*(?:'[^']*'|\w+|::|[<>|=-]+|\S)/g);
  for (let left = 1 + below(2); left > 0; left--) {
    const [at, other] = [below(parts.length), below(parts.length)];
    pick([
      () => parts.splice(at, 1 + below(2), ' '),
      () => parts.splice(at, 0, ` ${pick(PIECES)} `),
      () => parts.splice(at, 1, ` ${pick(PIECES)} `),
      () => parts.splice(at, 1, ` ${parts[other]} `),
      () => parts.splice(at, 0, ' ', ...parts.slice(other, other + below(8)), ' '),
    ])();
  }
  return parts.join('');
}
