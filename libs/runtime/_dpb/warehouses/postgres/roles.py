"""Grants and roles on Postgres."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from ...adapter import Access, Name, Operation, Right, Roles
from ...errors import RunError, log
from .client import PostgresClient

ACL = """(
  SELECT nspname, ''::name AS relname, format('SCHEMA %I', nspname) AS target, NULL::name AS attname,
    nspowner AS owner, coalesce(nspacl, acldefault('n', nspowner)) AS acl
  FROM pg_namespace WHERE nspname IN ({schemas})
  UNION ALL
  SELECT nspname, relname, format('%s %I.%I', CASE relkind WHEN 'S' THEN 'SEQUENCE' ELSE 'TABLE' END, nspname, relname),
    attname, relowner, acl
  FROM pg_namespace n JOIN pg_class c ON relnamespace = n.oid, LATERAL (
    SELECT NULL::name AS attname, coalesce(relacl, acldefault('r', relowner)) AS acl
    UNION ALL
    SELECT attname, attacl FROM pg_attribute WHERE attrelid = c.oid AND attacl IS NOT NULL AND NOT attisdropped
  ) part
  WHERE nspname IN ({schemas}) AND relkind IN ('r', 'p', 'm', 'v', 'f', 'S')
) AS guarded"""


class Held(NamedTuple):
    right: Right
    target_sql: str
    role_sql: str
    privilege: str
    is_grantable: bool
    is_exempt: bool
    """Owners and the platform's login keep what they have."""

    @property
    def is_reading(self) -> bool:
        return self.privilege == ("SELECT" if self.right.target.name else "USAGE")


class PostgresRoles(Roles):
    client: PostgresClient

    def _held(self, access: Access) -> list[Held]:
        rows = self.client.run(
            f"""SELECT nspname::text, relname::text, coalesce(r.rolname::text, '') AS role, target,
              coalesce(quote_ident(r.rolname), 'PUBLIC') AS role_sql,
              a.privilege_type || coalesce(' (' || quote_ident(attname) || ')', '') AS privilege, a.is_grantable,
              a.grantee = owner OR r.rolname IS NOT DISTINCT FROM current_user AS is_exempt
            FROM {ACL.format(schemas=self.client.literals({name.schema for name in access.guarded}))}
            CROSS JOIN aclexplode(acl) a LEFT JOIN pg_roles r ON r.oid = a.grantee"""
        )
        held = (Held(Right(Name(schema, name), role), *rest) for schema, name, role, *rest in rows)
        return [each for each in held if each.right.target in access.guarded]

    def revocations(self, access: Access) -> list[Operation]:
        groups: dict[tuple[Name, str, str], set[str]] = {}
        product = access.product
        for held in self._held(access):
            target, role = held.right
            is_allowed = held.is_reading and held.right in access.allowed
            is_products_own = product and (target.schema, role) == (product.private_schema, product.role)
            if held.is_exempt or is_products_own or (is_allowed and not held.is_grantable):
                continue
            verb = "REVOKE GRANT OPTION FOR" if is_allowed else "REVOKE"
            groups.setdefault((target, verb, f"ON {held.target_sql} FROM {held.role_sql}"), set()).add(held.privilege)
        statements = [
            (target, f"{verb} {', '.join(sorted(privileges))} {rest} CASCADE")
            for (target, verb, rest), privileges in sorted(groups.items())
        ]
        return [Operation("revoke", str(target), sql, partial(self.client.run, sql)) for target, sql in statements]

    def grants(self, access: Access) -> list[Operation]:
        held = self._held(access)
        targets = {each.right.target: each.target_sql for each in held}
        wanted = access.offered - {each.right for each in held if each.is_reading}
        roles = self._quoted({role for _, role in wanted}, "AND rolname <> current_user") if wanted else {}
        statements = [
            (target, f"GRANT {'SELECT' if target.name else 'USAGE'} ON {targets[target]} TO {roles[role]}")
            for target, role in sorted(wanted)
            if role in roles and target in targets
        ]
        return [Operation("grant", str(target), sql, partial(self.client.run, sql)) for target, sql in statements]

    def _quoted(self, roles: Collection[str], condition: str = "") -> dict[str, str]:
        """Those that exist, as SQL."""
        where = f"WHERE rolname IN ({self.client.literals(roles)}) {condition}"
        rows = self.client.run(f"SELECT rolname::text, quote_ident(rolname) FROM pg_roles {where}")
        return {name: quoted for name, quoted in rows}

    def missing(self, roles: Collection[str]) -> set[str]:
        return set(roles) - self._quoted(roles).keys()

    def check_product_role(self, role: str) -> None:
        name = self.client.literal(role)
        [(quoted, login, version)] = self.client.run(
            f"SELECT quote_ident({name}) AS role, quote_ident(current_user) AS login, "
            "current_setting('server_version_num')::integer"
        )
        # From Postgres 16, each grant says whether the member inherits the role and may switch to it.
        has_options = version >= 160000
        grant = f"GRANT {quoted} TO {login}{' WITH INHERIT TRUE, SET TRUE' if has_options else ''}"
        if self.missing([role]):
            log.warning(
                "the role %s of this product does not exist, so its rules run as %s; run: CREATE ROLE %s; %s",
                *(quoted, login, quoted, grant),
            )
        elif not self.client.value(
            f"SELECT pg_has_role({name}, 'USAGE') AND pg_has_role({name}, '{'SET' if has_options else 'MEMBER'}')"
        ):
            fix = grant if has_options else f"ALTER ROLE {login} INHERIT; {grant}"
            raise RunError(f"{login} does not have the rights of the role {quoted}; run: {fix}")

    def hand_over(self, schema: str, role: str, is_ours: bool) -> None:
        """What was built before the product's role existed, or under its former role, goes with the schema."""
        quote, literal = self.client.quote, self.client.literal
        old_owner = self.client.value(
            f"""SELECT nspowner::text FROM pg_namespace, pg_roles r
            WHERE nspname = {literal(schema)} AND r.rolname = {literal(role)} AND nspowner <> r.oid
              AND {"pg_has_role(nspowner, 'USAGE')" if is_ours else "pg_get_userbyid(nspowner) = current_user"}"""
        )
        if old_owner:
            self.client.run(f"ALTER SCHEMA {quote(schema)} OWNER TO {quote(role)}")
            for relation in self._relations(schema, f"relowner = {old_owner}"):
                self.client.run(f"ALTER TABLE {relation} OWNER TO {quote(role)}")

    def share(self, schema: str, role: str) -> None:
        if not self.missing([role]):
            is_closed = f"NOT has_table_privilege({self.client.literal(role)}, c.oid, 'SELECT')"
            for relation in self._relations(schema, f"pg_has_role(relowner, 'USAGE') AND {is_closed}"):
                self.client.run(f"GRANT SELECT ON {relation} TO {self.client.quote(role)}")

    def _relations(self, schema: str, condition: str) -> list[str]:
        # The sequence of a column follows its table, and cannot go ahead of it.
        rows = self.client.run(
            f"""SELECT c.oid::regclass::text FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
            WHERE nspname = {self.client.literal(schema)} AND relkind IN ('r', 'p', 'm', 'v', 'f', 'S') AND {condition}
            ORDER BY relkind = 'S'"""
        )
        return [relation for (relation,) in rows]

    @contextmanager
    def acting_as(self, role: str | None) -> Iterator[None]:
        """After an error, the rollback that follows undoes the settings."""
        before = self.client.value("SELECT current_setting('role')")
        if role and not self.missing([role]):
            self.client.run(f"SET LOCAL ROLE {self.client.quote(role)}")
        self.client.use_search_path(of_login=True)
        yield
        self.client.use_search_path(of_login=False)
        self.client.run(f"SELECT set_config('role', {self.client.literal(before)}, true)")
