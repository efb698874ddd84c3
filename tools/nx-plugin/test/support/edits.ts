import { committedChanges } from '#core';
import { TestRepo } from '#core/testing';
import { addProduct, filesOf, MANIFEST, manifestOf, SCHEMA_MACRO, tableFile } from './platform.js';

/** Seeded choices. */
export class Dice {
  constructor(private state: number) {}

  /** Mulberry32 */
  private next() {
    this.state = (this.state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 15), this.state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  }

  chance(probability: number) {
    return this.next() < probability;
  }

  pick<T>(items: readonly T[]): T {
    if (items.length === 0) throw new Error('there is nothing to pick');
    return items[Math.floor(this.next() * items.length)];
  }
}

/** An edit throws where the repo has nothing that it applies to. */
type Edit = (repo: TestRepo, dice: Dice) => unknown;

const matching = (repo: TestRepo, pattern: RegExp) =>
  Object.keys(repo.files)
    .filter((file) => pattern.test(file))
    .sort();
const folders = (repo: TestRepo) => matching(repo, /\/dataproduct\.yaml$/).map((file) => file.split('/')[1]);
const someProduct = (repo: TestRepo, dice: Dice) => filesOf(dice.pick(folders(repo)));
const someTable = (repo: TestRepo, dice: Dice) => dice.pick(matching(repo, /\/(in|out)puts\/.*\/(?!port)\w+\.yaml$/));
const someModel = (repo: TestRepo, dice: Dice) => dice.pick(matching(repo, /\/models\/.*\.sql$/));
const someDbtFile = (repo: TestRepo, dice: Dice) => dice.pick(matching(repo, /\/models\/.*\.yml$|\/tests\//));
const parse = (repo: TestRepo) => repo.write(MANIFEST, manifestOf(repo));

function rewrite(repo: TestRepo, file: string, pattern: RegExp, to: string) {
  return repo.write(file, repo.read(file).replace(pattern, to));
}

function refreshDbtFiles(repo: TestRepo) {
  const { write, remove } = committedChanges(repo.open());
  for (const { path, text } of write) repo.write(path, text);
  for (const file of remove) repo.remove(file);
  return repo;
}

function renameProduct(repo: TestRepo, dice: Dice) {
  const from = dice.pick(folders(repo));
  const to = `${from.split('_')[0]}_${dice.pick(['shelves', 'visits', 'events'])}`;
  if (folders(repo).includes(to)) throw new Error('the name is taken');
  const everywhere = dice.chance(0.6);
  for (const file of matching(repo, everywhere ? /^data-products\// : new RegExp(`^data-products/${from}/`))) {
    const text = repo.read(file).replaceAll(from, to);
    const isOwn = file === filesOf(from).product;
    repo
      .remove(file)
      .write(file.replaceAll(from, to), isOwn ? text.replace(/^name: .*/m, `name: ${to.split('_')[1]}`) : text);
  }
}

const EDITS: Record<string, Edit> = {
  'reword a table': (repo, dice) =>
    rewrite(repo, someTable(repo, dice), /\w+ wording/, `${dice.pick(['First', 'Other', 'Third'])} wording`),
  'change a column': (repo, dice) =>
    rewrite(repo, someTable(repo, dice), /type: .*/, `type: ${dice.pick(['integer', 'numeric', 'int;eger'])}`),
  'change what is PII': (repo, dice) =>
    rewrite(repo, someTable(repo, dice), /(?<=text\n)( {4}pii: .*\n)?/, dice.pick(['', '    pii: true\n'])),
  'misspell a key': (repo, dice) => repo.replace(someTable(repo, dice), 'description', 'descriptoin'),
  'break YAML': (repo, dice) => repo.append(dice.pick(matching(repo, /^data-products.*\.yaml$/)), 'a: [\n'),
  'add a table': (repo, dice) =>
    repo.write(someProduct(repo, dice).table.replace('facts.', 'more.'), tableFile(dice.pick(['more', 'facts']))),
  'add an ignored table': (repo, dice) =>
    repo.write(
      someProduct(repo, dice).table.replace('facts.', 'draft.local.'),
      tableFile(dice.pick(['draft', 'Draft'])),
    ),
  'ignore a product file': (repo, dice) => {
    const { code, table } = someProduct(repo, dice);
    repo.move(code, code.replace('build.', 'build.local.')).replace(table, 'build.py', 'build.local.py');
  },
  'delete an ignored file': (repo, dice) => repo.remove(dice.pick(matching(repo, /\.local\./))),
  'delete a file': (repo, dice) => repo.remove(dice.pick(matching(repo, /^data-products\//))),
  'edit build code': (repo, dice) => repo.append(someProduct(repo, dice).code, '# checked\n'),
  'change a freshness': (repo, dice) =>
    rewrite(repo, someProduct(repo, dice).port, /freshness: .*/, `freshness: ${dice.pick(['1d', '2d', '3d'])}`),
  'change a schedule': (repo, dice) => rewrite(repo, someProduct(repo, dice).source, /.(?="$)/m, dice.pick(['*', '1'])),
  'add a reader': (repo, dice) =>
    repo.append(someProduct(repo, dice).port, `    - product: ${dice.pick([...folders(repo), 'ca_nobody'])}\n`),
  'remove a reader': (repo, dice) => rewrite(repo, someProduct(repo, dice).port, / {4}- product: .*\n/, ''),
  'make PII readers': (repo, dice) => repo.replace(someProduct(repo, dice).port, ' readers', ' pii_readers'),
  'connect two products': (repo, dice) => {
    const [reader, producer] = [dice.pick(folders(repo)), dice.pick(folders(repo))];
    repo.write(`${filesOf(reader).dir}/inputs/${producer}/port.yaml`, `schema_version: 1\nfrom: ${producer}\n`);
    repo.replace(filesOf(reader).product, 'inputs: [', `inputs: [${producer}, `);
    repo.append(filesOf(producer).port, `    - product: ${reader}\n`);
  },
  'move a port to another product': (repo, dice) => {
    const [from, to] = [dice.pick(folders(repo)), dice.pick(folders(repo))];
    repo.move(`${filesOf(from).dir}/outputs/${from}`, `${filesOf(to).dir}/outputs/${from}`);
  },
  'change a name': (repo, dice) =>
    rewrite(repo, someProduct(repo, dice).product, /^name: .*/m, `name: ${dice.pick(['loans', 'usage', 'other'])}`),
  'edit a model': (repo, dice) => {
    const other = dice.pick(folders(repo));
    const reads = ['1', `{{ ref('${other}__facts') }}`, `{{ source('${other}', 'facts') }}`];
    repo.append(someModel(repo, dice), `, ${dice.pick([...reads, `{{ source('${other}_private', 'raw') }}`])}\n`);
    if (dice.chance(0.7)) parse(repo);
  },
  'add a file to models': (repo, dice) =>
    repo.write(
      `${someProduct(repo, dice).dir}/models/${dice.pick(['helper.sql', 'helper.py', 'helper.local.py'])}`,
      '1\n',
    ),
  'delete the macro': (repo) => repo.remove(SCHEMA_MACRO),
  'edit the macro': (repo) => repo.replace(SCHEMA_MACRO, 'generate_schema_name', 'generate_schema_nome'),
  'edit the dbt project': (repo, dice) =>
    dice.chance(0.3) ? repo.remove('dbt_project.yml') : rewrite(repo, 'dbt_project.yml', /data-products\/\w+/, 'other'),
  'run dbt parse': parse,
  'spoil the manifest': (repo, dice) => (dice.chance(0.5) ? repo.remove(MANIFEST) : repo.write(MANIFEST, '{"nodes":')),
  'forge the manifest': (repo, dice) => {
    const forged = new TestRepo(repo.files).append(
      someModel(repo, dice),
      `{{ ref('${dice.pick(folders(repo))}__facts') }}`,
    );
    repo.write(MANIFEST, manifestOf(forged));
  },
  'change a root setting': (repo, dice) => {
    const settings = [
      'severity: warning',
      'orchestrator: dagster',
      'warehouse: duckdb',
      'orchestrator: cron',
      'output_dir: generated/dags',
      'conventions: { domains: [other] }',
      'conventions: { names: { role: "r_{name}" } }',
      'conventions: { names: { role: "{nothing}" } }',
      'sevirity: none',
    ];
    repo.write('datapatchbay.yaml', `schema_version: 1\n${dice.pick(settings)}\n`);
  },
  'edit a generated dbt file': (repo, dice) => repo.append(someDbtFile(repo, dice), '# mine\n'),
  'delete a generated dbt file': (repo, dice) => repo.remove(someDbtFile(repo, dice)),
  'write tests by hand': (repo, dice) => repo.write(`${someProduct(repo, dice).dir}/tests/by_hand.sql`, 'select 1\n'),
  'edit a pipeline': (repo, dice) => repo.replace(dice.pick(matching(repo, /^generated\//)), 'import', 'impart'),
  'delete a pipeline': (repo, dice) => repo.remove(dice.pick(matching(repo, /^generated\//))),
  'write a pipeline by hand': (repo, dice) => repo.write(someProduct(repo, dice).pipeline, 'print("mine")\n'),
  'refresh the dbt files': refreshDbtFiles,
  'add a product': (repo, dice) => {
    const folder = dice.pick(['ca_extra', 'agg_extra', 'ca_spare'].filter((name) => !folders(repo).includes(name)));
    addProduct(repo, folder, { reads: [dice.pick(folders(repo))], dbt: dice.chance(0.5) });
  },
  'rename a product': renameProduct,
  'delete a product': (repo, dice) => repo.remove(someProduct(repo, dice).dir),
};

/** A changed copy of the repo. Half of the edits are followed by what a careful user runs next. */
export function randomEdit(before: TestRepo, dice: Dice): { name: string; repo: TestRepo } {
  for (;;) {
    const [name, edit] = dice.pick(Object.entries(EDITS));
    const repo = new TestRepo(before.files);
    try {
      edit(repo, dice);
    } catch {
      continue;
    }
    const followedUp = !/manifest|generated|dbt/.test(name) && dice.chance(0.5);
    return followedUp ? { name: `${name}, generate, parse`, repo: parse(refreshDbtFiles(repo)) } : { name, repo };
  }
}
