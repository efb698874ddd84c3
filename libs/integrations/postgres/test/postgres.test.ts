import { afterAll } from 'vitest';
import { MEMBERSHIPS, PRODUCT_ROLES, postgresBehaviour, READERS, RESET } from './behaviour.js';
import { pgliteSite } from './pglite.js';

const site = await pgliteSite(PRODUCT_ROLES, READERS);
await site.as('postgres')(MEMBERSHIPS);
afterAll(() => site.close());

postgresBehaviour(async () => {
  await site.as('postgres')(RESET);
  return site;
});
