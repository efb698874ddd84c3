import { DBT_SCHEMA_MACRO, schemaNaming } from '#integrations';
import { splice } from '../edit/splice.js';
import { mapOf } from '../reshape/values.js';
import { readText } from '../text-file.js';
import type { Importing } from './importing.js';

const HEAD = /\{%[-+]?\s*macro\s+(\w+__)?generate_(schema|alias|database)_name\s*\(\s*(\w+)[^,]*,\s*(\w+)[^%]*%\}/;

/** The project's rules for naming relations go on holding for all that is outside the products. */
export function adaptNamingMacros({ draft, layout, existing, original, todo }: Importing): void {
  const { overrideFile } = schemaNaming(draft.files, existing.project);
  for (const macro of layout.code) {
    const head = macro.kind === 'macro' && !/\bdpb_\w*schema/.test(macro.text) ? HEAD.exec(macro.text) : null;
    if (head === null) continue;
    const [whole, dispatched, what, custom, node] = head;
    if (dispatched && what !== 'schema') {
      todo.add('naming', macro.name);
      continue;
    }
    const inProduct =
      what === 'schema' ? `dpb_product_schema(${node})` : `default__generate_${what}_name(${custom}, ${node})`;
    const end = head.index + whole.length;
    macro.text = splice(
      macro.text,
      { start: end, end },
      `\n    {%- if dpb_product_schema(${node}) %}{{ return(${inProduct}) }}{% endif %}`,
    );
    if (
      what !== 'schema' ||
      original.isRoot ||
      readText(draft.files, overrideFile)?.replaceAll('\r', '') !== DBT_SCHEMA_MACRO
    )
      continue;
    draft.remove(overrideFile);
    existing.code = existing.code.filter(({ path }) => path !== overrideFile);
  }
}

/** Lists the macros that replace one of dbt's own, or of its adapter. */
export function listOverrides({ layout, original, todo }: Importing): void {
  const { macros, metadata } = original.artifacts?.manifest ?? {};
  const packages = ['dbt', `dbt_${mapOf(metadata).adapter_type}`];
  const builtIn = Object.values(mapOf(macros))
    .map(mapOf)
    .filter((macro) => packages.includes(String(macro.package_name)));
  const bare = (name: string): string => name.replace(/^[a-z]+__/, '');
  const names = new Set([
    'ref',
    'source',
    ...builtIn.map(({ name }) => bare(String(name).replace(/^(materialization_.*)_[a-z]+$/, '$1'))),
  ]);
  for (const { kind, name } of original.isRoot ? [] : layout.code) {
    if (kind === 'macro' && names.has(bare(name)) && !/generate_(?:schema|alias|database)_name$/.test(name))
      todo.add('override', name);
  }
}
