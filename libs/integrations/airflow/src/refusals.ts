import { listed, type Plan, quoted } from '#core';

const VALID_ID = /^[\p{L}\p{N}_.-]{1,250}$/u;
const LONGEST_TAG = 100;
const RESERVED_ASSETS = ['self', 'context'];

export function refusals(plan: Plan): string[] {
  const { product, schedules, steps, reads } = plan;
  const ids = [product.folder, ...steps.map((step) => step.id)].filter((id) => !VALID_ID.test(id));
  const tags = [product.kind, product.domain ?? ''].filter((tag) => [...tag].length > LONGEST_TAG);
  const ports = [...product.outputs.map((port) => port.name), ...reads.map((read) => read.port)];
  const reasons = [
    ...ids.map(
      (id) =>
        `Airflow rejects the id ${quoted(id)}; change the name so that it has at most 250 letters, digits, '_', '.' and '-'`,
    ),
    ...tags.map(
      (tag) => `Airflow rejects the tag ${quoted(tag)}; shorten that kind or domain to ${LONGEST_TAG} characters`,
    ),
    ...ports
      .filter((port) => RESERVED_ASSETS.includes(port))
      .map((port) => `Airflow rejects an asset named ${quoted(port)}; rename that port`),
  ];
  if (schedules.length > 1) {
    const each = listed(schedules.map(({ cron, port }) => `${quoted(cron)} in ${port}`));
    reasons.push(
      `an Airflow DAG has one schedule, but the source ports have several: ${each}; give them the same one, or split the product`,
    );
  }
  return reasons;
}
