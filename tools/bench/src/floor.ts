// The least that any validator must do: read and parse each contract file, the manifest and the models' SQL.
import { existsSync, readdirSync, readFileSync } from 'node:fs';

// Its CommonJS build is the faster one.
const { load }: typeof import('js-yaml') = require('js-yaml');
const sql: typeof import('@guanmingchiu/sqlparser-ts') = require('@guanmingchiu/sqlparser-ts');

const parse = (file: string): unknown => load(readFileSync(file, 'utf8'));

function parseModels(dir: string): void {
  for (const name of existsSync(dir) ? readdirSync(dir) : []) {
    if (name.endsWith('.sql'))
      sql.parse(readFileSync(`${dir}/${name}`, 'utf8').replace(/\{\{.*?\}\}/g, 't'), 'postgresql');
  }
}

void sql.init().then(() => {
  parse('datapatchbay.yaml');
  for (const folder of readdirSync('data-products')) {
    const dir = `data-products/${folder}`;
    parse(`${dir}/dataproduct.yaml`);
    for (const side of [`${dir}/inputs`, `${dir}/outputs`]) {
      for (const port of readdirSync(side)) {
        for (const file of readdirSync(`${side}/${port}`)) parse(`${side}/${port}/${file}`);
      }
    }
    parseModels(`${dir}/models`);
  }
  JSON.parse(readFileSync('target/manifest.json', 'utf8'));
});
