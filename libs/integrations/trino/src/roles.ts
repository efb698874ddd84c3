import { DpbError, messageOf, type RolesRequest } from '#core';
import { PROBE_PREFIX, type Rules, rulesFor } from './rules.js';

type RulesFile = Readonly<Record<string, unknown>> & Partial<Rules>;

/** Without a file of the user's, nothing else is allowed but the listings that clients browse, which Trino filters. */
const NOTHING_ELSE: RulesFile = {
  schemas: [],
  tables: [{ catalog: 'system', schema: 'jdbc|metadata', privileges: ['SELECT'] }],
};

/** What Trino allows where a file has no such section. */
function implied(own: RulesFile): Rules {
  return {
    schemas: [{ owner: true }],
    tables: [{ privileges: ['SELECT', 'INSERT', 'UPDATE', 'DELETE', 'OWNERSHIP', 'GRANT_SELECT'] }],
    impersonation: own.principals === undefined ? [] : [{ new_user: '.*' }],
  };
}

function parseOwnRules({ file, text }: NonNullable<RolesRequest['merge']>): RulesFile {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    throw new DpbError(`${file} is not JSON (${messageOf(cause)}); give a rules file of Trino's file access control`);
  }
  if (typeof json !== 'object' || json === null || Array.isArray(json) || !Object.values(json).every(Array.isArray)) {
    throw new DpbError(`${file} is no rules file of Trino's file access control, whose sections are all lists`);
  }
  if (text.includes(PROBE_PREFIX)) {
    throw new DpbError(
      `${file} holds rules that \`dpb roles\` wrote, which would never go; give the file of your own rules alone`,
    );
  }
  return json as RulesFile;
}

/** The repo's rules come first, and the user's go on deciding about everything else. */
export function roles(request: RolesRequest): string {
  if (!request.catalog)
    throw new DpbError("Trino's rules name a catalog; give the one of the connection's URL with --catalog");
  const ours = rulesFor(request, request.catalog);
  const own = request.merge ? parseOwnRules(request.merge) : NOTHING_ELSE;
  const { schemas, tables, impersonation } = { ...implied(own), ...own };
  const merged = {
    ...own,
    schemas: [...ours.schemas, ...schemas],
    tables: [...ours.tables, ...tables],
    impersonation: [...ours.impersonation, ...impersonation],
  };
  return JSON.stringify(merged, null, 2);
}
