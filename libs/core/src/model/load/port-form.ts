import { type Problem, problem } from '../../syntax/problems/problem.js';
import { quoted } from '../../syntax/text/wording.js';
import type { YamlDocument } from '../../syntax/yaml/parse.js';
import type { ValueMap } from '../../syntax/yaml/value.js';
import type { Port } from '../product.js';
import { FORMAT_RULES } from './rules.js';

type Form = Port['form'];

const FORM_NAMES: Readonly<Record<Form, string>> = {
  output: 'an output port',
  source: 'a source input',
  product: 'a product input',
};

const FORMS_OF_KEY: Readonly<Record<string, readonly Form[]>> = {
  kind: ['output', 'source'],
  freshness: ['output'],
  access: ['output'],
  from: ['product'],
  uses: ['product'],
  source: ['source'],
  schedule: ['source'],
};

export function formOf(side: 'inputs' | 'outputs', value: ValueMap | undefined): Form {
  if (side === 'outputs') return 'output';
  return (value?.from ?? undefined) === undefined ? 'source' : 'product';
}

/** Reports the keys that belong to another form, and gives the content without them. */
export function withoutForeignKeys({ value, at }: YamlDocument, form: Form, problems: Problem[]): ValueMap {
  const foreign = Object.keys(FORMS_OF_KEY).filter(
    (key) => (value[key] ?? null) !== null && !FORMS_OF_KEY[key]?.includes(form),
  );
  if (foreign.length === 0) return value;
  for (const key of foreign) {
    const owners = FORMS_OF_KEY[key]?.map((owner) => FORM_NAMES[owner]).join(' or ');
    const cause = `${quoted(key)} belongs to ${owners}, but this is ${FORM_NAMES[form]}`;
    problems.push(problem(FORMAT_RULES.portForm, at.child(key).keyPosition(), cause, `remove it`));
  }
  return Object.fromEntries(Object.entries(value).filter(([key]) => !foreign.includes(key)));
}
