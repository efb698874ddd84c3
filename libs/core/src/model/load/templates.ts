import { type Problem, problem, type Site } from '../../syntax/problems/problem.js';
import { quoted } from '../../syntax/text/wording.js';
import { placeholdersIn } from '../naming.js';
import { FORMAT_RULES } from './rules.js';

const FURTHER_PLACEHOLDERS: Readonly<Record<string, readonly string[]>> = {
  dbt_model: ['dataproduct', 'table'],
  build_connection: ['dataproduct'],
};

export function templateProblems(key: string, template: string, at: Site): Problem[] {
  const allowed = ['name', 'kind.prefix', 'kind.name', ...(FURTHER_PLACEHOLDERS[key] ?? [])];
  const unknown = placeholdersIn(template).filter((placeholder) => !allowed.includes(placeholder));
  const strayBrace = /[{}]/.test(template.replace(/\{[^{}]*\}/g, ''));
  if (unknown.length === 0 && !strayBrace) return [];
  const found = strayBrace
    ? 'an unmatched brace'
    : `the unknown placeholder ${unknown.map((text) => quoted(`{${text}}`)).join(', ')}`;
  const available = allowed.map((placeholder) => `{${placeholder}}`).join(', ');
  return [
    problem(FORMAT_RULES.templatePlaceholder, at, `the template ${quoted(key)} has ${found}`, `use ${available}`),
  ];
}
