import { openLineageEvents } from '#catalog';
import { generationBlockers } from '#core';
import manifest from '../../../../../package.json' with { type: 'json' };
import type { CommonOptions } from '../../command.js';
import { print, printJson } from '../../output.js';
import { workOnRepo } from '../../progress/index.js';
import { refuse } from './refuse.js';

export interface OpenLineageFlags extends CommonOptions {
  readonly namespace?: string;
  readonly database?: string;
}

export function runOpenLineage(flags: OpenLineageFlags): void {
  const { blockers, events } = workOnRepo('Exporting', (snapshot) => {
    const { repo } = snapshot;
    const { namespace = `${repo.root.warehouse.value}://${repo.root.connection.value}`, database } = flags;
    const origin = { eventTime: new Date().toISOString(), producer: `urn:${manifest.name}:${manifest.version}` };
    const events = openLineageEvents(snapshot.catalog(), { namespace, database, ...origin });
    return { blockers: generationBlockers(repo), events };
  });
  if (blockers.length > 0) refuse(blockers, flags);
  else if (flags.json) printJson({ ok: true, events, problems: [] });
  else for (const event of events) print(JSON.stringify(event));
}
