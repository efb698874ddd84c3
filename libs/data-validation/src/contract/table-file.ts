import type { Table } from '#core';
import type { Asset, Contract } from './model.js';
import { unbound } from './selection.js';
import { sqlType } from './sql-type.js';

export function tableContract(table: Table): Contract {
  const asset: Asset = {
    name: table.name,
    aliases: [],
    isApplicable: true,
    columns: table.columns.map(({ name, type }) => ({ name, type: sqlType(type), isMandatory: true })),
    policy: { allowsAdditional: true, enforcesOrder: false },
    binding: unbound('BINDING_MISSING', 'a table file names no data files; pass them with --data'),
    unsupported: [],
  };
  return { assets: [asset], relationships: [] };
}
