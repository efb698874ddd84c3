import type { OutsideFacts } from '../../model/outside-facts.js';
import type { ProductContext } from '../../model/plugin/executor.js';
import type { Product } from '../../model/product.js';
import { analyseSchedule } from '../../model/time/cron-gap.js';
import { describeMinutes } from '../../model/time/duration.js';
import { RULES } from '../../rules/index.js';
import { type Problem, problem } from '../../syntax/problems/problem.js';
import { quoted } from '../../syntax/text/wording.js';

function schedulesOf({ inputs }: Product) {
  return inputs.flatMap((port) =>
    port.form === 'source' && port.schedule !== undefined
      ? [{ port, schedule: port.schedule, analysis: analyseSchedule(port.schedule) }]
      : [],
  );
}

export function checkSchedules({ product }: ProductContext): Problem[] {
  return schedulesOf(product).flatMap(({ port, schedule, analysis }) => {
    if (!('refusal' in analysis)) return [];
    const message = `the schedule ${quoted(schedule)} cannot be used: ${analysis.refusal}`;
    return [problem(RULES.scheduleInvalid, port.at.child('schedule'), message)];
  });
}

/** How old an input may get, and how to say so. */
interface Staleness {
  readonly minutes: number;
  explain(): string;
}

function stalenessOfInputs(product: Product, { reads }: OutsideFacts): Staleness[] {
  const ofSources = schedulesOf(product).flatMap(({ port, schedule, analysis }) => {
    if ('refusal' in analysis) return [];
    const explain = (): string =>
      `its source ${quoted(port.name)} runs on ${quoted(schedule)}, up to ${describeMinutes(analysis.gap).words} apart`;
    return [{ minutes: analysis.gap, explain }];
  });
  const ofPorts = reads.flatMap(({ from, port }) => {
    const promised = port?.freshness;
    if (promised === undefined) return [];
    return [{ minutes: promised.minutes, explain: () => `it reads ${quoted(from)}, which promises ${promised.text}` }];
  });
  return [...ofSources, ...ofPorts];
}

export function checkFreshness({ product }: ProductContext, facts: OutsideFacts): Problem[] {
  const inputs = stalenessOfInputs(product, facts);
  return product.outputs.flatMap(({ name, freshness, at }) => {
    if (freshness === undefined) return [];
    return inputs
      .filter(({ minutes }) => freshness.minutes < minutes)
      .map(({ minutes, explain }) => {
        const fix = `promise ${describeMinutes(minutes).freshness} or more, or have the input updated more often`;
        const message = `the port ${quoted(name)} promises ${freshness.text}, but ${explain()}; ${fix}`;
        return problem(RULES.freshnessTooShort, at.child('freshness'), message);
      });
  });
}
