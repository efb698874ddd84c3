import type { Step } from '../../model/plugin/plan.js';
import type { Publication, Warehouse } from '../../model/plugin/warehouse.js';
import { repeats, unique } from '../../syntax/collections.js';
import { listed, quoted } from '../../syntax/text/wording.js';
import type { OrderedBuild } from './builds.js';
import { refuseIfAny } from './refusal.js';

const ACCESS = 'apply_access';

function describe(step: Step): string {
  if (step.kind === 'build') return `the build of ${listed(step.tables.map(quoted))}`;
  return step.kind === 'audit' ? `the audit of ${quoted(step.table)}` : `the ${step.kind} step`;
}

export function stepsOf(builds: readonly OrderedBuild[], warehouse: Warehouse, publication: Publication): Step[] {
  const { product } = publication;
  const tables = new Map(product.tables.map((table) => [table.name, table]));
  const steps: Step[] = [{ kind: 'access', id: ACCESS, after: [], sql: () => warehouse.applyAccess(publication) }];
  /** By table, the step whose success says that it is built and sound. */
  const verdicts = new Map<string, string>();
  const verdictsOn = (names: readonly string[]): string[] => {
    const ids = unique(names.flatMap((name) => verdicts.get(name) ?? []));
    return ids.length > 0 ? ids : [ACCESS];
  };

  for (const build of builds) {
    steps.push({ kind: 'build', ...build, after: verdictsOn(build.needs) });
    for (const name of build.tables) {
      const table = build.auditsItself ? undefined : tables.get(name);
      const id = table ? `audit_${name}` : build.id;
      verdicts.set(name, id);
      if (table)
        steps.push({ kind: 'audit', id, table: name, after: [build.id], sql: () => warehouse.audit(product, table) });
    }
  }

  const beforePublishing = verdictsOn([...verdicts.keys()]);
  if (product.settings.publish.value === 'direct' && builds.length > 0) {
    const after = builds.map((build) => build.id);
    steps.push({ kind: 'restore', id: 'restore_ports', after, sql: () => warehouse.restorePorts(publication) });
    beforePublishing.push('restore_ports');
  }
  steps.push({
    kind: 'publish',
    id: 'publish_outputs',
    after: beforePublishing,
    sql: () => warehouse.publish(publication),
  });

  refuseIfAny(
    repeats(steps, (step) => step.id).map(
      ({ first, again }) =>
        `both ${describe(first)} and ${describe(again)} would be the step ${first.id}; rename the table that gives it that name`,
    ),
  );
  return steps;
}
