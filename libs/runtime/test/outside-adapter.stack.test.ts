import { afterAll, vi } from 'vitest';
import { warehouseBehaviour } from '../../integrations/sql/test/behaviour.js';
import { openSession } from '../../integrations/sql/test/session.js';
import type { Site } from '../../integrations/sql/test/shop.js';

const adapter = 'outside_adapter:adapter';

vi.stubEnv('PYTHONPATH', new URL('.', import.meta.url).pathname);
const { execute, run, call, reconnect, kill } = openSession('pond::memory:', adapter);
afterAll(kill);

async function emptySite(): Promise<Site> {
  await reconnect('pond::memory:');
  return { warehouse: 'duckdb', adapter, run, call, as: () => execute };
}

warehouseBehaviour(emptySite);
