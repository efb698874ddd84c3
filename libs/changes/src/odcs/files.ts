import { createRequire } from 'node:module';
import type * as Yaml from 'yaml';
import { ExactNumber, type GeneratedFile, generatedHeader, joinPath, lazy, type Repo } from '#core';
import { contractOf } from './contract.js';

/** On demand, since `dpb diff` shares this package and writes no YAML. */
const yaml = lazy((): typeof Yaml => createRequire(import.meta.url)('yaml'));

const exactNumbers: Yaml.ScalarTag = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  identify: (value) => value instanceof ExactNumber,
  resolve: Number,
  stringify: ({ value }) => {
    const { text, literal } = value as ExactNumber;
    return /\d/.test(literal) ? literal : text;
  },
};

/** Tools in Python read YAML 1.1, where `no` and `2027-03-01` are not text unless they are quoted. */
function yamlOf(contract: object): string {
  return yaml().stringify(contract, {
    compat: 'yaml-1.1',
    customTags: [exactNumbers],
    aliasDuplicateObjects: false,
    lineWidth: 0,
  });
}

/** One ODCS contract for each output port of these products, which must be valid. */
export function odcsFiles(repo: Repo, folders: readonly string[], outputDir: string, version: string): GeneratedFile[] {
  return folders
    .flatMap((folder) => repo.product(folder) ?? [])
    .flatMap((product) =>
      product.outputs.map((port) => ({
        path: joinPath(outputDir, `${port.name}.odcs.yaml`),
        text: generatedHeader('#', port.file, 'dpb export odcs') + yamlOf(contractOf(repo, product, port, version)),
      })),
    );
}
