import { describe } from 'vitest';
import { canInstallNewest } from '../../../../tools/stack/src/postgres.js';
import { runtimeBehaviour } from '../../sql/test/runtime-behaviour.js';
import { postgresBehaviour } from './behaviour.js';
import { copyBehaviour } from './copies.js';
import { managedBehaviour } from './managed.js';
import { otherSessionBehaviour } from './other-sessions.js';
import { readerBehaviour } from './readers.js';
import { type Server, startServer } from './server.js';
import { swapBehaviour } from './swaps.js';

function behaviourOn(server: Server) {
  postgresBehaviour(server.emptySite);
  runtimeBehaviour(server.emptySite);
  otherSessionBehaviour(server);
  readerBehaviour(server);
  copyBehaviour(server);
  swapBehaviour(server);
  managedBehaviour(server);
}

// Started out here, so that they are stopped even where a filter skips all the tests of one.
const installed = await startServer('installed', 'psycopg2');
const newest = canInstallNewest() && (await startServer('newest', 'psycopg'));

describe('the installed Postgres', () => behaviourOn(installed));

if (newest) describe('the newest Postgres', () => behaviourOn(newest));
else describe.todo('the newest Postgres, which needs micromamba');
