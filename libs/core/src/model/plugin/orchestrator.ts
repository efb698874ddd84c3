import type { Plan } from './plan.js';

/** The scheduled check for late ports. */
export interface Monitor {
  /** A name for its DAG or job, which no other repo on the same orchestrator has. */
  readonly id: string;
  readonly cron: string;
  readonly connection: string;
}

/** Renders a product's plan as one Python file. */
export interface Orchestrator {
  readonly name: string;
  /** Set where it starts a product when a port that the product reads is published. */
  readonly startsOnInputs?: true;
  /**
   * Why it cannot render this plan; each message names the cause and the fix. Declaring this is a promise to render
   * everything else. Without it, every validation renders the plan, and what `render` throws is the refusal.
   */
  refusals?(plan: Plan): string[];
  /** The file, without its header. `pathToRoot` leads from the file's folder to the repo's root. */
  render(plan: Plan, pathToRoot: string): string;
  /** The monitor's file, without its header. Without this, a repo on this orchestrator cannot set `monitor`. */
  renderMonitor?(monitor: Monitor): string;
}
