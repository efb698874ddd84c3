import { listed } from '#core';

/** What can need a hand, in the order in which to deal with it. Each text ends where the list of places begins. */
const CAUSES = {
  packages: 'Run `dbt deps`, to install these packages',
  unreadable: 'These files are not UTF-8, so they were not copied. Save them as UTF-8, and copy them',
  symlink: 'These symlinks were not followed. Copy what they lead to',
  untyped:
    'These models stay private, because the types of their columns are not known. Run `dbt build` and `dbt docs generate`, or give each column a `data_type` in their properties; then run `dpb expose <model>`',
  ephemeral:
    "These models stay private, because they are ephemeral and so not in dbt's catalog. Give each column a `data_type` in their properties; then run `dpb expose <model>`",
  disabled:
    'These models are disabled, so they are no tables, and a model of another product cannot read them. To use one, enable and build it, and run `dpb expose <model>`',
  computed: 'These reads of another product are made by a ref() whose argument is computed. Replace each as shown',
  otherProject:
    'These calls name a model of another dbt project. Declare its table as a source, and read that with source()',
  oldName: 'This SQL names a table directly, and the table moves. Read it with ref() or source()',
  noTables: 'These products have no table, so no pipeline builds their models. Run `dpb expose <model>` on one of each',
  clash: "The repo has its own of these, so the project's were left out. Merge what you need",
  setting:
    "The repo's dbt project differs in these settings, and keeps its own. Check that the imported models do not depend on them",
  notCopied: 'These were not copied. Move what you need of them by hand',
  override:
    "These macros override dbt's own for every product of the repo. Keep each only if all products should have it",
  naming:
    'These macros rename relations, but a table must have the name in its table file. Remove them, or make them leave the models of products alone',
  configMap:
    'The config() of these takes a map, which was left as it is. Take out what says where they are built and who reads them',
  hooks: "These hooks run in the pipeline of every product, with that product's rights. Check that they may",
  selectors: "These selectors go by path, and the models are in the products' folders. Change the paths in",
  packageModels: 'No pipeline builds the models of packages. Schedule `dbt build --select package:<name>` for',
  sourceSeeds:
    'These seeds fill sources, so they are in no product. Where their tables are missing, and after a change, run `dbt seed --select path:source-seeds` with any vars that enable them',
  warehouse:
    "The types in the table files are spelled for another warehouse than the repo's. Check them; they come from",
  profile: "dbt must take each product's role and connection. Compare your profile with the one in docs/dbt.md",
  masked:
    'On DuckDB a PII column is NULL in every port, so these models get NULL where they had values. Move each to the product that owns the column with `dpb move`, or set `pii: false` on the column',
  maskedRoles:
    'These roles could read PII, and get NULL for it as `readers`. List those that should see it under `pii_readers`',
  privateGrants: 'These private models lost their grants. Run `dpb expose <model>` on those that the roles still need',
  sourceGrants: 'Let the products read their sources. After `dpb roles`, have an administrator run',
  history: 'Before the first run, copy the rows of incremental models and snapshots, which a run cannot rebuild. Run',
  historyUnknown:
    "These keep rows that a run cannot rebuild, and dbt's catalog does not list their tables. If they have any, copy them to the private schema before the first run",
  originals: "dbt reads the products' copies in place of these folders. Delete them once the products run",
  invalid: '`dpb validate` reports these problems',
} as const;

export type Cause = keyof typeof CAUSES;

const LONGEST_LINE = 400;

/** What needs a hand, grouped by cause. */
export class Todo {
  private readonly places = new Map<Cause, Set<string>>();

  add(cause: Cause, place: string): void {
    this.places.set(cause, (this.places.get(cause) ?? new Set()).add(place));
  }

  private groups(only?: readonly Cause[]): { text: string; places: string[] }[] {
    return Object.entries(CAUSES).flatMap(([name, text]) => {
      const [cause, places] = [name as Cause, this.places.get(name as Cause)];
      return places && (only?.includes(cause) ?? true) ? [{ text, places: [...places] }] : [];
    });
  }

  /** A sentence for each cause, or for each of some causes. */
  sentences(only?: readonly Cause[]): string[] {
    return this.groups(only).map(({ text, places }) => `${text}: ${listed(places, 10)}`);
  }

  /** A checklist that names every place. */
  markdown(): string {
    const item = ({ text, places }: { text: string; places: string[] }): string => {
      const areNames = places.every((place) => !place.includes(' '));
      const isShort = places.length === 1 && text.length + places.join().length < LONGEST_LINE;
      return `- [ ] ${text}:${areNames || isShort ? ` ${places.join(', ')}` : places.map((place) => `\n  - ${place}`).join('')}\n`;
    };
    return this.groups().map(item).join('');
  }
}
