import { the } from '../compare/difference.js';
import { maskedRoles } from '../compare/readers.js';
import { ACCESS, BREAKING, type ChangeRule } from './rule.js';

function marked(isPii: boolean, news: string): ChangeRule['check'] {
  return ({ repos, kept }) =>
    kept.columns
      .filter(({ before, after }) => (after.pii === true) === isPii && (before.pii === true) !== isPii)
      .map(({ place, after, ports }) => ({
        place,
        at: after.at.child('pii'),
        message: `${the(place)} ${news}`,
        roles: maskedRoles(repos.after, ports.after),
      }));
}

export const piiAdded: ChangeRule = {
  ...BREAKING,
  id: 'pii-added',
  failsWhen: 'A column becomes PII.',
  check: marked(true, 'is now PII, so all but the PII readers get NULL'),
};

export const piiRemoved: ChangeRule = {
  ...ACCESS,
  id: 'pii-removed',
  failsWhen: 'A column is no longer PII.',
  check: marked(false, 'is no longer PII, so every reader sees it'),
};
