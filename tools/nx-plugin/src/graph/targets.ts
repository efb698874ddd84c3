import { realpathSync } from 'node:fs';
import path from 'node:path';
import type { TargetConfiguration } from '@nx/devkit';
import { escapes, joinPath, PRODUCT_FILES, pipelinePath, ROOT_FILES, sharedFiles, toPosix } from '#core';
import { codeOf } from '#workspace';
import { ALWAYS_CHANGED, digestInput } from '../hashing/input.js';
import { CATALOG_FILES } from '../hashing/outputs.js';
import { contractsDigest, dbtSources } from '../hashing/sources.js';
import type { TargetNames } from '../options.js';
import type { Platform } from '../platform.js';
import { declared } from '../settings.js';
import type { TaskOptions } from '../tasks/work.js';
import type { Outline } from './outline.js';

type Targets = Record<string, TargetConfiguration>;
type Inputs = NonNullable<TargetConfiguration['inputs']>;

const GLOB_SYNTAX = /[*?[\]{}()!@+|,\\]/g;
const EVERYTHING = '{workspaceRoot}/**/*';
const OWN_FILES = ['{projectRoot}/**/*', '!{projectRoot}/**/__pycache__/**/*'];

/** Nx would take any other output for a glob, and a hit could then touch other files. */
const isLiteral = (output: string): boolean => output.search(GLOB_SYNTAX) === -1 && !escapes(output);

/** Builds the targets of one platform's projects. */
export class TargetBuilder {
  private readonly ofEveryTask: Inputs;
  private readonly ofDbt: Inputs;

  constructor(
    private readonly platform: Platform,
    private readonly names: TargetNames,
    /** Whether `targetDefaults` may turn the cache on for a task that must always run. */
    private readonly mayBeCached: boolean,
  ) {
    const { repo, rootDir, dir } = platform;
    const { pluginPaths } = codeOf(rootDir, repo.root.plugins.value);
    const plugins = pluginPaths.map((file) => toPosix(path.relative(realpathSync(rootDir), file)));
    this.ofEveryTask = [...ROOT_FILES.flatMap((file) => this.glob(file)), ...this.filesOrFolders(plugins)];
    this.ofDbt = [...this.filesOrFolders(dbtSources(repo)), digestInput('dbt', dir)];
  }

  ofProduct(folder: string, outline: Outline | undefined, aggregate: string): Targets {
    const { names, platform } = this;
    const { reads = [], readers = [], dataContracts = [], usesDbt = false } = outline ?? {};
    const options = {
      product: folder,
      ...(outline && { contracts: contractsDigest(platform.repo, platform.dir, folder) }),
    };
    const dirOf = (product: string): string => joinPath(platform.repo.root.productsDir.value, product);
    const common = [...OWN_FILES, ...this.ofEveryTask, ...(outline ? [] : [ALWAYS_CHANGED])];
    const validateInputs = [
      ...common,
      ...reads.flatMap(({ portDir }) => this.glob(portDir, '/**/*')),
      ...(usesDbt ? this.ofDbt : []),
      digestInput('products', platform.dir),
    ];
    const generateInputs = [
      ...common,
      ...reads.flatMap(({ product }) => this.glob(dirOf(product), '/**/*.{yaml,yml}')),
      ...readers.flatMap((reader) => this.glob(dirOf(reader), `/{${PRODUCT_FILES}}`)),
    ];
    const needs = [names.generateRuntimeTargetName, ...(usesDbt ? [names.generateDbtTargetName] : [])];
    const commands = dataContracts.map((file) => ['data', 'validate', file]);
    return {
      [names.validateTargetName]: declared("Checks the product's files, and the ports that it reads", {
        ...this.task({ work: 'validate', ...options }, validateInputs),
        cache: true,
      }),
      [names.generateTargetName]: declared("Writes the product's pipeline", {
        ...this.generating({ work: 'generate', ...options }, generateInputs, [pipelinePath('.', folder)]),
        dependsOn: needs.map((target) => ({ projects: [aggregate], target })),
      }),
      ...(commands.length > 0 && {
        [names.validateDataTargetName]: declared(
          'Checks data files against their contracts',
          this.dpb(commands, OWN_FILES),
        ),
      }),
    };
  }

  ofAggregate(): Targets {
    const { names, platform } = this;
    const shared = sharedFiles(platform.repo, { dir: '.', pathToRoot: '.' }).map((file) => file.path);
    const always = (work: TaskOptions['work']): TargetConfiguration => this.task({ work }, this.uncached([EVERYTHING]));
    return {
      [names.validateTargetName]: declared('Gives the whole verdict of `dpb validate`', always('aggregate')),
      [names.generateDbtTargetName]: declared('Writes the committed dbt files', always('generate-dbt')),
      [names.generateRuntimeTargetName]: declared(
        'Writes the run-time that the pipelines share',
        this.generating({ work: 'generate-runtime' }, this.ofEveryTask, shared),
      ),
      [names.catalogTargetName]: declared('Writes the catalog as a static site', this.catalog()),
      [names.diffTargetName]: declared(
        'Shows what a change does to those who read the data',
        this.dpb([['diff']], [EVERYTHING]),
      ),
    };
  }

  private catalog(): TargetConfiguration {
    const { platform } = this;
    const { repo } = platform;
    // A product that is a symlink lies outside the aggregate's folder.
    const linked = repo.folders
      .map((folder) => joinPath(repo.root.productsDir.value, folder))
      .filter((dir) => platform.realPathOf(dir) !== platform.pathOf(dir));
    const files = this.filesOrFolders([repo.root.productsDir.value, ...linked, ...dbtSources(repo)]);
    const inputs = [...files, ...this.ofEveryTask, digestInput('catalog', platform.dir)];
    const outputs = CATALOG_FILES.map((file) => `{workspaceRoot}/${platform.pathOf(file)}`);
    return { ...this.task({ work: 'catalog' }, inputs), ...(isLiteral(platform.dir) && { cache: true, outputs }) };
  }

  /** Matching a little more is safe for an input, and Nx has no escape that works in all of its globs. */
  private glob(location: string, suffix = ''): string[] {
    const real = this.platform.realPathOf(location);
    if (escapes(real) || real.split('/').includes('node_modules')) return [];
    return [path.posix.join('{workspaceRoot}', real.replace(GLOB_SYNTAX, '?')) + suffix];
  }

  private filesOrFolders(locations: readonly string[]): string[] {
    return locations.flatMap((location) => [...this.glob(location), ...this.glob(location, '/**/*')]);
  }

  private uncached(inputs: Inputs): Inputs {
    return this.mayBeCached ? [...inputs, ALWAYS_CHANGED] : inputs;
  }

  private task(own: TaskOptions, inputs: Inputs): TargetConfiguration {
    const options = { ...own, platform: this.platform.dir };
    return { executor: 'datapatchbay:task', options, cache: false, inputs, outputs: [] };
  }

  private dpb(commands: readonly string[][], inputs: Inputs): TargetConfiguration {
    const options = { commands, platform: this.platform.dir };
    return { executor: 'datapatchbay:dpb', options, cache: false, inputs: this.uncached(inputs) };
  }

  /** A task that writes these files of the output folder, with a configuration for each environment. */
  private generating(own: TaskOptions, inputs: Inputs, files: readonly string[]): TargetConfiguration {
    const { platform } = this;
    const { outputDir, environments } = platform.repo.root;
    const optionsFor = (environment: string, dir: string) => ({ environment, outputDir: platform.pathOf(dir) });
    const usual = optionsFor('', outputDir.value);
    const others = environments.map(({ name, outputDir }) => optionsFor(name, outputDir.value));
    const paths = [...files, ...[usual, ...others].map(({ outputDir }) => outputDir)];
    const cache = paths.every(isLiteral);
    return {
      ...this.task(
        { ...own, ...usual },
        cache ? [...inputs, digestInput('generate', platform.dir)] : this.uncached(inputs),
      ),
      ...(cache && { cache, outputs: files.map((file) => `{options.outputDir}/${file}`) }),
      configurations: Object.fromEntries(others.map((options) => [options.environment, options])),
    };
  }

  /** For a platform whose projects cannot be made out. */
  static ofUnreadable(platform: string, names: TargetNames, fault: string): Targets {
    const task = (description: string, options: TaskOptions): TargetConfiguration =>
      declared(description, { executor: 'datapatchbay:task', options, cache: false, inputs: [EVERYTHING] });
    return {
      [names.validateTargetName]: task('Gives the whole verdict of `dpb validate`', { work: 'aggregate', platform }),
      [names.generateTargetName]: task('Says why nothing can be generated', { work: 'generate', platform, fault }),
    };
  }
}
