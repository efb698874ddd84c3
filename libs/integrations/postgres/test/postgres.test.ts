import { afterAll } from 'vitest';
import { postgresBehaviour } from './behaviour.js';
import { pgliteSite } from './pglite.js';
import { MEMBERSHIPS, PRODUCT_ROLES, READERS, RESET } from './roles.js';

const site = await pgliteSite(PRODUCT_ROLES, READERS);
await site.as('postgres')(MEMBERSHIPS);
afterAll(() => site.close());

postgresBehaviour(async () => {
  await site.as('postgres')(RESET);
  return site;
});
