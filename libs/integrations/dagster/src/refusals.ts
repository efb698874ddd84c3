import { isPythonName, type Plan, quoted } from '#core';

const RESERVED_NAMES =
  'context conf config meta arg_dict dict input_arg_dict output_arg_dict int str float bool input output type'.split(
    ' ',
  );

export function refusals({ product, connection, buildConnection }: Plan): string[] {
  const reasons: string[] = [];
  const { folder } = product;
  if (!isPythonName(folder.replace(/^\d/, '_')) || RESERVED_NAMES.includes(folder)) {
    reasons.push(
      `Dagster rejects a job named ${quoted(folder)}; change the name so that it has only letters, digits and '_', and is no reserved word`,
    );
  }
  const schema = product.names.privateSchema;
  if (product.tables.length > 0 && !/^[\w.-]+$/.test(schema)) {
    reasons.push(
      `Dagster rejects an asset in the schema ${quoted(schema)}; make the private_port template give only letters, digits, '_', '.' and '-'`,
    );
  }
  for (const [key, name] of Object.entries({ connection, build_connection: buildConnection })) {
    if (name === undefined || (isPythonName(name) && !name.startsWith('_'))) continue;
    reasons.push(
      `Dagster rejects a resource named ${quoted(name)}; give ${key} a name that starts with a letter and is a Python identifier`,
    );
  }
  const pool = product.settings.run.pool.value;
  if (pool !== undefined && /\s/.test(pool)) {
    reasons.push(`Dagster rejects a pool named ${quoted(pool)}; take the spaces out of run.pool`);
  }
  return reasons;
}
