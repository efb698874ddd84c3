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

/** Whether a quoted value needs a cast to meet such a column. Where types are strict, it compares only with text. */
export function needsCast({ root, registry }: ProductContext, type: string): boolean {
  return root.warehouses.some((name) => {
    const native = registry.warehouses.get(name)?.nativeType?.(type);
    return native !== undefined && !/^(var)?char\b/i.test(native);
  });
}
