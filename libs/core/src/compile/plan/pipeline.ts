import type { OutsideFacts } from '../../graph/outside-facts.js';
import type { ProductContext } from '../../model/plugin/executor.js';
import type { Orchestrator } from '../../model/plugin/orchestrator.js';
import type { Plan } from '../../model/plugin/plan.js';
import type { NamedProduct } from '../../model/product.js';
import { groupBy } from '../../syntax/collections.js';
import { messageOf } from '../../syntax/error.js';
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

/** The folders of the products that a product reads. */
type Producers = (folder: string) => readonly string[];

function isUpstream(folder: string, of: string, producers: Producers): boolean {
  const reached = new Set([of]);
  for (const each of reached) for (const producer of producers(each)) reached.add(producer);
  return reached.has(folder);
}

function readsOf({ folder }: NamedProduct, facts: OutsideFacts, producers: Producers): Plan['reads'] {
  return facts.reads.flatMap(({ from, port }) =>
    port ? { port: from, product: port.product, isCircular: () => isUpstream(folder, port.product, producers) } : [],
  );
}

function planOf(context: ProductContext<NamedProduct>, facts: OutsideFacts, producers: Producers): Plan {
  const { product, root, registry } = context;
  const warehouse = registered(registry.warehouses, root.warehouse.value);
  const connection = root.connection.value;
  const env = {
    DPB_PRODUCT: product.folder,
    DPB_SCHEMA: product.names.privateSchema,
    DPB_ROLE: product.names.role,
    DPB_CONNECTION: connection,
  };
  return {
    product,
    warehouse,
    connection,
    env,
    schedules: schedulesOf(product),
    reads: readsOf(product, facts, producers),
    steps: stepsOf(buildsOf(context, env), warehouse, publicationOf(product, facts)),
  };
}

/** Throws where an integration declares that it refuses. */
function accepted(
  context: ProductContext<NamedProduct>,
  facts: OutsideFacts,
  producers: Producers,
): [Plan, Orchestrator] {
  const orchestrator = registered(context.registry.orchestrators, context.product.settings.orchestrator.value);
  const plan = planOf(context, facts, producers);
  refuseIfAny([...(plan.warehouse.refusals?.(plan.product) ?? []), ...(orchestrator.refusals?.(plan) ?? [])]);
  return [plan, orchestrator];
}

/** Why a valid product cannot be generated. It renders only with integrations that do not declare their refusals. */
export function pipelineRefusals(context: ProductContext<NamedProduct>, facts: OutsideFacts): string[] {
  try {
    const [plan, orchestrator] = accepted(context, facts, () => []);
    if (!orchestrator.refusals || !plan.warehouse.refusals) orchestrator.render(plan, '..');
    return [];
  } catch (cause) {
    return cause instanceof Refusal ? [...cause.reasons] : [messageOf(cause)];
  }
}

/** The orchestrator file of a valid product. `pathToRoot` leads from the output folder to the repo's root. */
export function renderPipeline(
  context: ProductContext<NamedProduct>,
  facts: OutsideFacts,
  pathToRoot: string,
  producers: Producers,
): string {
  const [plan, orchestrator] = accepted(context, facts, producers);
  return generatedHeader('#', plan.product.file) + orchestrator.render(plan, pathToRoot);
}
