import {
  type ModuleParts,
  type Plan,
  type PythonValue,
  pythonLiteral,
  pythonModule,
  pythonName,
  runtimeDigest,
} from '#core';
import { NamedTexts } from './named-texts.js';
import { productConstants } from './product.js';
import { call, unlessEmpty } from './python.js';
import template from './runtime-import.py.ejs';
import { inlinedSources, scriptsOf, stepOf } from './steps.js';

/** An orchestrator's own code. Its `body` can use the run-time as `dpb`, and a pipeline's can use `PIPELINE`. */
export interface OrchestratorCode extends Partial<ModuleParts> {
  readonly body: string;
  /** Whether `PIPELINE` lists the ports whose products read this one. The file then depends on all that is upstream. */
  readonly marksCircles?: boolean;
}

const IMPORTS = 'import runpy\nfrom pathlib import Path\nfrom typing import TYPE_CHECKING\n';

function moduleWith(own: OrchestratorCode, sources: readonly string[], constants: readonly string[]): string {
  const runtimeImport = template({ digest: runtimeDigest() }, pythonLiteral).trim();
  return pythonModule({
    ...own,
    sources: [IMPORTS, ...sources, ...(own.sources ?? [])],
    body: [runtimeImport, ...constants, own.body].join('\n\n'),
  });
}

function settingsOf({ product }: Plan): PythonValue | undefined {
  const { retries, retryDelay, timeout, pool, onFailure } = product.settings.run;
  const given = {
    retries: retries.value,
    retry_delay_seconds: retryDelay.value,
    timeout_seconds: timeout.value,
    pool: pool.value,
    on_failure: onFailure.value,
  };
  return Object.values(given).some((value) => value !== undefined) ? call('RunSettings', [], given) : undefined;
}

function pipelineOf(plan: Plan, pathToRoot: string, own: OrchestratorCode, texts: NamedTexts): PythonValue {
  const { product, reads } = plan;
  const contacts = Object.entries(product.settings.contacts).flatMap(([key, { value }]) =>
    value ? [[key, value]] : [],
  );
  return call('Pipeline', [pythonName('PRODUCT')], {
    root: pythonName(`HERE / ${pythonLiteral(pathToRoot)}`),
    directory: product.dir,
    description: product.description,
    kind: product.kind,
    domain: product.domain ?? undefined,
    owners: [product.owner, product.technicalOwner].filter((owner) => owner !== undefined),
    contacts: contacts.length > 0 ? Object.fromEntries(contacts) : undefined,
    connection: plan.connection,
    build_connection: plan.buildConnection,
    schedules: unlessEmpty(plan.schedules.map(({ cron }) => cron)),
    reads: reads.length > 0 ? Object.fromEntries(reads.map(({ port, product }) => [port, product])) : undefined,
    circular_reads: own.marksCircles
      ? unlessEmpty(reads.filter((read) => read.isCircular()).map(({ port }) => port))
      : undefined,
    settings: settingsOf(plan),
    steps: plan.steps.map((step) => stepOf(plan, step, texts)),
    scripts: scriptsOf(plan, texts),
  });
}

/** A pipeline that loads the run-time, states the product as `PIPELINE`, and ends with the orchestrator's own code. */
export function pipelineModule(plan: Plan, pathToRoot: string, own: OrchestratorCode): string {
  const texts = new NamedTexts();
  const pipeline = pipelineOf(plan, pathToRoot, own, texts);
  const constants = [...texts.all(), ...productConstants(plan), { name: 'PIPELINE', value: pipeline }];
  const assignments = constants.map(({ name, value }) => `${name} = ${pythonLiteral(value, 0, `${name} = `.length)}`);
  return moduleWith(own, inlinedSources(plan), assignments);
}

/** A file that loads the run-time, and belongs to no product. */
export function monitorModule(own: OrchestratorCode): string {
  return moduleWith(own, [], []);
}
