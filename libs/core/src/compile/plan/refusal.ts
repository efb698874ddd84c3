import { DpbError } from '../../syntax/error.js';

/** The reasons why a valid product has no pipeline. */
export class Refusal extends DpbError {
  constructor(readonly reasons: readonly string[]) {
    super(reasons.join('\n'));
  }
}

export function refuseIfAny(reasons: readonly string[]): void {
  if (reasons.length > 0) throw new Refusal(reasons);
}

export function registered<T>(integrations: ReadonlyMap<string, T>, name: string): T {
  const integration = integrations.get(name);
  if (integration === undefined) throw new Refusal([`no integration is named '${name}'; add its plugin`]);
  return integration;
}
