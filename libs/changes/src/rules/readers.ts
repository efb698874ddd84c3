import { quoted, type Reader, type Repo, readsOf } from '#core';
import { type Difference, phraseFor } from '../compare/difference.js';
import { type GrantChange, gainsOf, type Loss, lossesOf } from '../compare/readers.js';
import { mayRead } from '../reach/users.js';
import { ACCESS, BREAKING, type ChangeRule, SAFE } from './rule.js';

function differenceOf({ place, at, grant: { role, readers } }: GrantChange, whatHappened: string): Difference {
  const product = readers.find(({ kind }) => kind === 'product');
  const message = `the role ${quoted(role)}${product ? ` of ${quoted(product.name)}` : ''} ${whatHappened}`;
  return { place, at, message, detail: [role], roles: [role] };
}

/** Only a product can be known not to read. */
function isIdle(repo: Repo, { kind, name }: Reader, port: string | undefined): boolean {
  return kind === 'product' && !mayRead(repo, name, port) && !readsOf(repo, name).some(({ from }) => from === port);
}

function gains(pii: boolean): ChangeRule['check'] {
  return (comparison) =>
    gainsOf(comparison)
      .filter(({ grant }) => grant.pii === pii)
      .map((gain) => differenceOf(gain, `can now read ${pii ? 'the PII of ' : ''}${phraseFor(gain.place)}`));
}

function losses(matches: (loss: Loss & { readonly idle: boolean }) => boolean): ChangeRule['check'] {
  return (comparison) =>
    lossesOf(comparison).flatMap((loss) => {
      const idle = loss.grant.readers.every((reader) => isIdle(comparison.repos.after, reader, loss.place.port));
      const lost = `${loss.stillReads ? 'the PII of ' : ''}${phraseFor(loss.place)}`;
      const whatHappened = `can no longer read ${lost}${idle ? ', which that product does not use' : ''}`;
      return matches({ ...loss, idle }) ? [differenceOf(loss, whatHappened)] : [];
    });
}

export const READER_RULES: readonly ChangeRule[] = [
  {
    ...BREAKING,
    id: 'reader-removed',
    failsWhen: 'A role can no longer read a port.',
    check: losses(({ idle, stillReads }) => !idle && !stillReads),
  },
  {
    ...BREAKING,
    id: 'pii-reader-removed',
    failsWhen: 'A role still reads a port, but no longer its PII.',
    check: losses(({ idle, stillReads }) => !idle && stillReads),
  },
  {
    ...ACCESS,
    id: 'reader-added',
    failsWhen: 'A role can now read a port, or a table that moved to its port.',
    check: gains(false),
  },
  { ...ACCESS, id: 'pii-reader-added', failsWhen: 'A role can now read the PII of a port.', check: gains(true) },
  {
    ...SAFE,
    id: 'unused-reader-removed',
    failsWhen: 'A `product:` reader that no longer reads the port loses access.',
    check: losses(({ idle }) => idle),
  },
];
