"""Trino with an Iceberg catalog: no transactions, no locks, and access by a rules file."""

import importlib
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from ...adapter import Capabilities, Warehouse
from ...errors import UsageError
from .catalog import TrinoCatalog
from .client import TrinoClient
from .dbt import dbt_variables
from .publishing import TrinoCopies, TrinoViews
from .roles import TrinoRoles


class Trino(Warehouse):
    name = "trino"
    capabilities = Capabilities(
        roles=True,
        access_is_a_file=True,
        transactions=False,
        primary_keys=False,
        folds_names=True,
        max_name_bytes=128,
        # On a busy cluster, one write to the state has taken half a minute.
        turn_seconds=180,
    )
    url_form = "trino://USER:PASSWORD@HOST:PORT/CATALOG"
    drivers = ("trino",)
    dbt_variables = staticmethod(dbt_variables)

    def __init__(self, connection: Any) -> None:  # noqa: ANN401
        self.client = client = TrinoClient(connection)
        self.catalog = TrinoCatalog(client)
        self.copies = TrinoCopies(client)
        self.views = TrinoViews(client)
        self.roles = TrinoRoles(client)

    @classmethod
    def connect(cls, url: str, create: bool = True) -> Any:  # noqa: ANN401
        """A password needs HTTPS. `?verify=FILE` names the certificate to trust."""
        try:
            parts = urlsplit(url)
            port, catalog, options = parts.port, unquote(parts.path.strip("/")), dict(parse_qsl(parts.query))
        except ValueError:
            raise UsageError(f"the connection's URL is not {cls.url_form}; percent-encode special characters") from None
        if parts.scheme != "trino" or not (parts.username and parts.hostname and catalog) or "/" in catalog:
            raise UsageError(f"this pipeline was generated for {cls.name}, so its connection's URL is {cls.url_form}")
        if options.keys() - {"verify"}:
            raise UsageError("the only option that a Trino URL takes is ?verify=FILE, the certificate to trust")
        try:
            dbapi, auth = importlib.import_module("trino.dbapi"), importlib.import_module("trino.auth")
        except ImportError:
            raise UsageError("the driver is missing; run: pip install trino") from None
        user = unquote(parts.username)
        connection = dbapi.connect(
            host=f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname,
            port=port or (443 if parts.password else 8080),
            http_scheme="https" if parts.password else "http",
            user=user,
            auth=auth.BasicAuthentication(user, unquote(parts.password)) if parts.password else None,
            catalog=catalog,
            verify=options.get("verify", True),
            source="datapatchbay",
        )
        if "verify" in options:
            # Otherwise REQUESTS_CA_BUNDLE, where it is set, overrules the session's certificate.
            http = connection._http_session
            http.request = partial(http.request, verify=options["verify"])
        return connection


ADAPTER = Trino
