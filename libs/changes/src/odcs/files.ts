import { type GeneratedFile, generatedHeader, joinPath, portableYaml, type Repo, yamlPackage } from '#core';
import { contractOf } from './contract.js';

/** Numbers are in JSON's syntax, which every reader knows. It has none for infinity and NaN. */
function yamlOf(contract: object): string {
  const options = portableYaml(({ text, literal }) => (/\d/.test(literal) ? literal : text));
  return yamlPackage().stringify(contract, { ...options, lineWidth: 0 });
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
