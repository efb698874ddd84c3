import { groupBy, type ValueMap } from '#core';
import type { Migration } from './migration.js';
import { listOf, mapOf } from './original.js';
import { modernised, propertiesFile } from './properties.js';

/** The sources point at the same tables as before. */
export function addSources({ draft, product, original, renaming, newName, remark }: Migration): void {
  const declared = original.declarations.filter(({ section }) => section === 'sources');
  const seeds = new Set(original.code.filter(({ kind }) => kind === 'seed').map(({ name }) => name));
  const sources = declared.map(({ file, name, properties }): ValueMap => {
    for (const table of listOf(properties.tables).map(mapOf)) {
      const identifier = String(table.identifier ?? table.name);
      if (!seeds.has(identifier)) continue;
      const fix = `if the seed filled it, read ref('${newName(identifier)}') instead`;
      remark(
        file,
        `the source table ${name}.${table.name} is named like a seed, which now loads into the private schema; ${fix}`,
      );
    }
    return { name: newName(name), schema: name, ...modernised(renaming.inValue(file, properties), original.docs) };
  });
  if (sources.length > 0) draft.create(`${product.dir}/models/_external.yml`, propertiesFile('sources', sources));
  for (const [file, inFile] of groupBy(declared, ({ file }) => file)) {
    const names = inFile.map(({ name }) => name).join(', ');
    remark(
      file,
      `the sources ${names} are read as before; on Postgres, let the role ${product.names.role} select from them`,
    );
  }
}
