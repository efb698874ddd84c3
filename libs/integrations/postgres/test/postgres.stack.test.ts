import { describe } from 'vitest';
import { canInstallNewest } from '../../../../tools/stack/src/postgres.js';
import { runtimeBehaviour } from '../../sql/test/runtime-behaviour.js';
import { postgresBehaviour } from './behaviour.js';
import { copyBehaviour } from './copies.js';
import { managedBehaviour } from './managed.js';
import { otherSessionBehaviour } from './other-sessions.js';
import { readerBehaviour } from './readers.js';
import { type Server, startServer } from './server.js';

function behaviourOn(server: Server) {
  postgresBehaviour(server.emptySite);
  runtimeBehaviour(server.emptySite);
  otherSessionBehaviour(server);
  readerBehaviour(server);
  copyBehaviour(server);
  managedBehaviour(server);
}

describe('the installed Postgres', async () => behaviourOn(await startServer('installed', 'psycopg2')));

if (canInstallNewest())
  describe('the newest Postgres', async () => behaviourOn(await startServer('newest', 'psycopg')));
else describe.todo('the newest Postgres, which needs micromamba');
