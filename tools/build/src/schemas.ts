import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import standalone from 'ajv/dist/standalone/index.js';
import { FILE_SCHEMAS } from '../../../libs/core/src/model/schema/definitions.js';

const COMPILED = 'libs/core/src/model/schema/compiled.js';

/** Writes the published JSON Schemas, and validators that need no ajv at run time. */
export function writeSchemas(): void {
  const ajv = new Ajv({ allErrors: true, allowUnionTypes: true, messages: false, code: { source: true, esm: true } });
  mkdirSync('dist/schemas', { recursive: true });
  for (const [kind, schema] of Object.entries(FILE_SCHEMAS)) {
    ajv.addSchema(schema, kind);
    writeFileSync(`dist/schemas/${kind}.json`, `${JSON.stringify(schema, null, 2)}\n`);
  }
  // tsc emits nothing for a hand-written declaration, though the published ones import it.
  cpSync('libs/core/src/model/schema/compiled.d.ts', 'dist/types/libs/core/src/model/schema/compiled.d.ts');
  const kinds = Object.keys(FILE_SCHEMAS);
  const validators = standalone.default(ajv, Object.fromEntries(kinds.map((kind) => [kind, kind])));
  writeFileSync(
    COMPILED,
    `${validators}\nexport const validators = { ${kinds.join(', ')} };\nexport const schemas = ${JSON.stringify(FILE_SCHEMAS)};\n`,
  );
}
