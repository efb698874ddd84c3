import { type Duration, type NamedProduct, type SqlScript, sqlIdentifier, sqlLiteral } from '#core';

/** Epochs are compared because they read a time without a zone as UTC, whatever the session's zone is. */
function staleness(relation: string, column: string, label: string, promise: Duration): string {
  return `SELECT 'warning' AS kind, ${sqlLiteral(`${label} promises data no older than ${promise.text}, but `)}
  || coalesce('its newest is ' || CAST(minutes / 60 AS numeric(12, 1)) || ' hours old', 'it has none') AS text
FROM (
  SELECT (extract(epoch FROM now()) - extract(epoch FROM max(${sqlIdentifier(column)}))) / 60 AS minutes
  FROM ${relation}
) AS newest
WHERE minutes IS NULL OR minutes > ${promise.minutes}`;
}

/** Warns of each table whose newest row is older than its port promises. It never fails a run. */
export function freshnessScript({ outputs, names }: NamedProduct): SqlScript {
  return outputs.flatMap(({ name: port, freshness, tables }) =>
    tables.flatMap(({ name, freshnessColumn }) => {
      if (freshness === undefined || freshnessColumn === undefined) return [];
      const label = `${port}.${name}.${freshnessColumn}`;
      const statement = staleness(sqlIdentifier(names.privateSchema, name), freshnessColumn, label, freshness);
      return { purpose: `check the freshness of ${label}`, onFailure: 'warning' as const, statements: [statement] };
    }),
  );
}
