import { readdirSync, readFileSync } from 'node:fs';

/** The licences of the packages in a bundle, whose files are the keys of `inputs`. */
export function licencesOf(inputs: object): string {
  const folders = Object.keys(inputs).flatMap((file) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  return [...new Set(folders)]
    .flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => /^licen[cs]e/i.test(name))
        .map((name) => `# ${folder.split('node_modules/').at(-1)}\n\n${readFileSync(`${folder}/${name}`, 'utf8')}`),
    )
    .join('\n');
}
