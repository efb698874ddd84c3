import { execFile, execFileSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { promisify } from 'node:util';

const JSON_COMMANDS = [
  'validate',
  'generate',
  'list',
  'describe sa_jaffle_orders',
  'describe agg_jaffle_sales',
  'config',
  'explain unknown-key',
  'retire sa_gone',
  'diff --base HEAD',
  'export odcs',
  'data validate data-products/sa_jaffle_orders',
  'contract validate data-products/sa_jaffle_orders',
  'init',
  'new --name extra --kind aggregate --owner Finance',
  'connect extra sa_jaffle_orders',
  'describe nothing',
];

function keyPaths(value: unknown, path: string): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => keyPaths(item, `${path}[]`));
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([key, item]) => [`${path}.${key}`, ...keyPaths(item, `${path}.${key}`)]);
}

/**
 * All that a program can rely on in the built package at `packageDir`, as a list of facts. `repo` is a copy of the
 * example, which this changes. The fixture beside this file is what it gave for the release.
 */
export async function publicInterface(packageDir: string, repo: string) {
  const dpb = (command: string) =>
    promisify(execFile)(process.execPath, [`${packageDir}/dist/dpb.js`, ...command.split(' ')], { cwd: repo }).then(
      ({ stdout }) => ({ stdout, code: 0 }),
      (failure) => failure,
    );
  const flagsOf = async (command: string): Promise<string[]> => {
    const [own, below = ''] = (await dpb(`${command} --help`.trim())).stdout.split(/^Example/m)[0].split(/^Commands:/m);
    const flags = [...own.matchAll(/^ {2}(?:(-\w), )?(--[\w-]+)/gm)].flatMap((found) => found.slice(1).filter(Boolean));
    const names = [...below.matchAll(/^ {2}(?!help)(\w+)/gm)].map(([, name]) => `${command} ${name}`);
    return [...flags.map((flag) => `dpb${command} ${flag}`), ...(await Promise.all(names.map(flagsOf))).flat()];
  };
  const require = createRequire(`${packageDir}/`);
  const facts = await flagsOf('');
  for (const entry of ['', '/plugin', '/nx'])
    facts.push(...Object.keys(require(`datapatchbay${entry}`)).map((name) => `datapatchbay${entry} exports ${name}`));
  for (const kind of ['executors', 'generators']) {
    for (const [name, { schema }] of Object.entries(require(`./tools/nx-plugin/${kind}.json`)[kind])) {
      const options = Object.keys(require(`./tools/nx-plugin/${schema}`).properties ?? {});
      facts.push(`nx ${kind} ${name}`, ...options.map((option) => `nx ${kind} ${name} --${option}`));
    }
  }
  facts.push(...JSON.parse((await dpb('explain --json')).stdout).rules.map(({ id }) => `rule ${id}`));

  const commit = 'git init -q && git add -A && git -c user.name=test -c user.email=test@example.com commit -qm Copy';
  execFileSync('sh', ['-c', commit], { cwd: repo });
  const port = 'data-products/sa_jaffle_orders/outputs/sa_jaffle_orders/port.yaml';
  execFileSync('sed', ['-i.old', 's/analysts/auditors/', port], { cwd: repo });
  for (const command of JSON_COMMANDS) {
    const { stdout, code } = await dpb(`${command} --json`);
    const name = command.split(' ').slice(0, 2).join(' ');
    facts.push(`${name} exits ${code}`, ...keyPaths(JSON.parse(stdout), `${command.split(' ')[0]} prints `));
  }
  return [...new Set(facts)].sort();
}
