import { chooseFrom, quoted } from '#core';
import { inconclusive, NoStructure } from '../report/diagnostic.js';
import { tableSchemaType } from './declared-types.js';
import type { Asset, DeclaredType, Policy } from './model.js';
import { type Keys, rejectNearMisses, rejectOtherWordsForRequired } from './near-miss.js';
import type { Node } from './node.js';

type Mode = Policy & { readonly isMandatory: boolean };

const EXACT: Mode = { isMandatory: true, allowsAdditional: false, enforcesOrder: true };
const FIELDS_MATCH = new Map<string, Mode>([
  ['exact', EXACT],
  ['equal', { isMandatory: true, allowsAdditional: false, enforcesOrder: false }],
  ['subset', { isMandatory: true, allowsAdditional: true, enforcesOrder: false }],
  ['superset', { isMandatory: false, allowsAdditional: false, enforcesOrder: false }],
  ['partial', { isMandatory: false, allowsAdditional: true, enforcesOrder: false, needsOneDeclared: true }],
]);
const SCHEMA_KEYS: Keys = {
  decisive: ['fields', 'fieldsMatch', 'primaryKey', 'uniqueKeys', 'foreignKeys'],
  lookalikes: ['primaryKeys'],
};
const FIELD_KEYS: Keys = { decisive: ['type', 'itemType', 'constraints'], synonyms: { logicalType: 'type' } };

function modeOf(schema: Node): Mode {
  // The official profile mistypes it as a list, so packages that satisfy that profile hold a list of one.
  const [node, ...others] = schema.get('fieldsMatch').oneOrMany();
  const name = others.length > 0 ? schema.get('fieldsMatch').text() : node?.text();
  if (name === undefined) return EXACT;
  return (
    FIELDS_MATCH.get(name) ??
    node?.reject(`unknown fieldsMatch ${quoted(name)}; ${chooseFrom(name, FIELDS_MATCH.keys())}`) ??
    EXACT
  );
}

function typeOf(field: Node): DeclaredType | undefined {
  const type = tableSchemaType(field.get('type').text());
  // `arrayItem` is frictionless's way to type the items of an array.
  const items = tableSchemaType(field.get('itemType').text() ?? field.get('arrayItem').get('type').text());
  const { value: format = 'default' } = field.get('format');
  return type && { ...type, items, hasDetail: format !== 'default' && format !== 'any' };
}

function isRequired(field: Node): boolean {
  const required = field.get('constraints').get('required');
  if (required.isAbsent && field.get('required').value === true)
    field.get('required').reject("'required' has no effect beside a field's name; move it into 'constraints'");
  for (const owner of [field, field.get('constraints')])
    rejectOtherWordsForRequired(owner, required, "'required: true' in its 'constraints'");
  return required.boolean() === true;
}

/** The fields that a primary or unique key names. */
function keyFields(owners: readonly Node[], names: readonly string[]): Set<unknown> {
  const keys = owners.flatMap((owner) => [owner.get('primaryKey'), ...owner.get('uniqueKeys').items()]);
  const fields = keys
    .flatMap((key) => key.oneOrMany())
    .map((node) => {
      const name = node.requiredText();
      if (name === undefined || names.includes(name)) return name;
      return node.reject(`the key names ${quoted(name)}, which is no field; ${chooseFrom(name, names)}`);
    });
  // The standard's own examples write `primaryKeys`, and not always with the name of a field.
  const plural = owners.flatMap((owner) => [owner.get('primaryKeys').value].flat());
  return new Set([...fields, ...plural]);
}

export function readTableSchema(
  schema: Node | NoStructure | undefined,
  resource: Node,
): Pick<Asset, 'columns' | 'policy'> {
  const missing = inconclusive(
    'SCHEMA_MISSING',
    "the resource has no 'schema' with fields to hold a file against; declare one",
  );
  if (schema === undefined || schema instanceof NoStructure) return { columns: schema ?? missing, policy: EXACT };
  rejectNearMisses(schema, SCHEMA_KEYS);
  const mode = modeOf(schema);
  if (schema.get('fields').isAbsent) schema.get('fields').mustBe('a list');
  const fields = schema
    .get('fields')
    .maps()
    .map((node) => ({ node, name: node.get('name').requiredText() ?? '' }));
  const keys = keyFields(
    [schema, resource],
    fields.map(({ name }) => name),
  );
  const columns = fields.map(({ node, name }) => {
    rejectNearMisses(node, FIELD_KEYS);
    rejectNearMisses(node.get('constraints'), { decisive: ['required'] });
    return { name, type: typeOf(node), isMandatory: mode.isMandatory || keys.has(name) || isRequired(node) };
  });
  return { columns: columns.length > 0 ? columns : missing, policy: mode };
}
