import type { Plan } from '../../compile/plan/plan.js';

/** Renders a product's plan as one Python file. */
export interface Orchestrator {
  readonly name: string;
  /**
   * Why it cannot render this plan; each message names the cause and the fix. Declaring this is a promise to render
   * everything else. Without it, every validation renders the plan, and what `render` throws is the refusal.
   */
  refusals?(plan: Plan): string[];
  /** The file, without its header. `pathToRoot` leads from the file's folder to the repo's root. */
  render(plan: Plan, pathToRoot: string): string;
}
