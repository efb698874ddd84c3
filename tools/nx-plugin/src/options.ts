/** The plugin's `options` in `nx.json`. */
export interface PluginOptions {
  readonly validateTargetName?: string;
  readonly generateTargetName?: string;
  readonly generateDbtTargetName?: string;
  readonly validateDataTargetName?: string;
  readonly diffTargetName?: string;
  readonly catalogTargetName?: string;
  readonly generateRuntimeTargetName?: string;
}

export type TargetNames = Required<PluginOptions>;

export function targetNames(options: PluginOptions | undefined): TargetNames {
  return {
    validateTargetName: 'validate',
    generateTargetName: 'generate',
    generateDbtTargetName: 'generate-dbt',
    validateDataTargetName: 'validate-data',
    diffTargetName: 'diff',
    catalogTargetName: 'catalog',
    generateRuntimeTargetName: 'generate-runtime',
    ...options,
  };
}
