import { FORMAT_RULES } from '../../model/load/rules.js';
import type { Rule } from '../../model/plugin/rule.js';
import { quoted } from '../../syntax/text/wording.js';

/** The part of `invalid-value` that only shows once the templates are filled in for a product. */
export const derivedNames: Rule = {
  ...FORMAT_RULES.invalidValue,
  *checkProduct({ product: { names, at }, root }) {
    if (names === undefined) return;
    // A `product:` reader stands for this role, so it is held to the same rule as a role that is written out.
    if (names.role.toLowerCase() === 'public') {
      yield {
        at: at.child('name'),
        cause: `this product's role would be ${quoted(names.role)}, which is everyone on Postgres`,
        fix: 'change the name or the role template',
      };
    }
    // It is the templates' mistake, so the message names no product and is reported once.
    if (names.privateSchema === names.publishedSchema) {
      const { private_port: built, published_schema: published } = root.conventions.names;
      yield {
        at: (published.level === 'root' ? published : built).at,
        cause:
          "the templates 'private_port' and 'published_schema' give the same schema, so publishing would overwrite the built tables",
        fix: 'change one',
      };
    }
  },
};
