import { afterAll, expect, onTestFinished, vi } from 'vitest';
import { memoize } from '#core';
import { ADMIN, PLATFORM, startPostgres } from '../../../../tools/stack/src/postgres.js';
import { openSession, type Session } from '../../sql/test/session.js';
import type { Site } from '../../sql/test/shop.js';
import { MEMBERSHIPS, PRODUCT_ROLES, READERS, RESET } from './roles.js';

export type Server = Awaited<ReturnType<typeof startServer>>;

/** A real server with the roles of a platform, on which the run-time does the steps. */
export async function startServer(release: 'installed' | 'newest', driver: string) {
  const server = await startPostgres(release);
  const database = await server.createDatabase({ productRoles: PRODUCT_ROLES, readers: READERS });
  await database.execute(ADMIN, MEMBERSHIPS);

  const sessions: Session[] = [];
  const sessionOf = memoize((role: string) => {
    sessions.push(openSession(database.url(role), role === PLATFORM ? driver : 'psycopg2'));
    return sessions.at(-1);
  });
  afterAll(async () => {
    await Promise.all(sessions.map((session) => session.kill()));
    await server.stop();
  });

  async function emptySite(): Promise<Site> {
    await sessionOf(ADMIN).execute(RESET);
    const { run, call } = sessionOf(PLATFORM);
    return { warehouse: 'postgres', run, call, as: (role) => sessionOf(role).execute };
  }

  function another(role: string) {
    const session = openSession(database.url(role));
    onTestFinished(session.kill);
    return session;
  }

  /** An open transaction holds the same locks as a query that runs for hours. */
  async function longQuery(role: string, sql = 'SELECT * FROM sa_shop.orders') {
    const session = another(role);
    await session.execute(`BEGIN ISOLATION LEVEL REPEATABLE READ; ${sql}`);
    return session;
  }

  const untilWaiting = (count: number) =>
    vi.waitFor(
      async () =>
        expect(await sessionOf(ADMIN).execute('SELECT pid FROM pg_locks WHERE NOT granted')).toHaveLength(count),
      { timeout: 120_000, interval: 50 },
    );

  return { database, sessionOf, emptySite, another, longQuery, untilWaiting };
}
