import type { ProductContext } from '#core';
import { jinjaString, jinjaText } from './jinja.js';

/** The type of a contract's column for dbt. The file is the same in every environment, so Jinja picks the spelling. */
export function dataType({ root, registry }: ProductContext, type: string): string {
  const [own = type, ...others] = root.warehouses.map(
    (name) => registry.warehouses.get(name)?.nativeType?.(type) ?? type,
  );
  const exceptions = others.flatMap((spelling, index) =>
    spelling === own
      ? []
      : `${jinjaString(spelling)} if target.type == ${jinjaString(root.warehouses[index + 1] ?? '')} else `,
  );
  return exceptions.length > 0 ? `{{ ${exceptions.join('')}${jinjaString(own)} }}` : jinjaText(own);
}
