"""What the generated dbt profile needs to make the same connection."""

import socket
from contextlib import closing
from typing import Any

# libpq reads each of these from the environment, as PG and its name without underscores.
OPTIONS = """options sslmode sslcert sslkey sslcertmode sslrootcert sslcrl sslcrldir sslsni sslnegotiation
    ssl_min_protocol_version ssl_max_protocol_version channel_binding require_auth requirepeer gssencmode krbsrvname
    gsslib gssdelegation target_session_attrs""".split()


def dbt_variables(connection: Any, role: str | None) -> dict[str, str]:  # noqa: ANN401
    info = connection.info
    # psycopg 3 has the method, and psycopg 2 the attribute.
    given = info.get_parameters() if hasattr(info, "get_parameters") else info.dsn_parameters
    address = given.get("hostaddr", "")
    return {
        **{"PG" + name.upper().replace("_", ""): given[name] for name in OPTIONS if given.get(name)},
        **({"PGHOSTADDR": address} if address and "," not in address and not _resolves(info.host, address) else {}),
        "PGHOST": info.host,
        "PGPORT": str(info.port),
        "PGDATABASE": info.dbname,
        "PGUSER": info.user,
        "PGPASSWORD": info.password or "",
        "DPB_QUOTED_ROLE": _role_to_take(connection, role),
    }


def _resolves(host: str, address: str) -> bool:
    """psycopg 3 fills in the address by itself. Passed on, it would redirect a profile that names its own host."""
    try:
        return any(found[4][0] == address for found in socket.getaddrinfo(host, None))
    except OSError:
        return False


def _role_to_take(connection: Any, role: str | None) -> str:  # noqa: ANN401
    """dbt sends `set role` unquoted."""
    with closing(connection.cursor()) as cursor:
        cursor.execute("select current_user::text")
        (user,) = cursor.fetchone()
    return "" if role is None or role == user else '"' + role.replace('"', '""') + '"'
