import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { type GeneratedFile, generatedHeader, joinPath } from '#core';
import type { Catalog, SiteData } from './format.js';

/** All that a catalog consists of, whatever the repo holds. */
export const SITE_FILES = ['index.html', 'catalog.css', 'catalog.js', 'data.js', 'lineage.js', 'catalog.json'] as const;

export interface SiteOptions extends Omit<SiteData, 'catalog'> {
  readonly dir: string;
  /** The root file, which the headers name. */
  readonly rootFile: string;
}

function builtFile(name: string): string {
  const manifest = createRequire(import.meta.url).resolve('datapatchbay/package.json');
  return readFileSync(path.join(path.dirname(manifest), 'dist/catalog', name), 'utf8');
}

/** A page on `file://` cannot fetch, so data comes as a script. A browser parses JSON faster than a literal. */
function dataScript(variable: string, json: string): string {
  return `var ${variable} = JSON.parse('${json.replaceAll('\\', '\\\\').replaceAll("'", "\\'")}');\n`;
}

export function siteFiles(
  { relations, ...catalog }: Catalog,
  { dir, rootFile, ...settings }: SiteOptions,
): GeneratedFile[] {
  const header = (comment: Parameters<typeof generatedHeader>[0]): string =>
    generatedHeader(comment, rootFile, 'dpb catalog');
  // Each large part is turned into JSON once, and used twice.
  const [catalogJson, relationsJson] = [JSON.stringify(catalog), JSON.stringify(relations)];
  const siteJson = `${JSON.stringify(settings).slice(0, -1)},"catalog":${catalogJson}}`;
  const texts: Record<(typeof SITE_FILES)[number], string> = {
    'index.html': header('<!--') + builtFile('index.html'),
    'catalog.css': header('/*') + builtFile('catalog.css'),
    'catalog.js': header('/*') + builtFile('catalog.js'),
    'data.js': header('/*') + dataScript('dpbSite', siteJson),
    'lineage.js': header('/*') + dataScript('dpbRelations', relationsJson),
    'catalog.json': `${header('json')}${catalogJson.slice(1, -1)},"relations":${relationsJson}}\n`,
  };
  return SITE_FILES.map((name) => ({ path: joinPath(dir, name), text: texts[name] }));
}
