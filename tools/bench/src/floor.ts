// The least that any validator must do: read and parse each contract file and the manifest, with the fastest parsers.
import { readdirSync, readFileSync } from 'node:fs';
import { load } from 'js-yaml';

const parse = (file: string): unknown => load(readFileSync(file, 'utf8'));

parse('datapatchbay.yaml');
for (const folder of readdirSync('data-products')) {
  const dir = `data-products/${folder}`;
  parse(`${dir}/dataproduct.yaml`);
  for (const side of [`${dir}/inputs`, `${dir}/outputs`]) {
    for (const port of readdirSync(side)) {
      for (const file of readdirSync(`${side}/${port}`)) parse(`${side}/${port}/${file}`);
    }
  }
}
JSON.parse(readFileSync('target/manifest.json', 'utf8'));
