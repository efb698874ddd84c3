/** Where a build step runs. */
export interface Runtime {
  readonly name: string;
  readonly needsImage: boolean;
}
