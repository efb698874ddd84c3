import { producersOf, readsOf } from '../../graph/reads.js';
import { buildConnectionOf } from '../../model/naming.js';
import type { ProductContext } from '../../model/plugin/executor.js';
import type { Orchestrator } from '../../model/plugin/orchestrator.js';
import type { Plan } from '../../model/plugin/plan.js';
import type { Warehouse } from '../../model/plugin/warehouse.js';
import type { NamedProduct } from '../../model/product.js';
import type { Repo } from '../../model/repo.js';
import { groupBy } from '../../syntax/collections.js';
import { messageOf } from '../../syntax/error.js';
import { quoted } from '../../syntax/text/wording.js';
import { generatedHeader } from '../generate/header.js';
import { buildsOf } from './builds.js';
import { publicationOf } from './publication.js';
import { Refusal, refuseIfAny, registered } from './refusal.js';
import { stepsOf } from './steps.js';

function schedulesOf(product: NamedProduct): Plan['schedules'] {
  const all = product.inputs.flatMap((port) =>
    port.form === 'source' && port.schedule ? { cron: port.schedule.trim().replace(/\s+/g, ' '), port: port.name } : [],
  );
  return [...groupBy(all, ({ cron }) => cron.toLowerCase()).values()].flatMap((same) => same.slice(0, 1));
}

function isUpstream(repo: Repo, folder: string, of: string): boolean {
  const reached = new Set([of]);
  for (const each of reached) for (const producer of producersOf(repo, each)) reached.add(producer);
  return reached.has(folder);
}

function plannedReads(repo: Repo, { folder }: NamedProduct): Plan['reads'] {
  return readsOf(repo, folder).flatMap(({ from, port }) =>
    port ? { port: from, product: port.product, isCircular: () => isUpstream(repo, folder, port.product) } : [],
  );
}

function planOf(context: ProductContext<NamedProduct>, repo: Repo): Plan {
  const { product, root, registry } = context;
  const warehouse = registered(registry.warehouses, root.warehouse.value);
  const connection = root.connection.value;
  const buildConnection = buildConnectionOf(product, root);
  const publication = publicationOf(repo, product);
  const env = {
    DPB_PRODUCT: product.folder,
    DPB_SCHEMA: product.names.privateSchema,
    DPB_ROLE: product.names.role,
    DPB_CONNECTION: buildConnection ?? connection,
  };
  return {
    product,
    access: publication.access,
    warehouse,
    stateSchema: root.stateSchema.value,
    connection,
    buildConnection,
    env,
    schedules: schedulesOf(product),
    reads: plannedReads(repo, product),
    steps: stepsOf(buildsOf(context, env), warehouse, publication),
  };
}

function monitorRefusals({ root, registry }: ProductContext, warehouse: Warehouse): string[] {
  if (root.monitor.value === undefined) return [];
  const { name, renderMonitor } = registered(registry.orchestrators, root.orchestrator.value);
  if (!renderMonitor) return [`the orchestrator ${quoted(name)} has no monitor; remove monitor from ${root.file}`];
  if (warehouse.runtimeAdapter) return [];
  return [`the warehouse ${quoted(warehouse.name)} records no publishes to monitor; remove monitor from ${root.file}`];
}

/** Throws where an integration declares that it refuses. */
function accepted(context: ProductContext<NamedProduct>, repo: Repo): [Plan, Orchestrator] {
  const orchestrator = registered(context.registry.orchestrators, context.product.settings.orchestrator.value);
  const plan = planOf(context, repo);
  refuseIfAny([
    ...monitorRefusals(context, plan.warehouse),
    ...(plan.warehouse.refusals?.(plan.product) ?? []),
    ...(orchestrator.refusals?.(plan) ?? []),
  ]);
  return [plan, orchestrator];
}

/** Why a valid product cannot be generated. It renders only with integrations that do not declare their refusals. */
export function pipelineRefusals(context: ProductContext<NamedProduct>, repo: Repo): string[] {
  try {
    const [plan, orchestrator] = accepted(context, repo);
    if (!orchestrator.refusals || !plan.warehouse.refusals) orchestrator.render(plan, '..');
    return [];
  } catch (cause) {
    return cause instanceof Refusal ? [...cause.reasons] : [messageOf(cause)];
  }
}

/** The orchestrator file of a valid product. `pathToRoot` leads from the output folder to the repo's root. */
export function renderPipeline(context: ProductContext<NamedProduct>, repo: Repo, pathToRoot: string): string {
  const [plan, orchestrator] = accepted(context, repo);
  return generatedHeader('#', plan.product.file) + orchestrator.render(plan, pathToRoot);
}
