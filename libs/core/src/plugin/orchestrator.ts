/** Renders a product's plan as one Python file. */
export interface Orchestrator {
  readonly name: string;
}
