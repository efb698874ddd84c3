import type { Site } from '../../syntax/problems/problem.js';
import type { RootSettings, Setting } from '../settings.js';
import { MINUTES_A_DAY } from '../time/duration.js';

/** The settings of a root file that holds nothing but its version. */
export function defaultSettings(at: Site, productsDir = 'data-products'): RootSettings {
  const preset = <const T>(value: T): Setting<T> => ({ value, level: 'default', at, known: true });
  const unset = preset(undefined);
  return {
    file: at.file,
    productsDir: preset(productsDir),
    outputDir: preset('generated'),
    warehouse: preset('postgres'),
    connection: preset('warehouse'),
    orchestrator: preset('airflow'),
    executor: preset('python'),
    runtime: preset('worker'),
    image: unset,
    container: unset,
    severity: preset('error'),
    publish: preset('audited'),
    buildConnection: unset,
    run: { retries: unset, retryDelay: unset, timeout: unset, pool: unset, onFailure: unset },
    contacts: { email: unset, slack: unset, github: unset },
    stateSchema: unset,
    monitor: unset,
    environment: undefined,
    environments: [],
    warehouses: [],
    rules: new Map(),
    plugins: preset([]),
    dbt: {
      projectDir: preset('.'),
      profilesDir: preset('~/.dbt'),
      manifest: preset('target/manifest.json'),
      target: unset,
      threads: unset,
    },
    conventions: {
      kinds: new Map<string, Setting<string>>([
        ['source-aligned', preset('sa')],
        ['aggregate', preset('agg')],
        ['consumer-aligned', preset('ca')],
      ]),
      domains: preset([]),
      deprecationNotice: preset({ text: '30d', minutes: 30 * MINUTES_A_DAY }),
      names: {
        dataproduct: preset('{kind.prefix}_{name}'),
        output_port: preset('{kind.prefix}_{name}'),
        private_port: preset('{kind.prefix}_{name}_private'),
        published_schema: preset('{kind.prefix}_{name}_published'),
        role: preset('dp_{kind.prefix}_{name}'),
        dbt_model: preset('{dataproduct}__{table}'),
      },
    },
  };
}
