"""What the generated dbt profile needs to make the same connection."""

import os
from typing import Any


def dbt_variables(connection: Any, role: str | None) -> dict[str, str]:  # noqa: ANN401
    # The driver has no public way to read a password or a certificate back.
    password = getattr(connection.auth, "_password", "")
    user = getattr(connection.auth, "_username", connection.user)
    verify = connection._http_session.verify
    certificate = os.path.abspath(verify) if isinstance(verify, str) else ""
    return {
        # This variable, where it is set, overrules the profile's certificate.
        **({"REQUESTS_CA_BUNDLE": certificate} if certificate else {}),
        "DPB_TRINO_HOST": connection.host,
        "DPB_TRINO_PORT": str(connection.port),
        "DPB_TRINO_SCHEME": connection.http_scheme or "http",
        "DPB_TRINO_CATALOG": connection.catalog,
        "DPB_TRINO_METHOD": "ldap" if password else "none",
        "DPB_TRINO_USER": user if password else role or user,
        "DPB_TRINO_PASSWORD": password,
        "DPB_TRINO_CERT": certificate,
        "DPB_TRINO_ROLE": role if role and role != user else "",
    }
