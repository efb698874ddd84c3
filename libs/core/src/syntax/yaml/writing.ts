import { createRequire } from 'node:module';
import type * as Yaml from 'yaml';
import { lazy } from '../lazy.js';
import { ExactNumber } from './value.js';

/** The `yaml` package, on demand: loading it takes longer than validating a small repo. */
export const yamlPackage = lazy((): typeof Yaml => createRequire(import.meta.url)('yaml'));

/**
 * The options with which that package writes a value. dbt and other tools in Python read YAML 1.1, where `no` and
 * `2027-03-01` are not text unless they are quoted.
 */
export function portableYaml(spell: (number: ExactNumber) => string): Yaml.SchemaOptions & Yaml.CreateNodeOptions {
  const exactNumber: Yaml.ScalarTag = {
    tag: 'tag:yaml.org,2002:float',
    default: true,
    identify: (value) => value instanceof ExactNumber,
    resolve: Number,
    stringify: ({ value }) => spell(value as ExactNumber),
  };
  return { compat: 'yaml-1.1', aliasDuplicateObjects: false, customTags: [exactNumber] };
}
