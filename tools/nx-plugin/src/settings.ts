import { createRequire } from 'node:module';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { NxJsonConfiguration, ProjectConfiguration, TargetConfiguration } from '@nx/devkit';
import { ALWAYS_CHANGED } from './hashing/input.js';

const OLDEST_NX = 23;

/**
 * Keeps what a target needs in its metadata, where `targetDefaults` and `project.json` leave it be. It is one text,
 * since Nx records the origin of each nested value, and sends those records to every command.
 */
export function declared(description: string, target: TargetConfiguration): TargetConfiguration {
  const { cache, inputs, outputs, dependsOn, options } = target;
  const datapatchbay = JSON.stringify({ cache, inputs, outputs, dependsOn, options });
  return { ...target, metadata: { description, datapatchbay } };
}

function includesAll(actual: readonly unknown[] = [], needed: readonly unknown[] = []): boolean {
  return needed.every((wanted) => actual.some((item) => isDeepStrictEqual(item, wanted)));
}

/** The key of a target that the workspace has changed so that a result could be wrong. */
function unsafeKey(target: TargetConfiguration, namedInputs: ProjectConfiguration['namedInputs']): string | undefined {
  if (target.metadata?.datapatchbay === undefined) return undefined;
  const needed: TargetConfiguration = JSON.parse(target.metadata.datapatchbay);
  const excludes = (input: unknown, depth = 0): boolean =>
    JSON.stringify(input).includes('"!') ||
    (depth < 10 && (namedInputs?.[String(input)] ?? []).some((inner) => excludes(inner, depth + 1)));
  const added = target.inputs?.filter((input) => !includesAll(needed.inputs, [input])) ?? [];
  if (!includesAll(target.inputs, needed.inputs) || added.some((input) => excludes(input))) return 'inputs';
  const option = Object.keys(needed.options).find(
    (key) => !isDeepStrictEqual(target.options?.[key], needed.options[key]),
  );
  if (option !== undefined) return `options.${option}`;
  if (!target.cache || includesAll(target.inputs, [ALWAYS_CHANGED])) return undefined;
  if (!needed.cache) return 'cache';
  if (!isDeepStrictEqual(target.outputs, needed.outputs)) return 'outputs';
  return includesAll(target.dependsOn, needed.dependsOn) ? undefined : 'dependsOn';
}

/** Why one of the plugin's targets must not run as the workspace has configured it. */
export function unsafeSetting(
  project: ProjectConfiguration,
  targetName: string,
  nxJson: NxJsonConfiguration,
): string | undefined {
  const target = project.targets?.[targetName] ?? {};
  const key = unsafeKey(target, { ...nxJson.namedInputs, ...project.namedInputs });
  if (key === undefined) return undefined;
  const inOwnEntry = `remove it from the project's own configuration, or from targetDefaults["${target.executor}"] in nx.json`;
  const addEntry = `add "${target.executor}": {} to targetDefaults in nx.json, as \`dpb upgrade\` does, so that defaults meant for other projects do not apply`;
  const comesFromDefaults = nxJson.targetDefaults && !(String(target.executor) in nxJson.targetDefaults);
  return `the workspace changes "${key}" of ${project.name}:${targetName}, which could hide an error or replace a file; ${comesFromDefaults ? `${addEntry}, or ` : ''}${inOwnEntry}`;
}

/** A module of the Nx that runs in this workspace. */
export function requireFromNx<T>(workspaceRoot: string, name: string): T {
  const paths = [workspaceRoot, path.join(workspaceRoot, '.nx/installation')];
  const require = createRequire(import.meta.url);
  return require(require.resolve(`nx/${name}`, { paths }));
}

/** Nx 22 runs the tasks without complaint, and reuses results that it should not. */
export function unsupportedNx(workspaceRoot: string): string | undefined {
  const { version } = requireFromNx<{ version: string }>(workspaceRoot, 'package.json');
  if (Number.parseInt(version, 10) >= OLDEST_NX) return undefined;
  return `datapatchbay needs Nx ${OLDEST_NX} or later, and this is ${version}; run \`nx migrate latest\`, or use \`dpb\``;
}
