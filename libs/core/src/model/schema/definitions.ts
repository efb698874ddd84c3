import { type Static, type TObject, type TProperties, type TSchema, type TUnsafe, Type } from '@sinclair/typebox';
import type { Scalar, ValueMap } from '../../syntax/yaml/value.js';

// Only the build runs this file. The engine uses its types, and the validators compiled from it.

const { Optional: optional } = Type;

const text = (description: string) => Type.String({ description });
const filledText = (description: string) => Type.String({ description, pattern: '\\S' });
const list = <T extends TSchema>(items: T, description: string, minItems = 0) =>
  Type.Array(items, { description, ...(minItems > 0 && { minItems }) });
const freeMap = (description: string) => Type.Unsafe<ValueMap>({ type: 'object', description });
const choice = <const T extends string>(choices: T[], description: string) =>
  Type.Unsafe<T>({ type: 'string', enum: choices, description });
const record = <T extends TProperties>(properties: T, description: string) =>
  Type.Object(properties, { description, additionalProperties: false });

const mapOf = <T extends TSchema>(values: T, description: string) =>
  Type.Unsafe<Record<string, Static<T>>>({ type: 'object', description, additionalProperties: values });

const meta = optional(freeMap('Anything you like. datapatchbay does not check it.'));
const severity = (description: string) => optional(choice(['error', 'warning', 'none'], description));
const deprecated = (what: string) => optional(text(`The date (YYYY-MM-DD) from which this ${what} may be removed.`));
const replacedBy = (what: string) =>
  optional(filledText(`What readers of this deprecated ${what} should use instead.`));

function file<T extends TProperties>(title: string, description: string, properties: T) {
  const version = Type.Unsafe<1>({ enum: [1, '1'], description: 'The version of the file format.' });
  return Type.Object(
    { schema_version: version, ...properties, meta },
    { $schema: 'http://json-schema.org/draft-07/schema#', title, description, additionalProperties: false },
  );
}

const buildSettings = {
  executor: optional(filledText('What builds the tables: python, dbt, or one from a plugin.')),
  runtime: optional(filledText('Where Python builds run: worker, docker, kubernetes, or one from a plugin.')),
  image: optional(filledText('The image of the docker and kubernetes runtimes.')),
  container: optional(freeMap('Arguments for the container operator, passed as written. The nearest map wins whole.')),
  severity: severity('What a broken rule does unless it says otherwise: fail the run, be reported, or nothing.'),
};

const orchestrator = optional(filledText('What runs the pipeline: airflow, dagster, local, or one from a plugin.'));

const buildConnection = optional(
  filledText("The template for the connection that a product's builds and rules use, such as dp_{dataproduct}."),
);

const run = optional(
  record(
    {
      retries: optional(Type.Integer({ description: 'How often a failed step is tried again.', minimum: 0 })),
      retry_delay: optional(text('The wait before each retry, such as 30s or 5m.')),
      timeout: optional(text('How long a step may take, such as 45m or 2h.')),
      pool: optional(filledText("The orchestrator's pool that the steps run in.")),
      on_failure: optional(filledText("path.py:function, from the repo's root. It is called once for a failed run.")),
    },
    'How the pipeline is run. The levels are merged key by key.',
  ),
);

const contacts = optional(
  record(
    {
      email: optional(filledText("The owners' mail address.")),
      slack: optional(filledText("The owners' Slack channel. Quote it, since # starts a comment.")),
      github: optional(filledText('The owners\' GitHub team, such as "@example/shop". Quote it.')),
    },
    'How to reach the owners. The levels are merged key by key.',
  ),
);

const productSettings = {
  ...buildSettings,
  orchestrator,
  build_connection: buildConnection,
  run,
  contacts,
  publish: optional(
    choice(['audited', 'direct'], 'Whether readers see copies that passed their audits, or the built tables.'),
  ),
};

const template = (what: string) =>
  optional(filledText(`The template for ${what}. It may use {name}, {kind.prefix} and {kind.name}.`));

const kind = record({ prefix: text('What {kind.prefix} stands for.') }, 'A kind of product; null removes a default.');

const deployment = {
  output_dir: optional(filledText('The folder of the generated pipelines, inside the repo. Default: generated.')),
  warehouse: optional(
    filledText('Where the tables live: postgres (the default), duckdb, trino, or one from a plugin.'),
  ),
  connection: optional(filledText("The name of the orchestrator's connection to the warehouse. Default: warehouse.")),
  state_schema: optional(filledText('The schema in which runs and publishes are recorded. Default: dpb_state.')),
  monitor: optional(text('When to look for late ports, as five cron fields in UTC. Quote it.')),
};

const dbtInvocation = {
  project_dir: optional(filledText('The dbt project, relative to the deployed repo. Default: the root.')),
  profiles_dir: optional(filledText('The folder of profiles.yml, relative to the project. Default: ~/.dbt.')),
  target: optional(filledText("The target of the profile. Default: the profile's own.")),
  threads: optional(Type.Integer({ description: 'How many models dbt builds at once.', minimum: 1 })),
};

const environment = record(
  {
    ...deployment,
    output_dir: optional(filledText("The folder of its pipelines. Default: the root's, a hyphen and its name.")),
    orchestrator,
    runtime: buildSettings.runtime,
    image: buildSettings.image,
    container: buildSettings.container,
    build_connection: buildConnection,
    run,
    contacts,
    dbt: optional(record(dbtInvocation, 'How dbt is started.')),
  },
  'Where and how things run in one environment. It overrides every level.',
);

const root = file('datapatchbay.yaml', 'The settings of a repo. It holds only what differs from the defaults.', {
  products_dir: optional(filledText('The folder of the products, inside the repo. Default: data-products.')),
  ...deployment,
  ...productSettings,
  environments: optional(mapOf(environment, 'Other places to run the same products, chosen with --env.')),
  rules: optional(
    mapOf(choice(['error', 'warning', 'off'], 'What the rule counts as.'), 'Severities of rules, by their ids.'),
  ),
  plugins: optional(list(filledText('A package, or a path in the repo.'), 'Plugins that add integrations.')),
  dbt: optional(
    record(
      {
        ...dbtInvocation,
        manifest: optional(filledText('What `dbt parse` writes. Default: target/manifest.json.')),
      },
      'Where the dbt project and its files are.',
    ),
  ),
  conventions: optional(
    record(
      {
        kinds: optional(
          Type.Unsafe<Record<string, Static<typeof kind> | null>>({
            type: 'object',
            description: 'Kinds of product, beside source-aligned, aggregate and consumer-aligned.',
            additionalProperties: { ...kind, type: ['object', 'null'] },
          }),
        ),
        domains: optional(list(filledText('A business area.'), 'The domains that exist. Empty: any domain, or none.')),
        deprecation_notice: optional(text('The least notice that a deprecation gives its readers. Default: 30d.')),
        names: optional(
          record(
            {
              dataproduct: template("a product's folder"),
              output_port: template('the default output port'),
              private_port: template('the default source port and the private schema'),
              published_schema: template('the schema of the audited copies'),
              role: template("a product's warehouse role"),
              dbt_model: template('a dbt model, from {dataproduct} and {table}'),
            },
            'How names are derived.',
          ),
        ),
      },
      'The naming conventions that every product follows.',
    ),
  ),
});

const portNames = (description: string) => optional(list(filledText("The name of a port's folder."), description));

const dataproduct = file('dataproduct.yaml', 'A data product: some tables, their code, and who answers for them.', {
  name: filledText("The product's name in snake_case, without its kind's prefix."),
  kind: filledText('One of the kinds of the conventions, such as source-aligned, aggregate or consumer-aligned.'),
  owner: filledText('Who answers for the numbers.'),
  technical_owner: optional(text('Who maintains the code.')),
  domain: optional(text('The business area.')),
  description: optional(text('What the product is for.')),
  inputs: portNames('The ports under inputs/, where data comes in.'),
  outputs: portNames('The ports under outputs/, where data is offered.'),
  ...productSettings,
});

/** A string or a mapping. With `if`, unlike `anyOf`, a mistake gives the errors of one form only. */
function either<S extends TSchema, M extends TSchema>(short: S, long: M): TUnsafe<Static<S> | Static<M>> {
  // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
  return Type.Unsafe({ if: { type: 'object' }, then: long, else: short });
}

const reader = either(
  filledText('A warehouse role, as written.'),
  record({ product: filledText('The folder of the reading product.') }, "Stands for that product's role."),
);

const port = file('port.yaml', 'An output port, a product input (it has `from`) or a source input.', {
  description: optional(text('What the port carries.')),
  kind: optional(choice(['schema', 'table'], 'Any number of tables (the default), or exactly one.')),
  freshness: optional(text('Output port: how old its data may be, such as 30m, 24h, 7d or 2w.')),
  access: optional(
    record(
      {
        readers: optional(list(reader, 'Who may read the port. PII columns are NULL for them.')),
        pii_readers: optional(list(reader, 'Who may read the port and see its PII columns.')),
      },
      'Output port: everyone who is granted its views.',
    ),
  ),
  from: optional(filledText('Product input: the output port of another product that it reads.')),
  uses: optional(
    mapOf(
      list(filledText('A column of that table.'), 'The columns that the product uses.'),
      'Product input: the tables and columns that it uses, where its code does not show them.',
    ),
  ),
  source: optional(filledText('Source input: the system that the data comes from.')),
  schedule: optional(text('Source input: when it is loaded, as five cron fields in UTC. Quote it.')),
  ...buildSettings,
});

const ruleSeverity = severity('What breaking this rule does. Default: the cascaded severity.');

function rule<const N extends string, T extends TProperties>(name: N, description: string, properties: T) {
  return record({ rule: choice([name], description), severity: ruleSeverity, ...properties }, description);
}

/** One of several mappings, told apart by their `rule` key. */
function oneRuleOf<T extends TObject[]>(description: string, ...rules: T): TUnsafe<Static<T[number]>> {
  const nameOf = (schema: TObject): string => schema.properties.rule?.enum[0];
  return Type.Unsafe({
    type: 'object',
    required: ['rule'],
    properties: { rule: choice(rules.map(nameOf), description) },
    allOf: rules.map((schema) => ({
      if: { required: ['rule'], properties: { rule: { const: nameOf(schema) } } },
      // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
      then: schema,
    })),
  });
}

const columnRule = either(
  choice(['not_null', 'unique'], 'A rule without arguments.'),
  oneRuleOf(
    'The rule that the column follows.',
    rule('not_null', 'No value is NULL.', {}),
    rule('unique', 'No value occurs twice. NULLs are ignored.', {}),
    rule('accepted_values', 'Every value is one of a list. NULLs are ignored.', {
      values: list(Type.Unsafe<Scalar>({ type: ['string', 'number', 'boolean'] }), 'The values that may occur.', 1),
    }),
  ),
);

const rowCount = (description: string) => optional(Type.Integer({ description, minimum: 0 }));

const tableRule = oneRuleOf(
  'The rule that the table follows.',
  rule('primary_key', 'These columns are never NULL, and together tell the rows apart.', {
    columns: list(filledText('A column of this table.'), 'The columns of the key.', 1),
  }),
  rule('row_count', 'The number of rows is within bounds. Give at least one.', {
    min: rowCount('The fewest rows allowed.'),
    max: rowCount('The most rows allowed.'),
  }),
  rule('sql', 'A query selects no rows.', { sql: filledText('Selects the rows that break the rule.') }),
);

const column = record(
  {
    name: filledText("The column's name in snake_case."),
    type: filledText('Its type, as the warehouse spells it.'),
    description: optional(text('What it holds.')),
    pii: optional(Type.Boolean({ description: "Personal data: NULL for all but the port's PII readers." })),
    rules: optional(list(columnRule, 'Quality rules on this column.')),
    deprecated: deprecated('column'),
    replaced_by: replacedBy('column'),
    meta,
  },
  'A column.',
);

const indexColumns = list(filledText('A column of this table.'), 'The columns of the index, in order.', 1);

const index = either(
  Type.Unsafe<string | string[]>({ ...indexColumns, type: ['string', 'array'], description: 'One column, or a list.' }),
  record({ columns: indexColumns }, 'An index.'),
);

const table = file('A table', 'The contract of a table, and how it is built.', {
  name: filledText("The table's name in snake_case, whatever the file is called."),
  description: optional(text('What a row stands for.')),
  deprecated: deprecated('table'),
  replaced_by: replacedBy('table'),
  columns: list(column, 'The columns that readers get.', 1),
  freshness_column: optional(filledText('The column whose newest value tells how fresh the data is.')),
  rules: optional(list(tableRule, 'Quality rules on the whole table.')),
  indexes: optional(list(index, 'Indexes on the published copy, beside that of the primary key.')),
  build: optional(
    record(
      {
        entrypoint: optional(text("Python: path.py:function, relative to the product's folder.")),
        params: optional(freeMap('Python: keyword arguments for the entrypoint.')),
        needs: optional(list(filledText('A table of this product.'), 'Python: tables that are built first.')),
        model: optional(filledText('dbt: the name of the model. Default: from the dbt_model template.')),
        dbt: optional(freeMap('dbt: merged into the generated properties; columns by name, lists appended.')),
        ...buildSettings,
      },
      'How the table is built. Not part of the contract.',
    ),
  ),
});

export const FILE_SCHEMAS = { root, dataproduct, port, table };

export type FileShapes = { [K in keyof typeof FILE_SCHEMAS]: Static<(typeof FILE_SCHEMAS)[K]> };
