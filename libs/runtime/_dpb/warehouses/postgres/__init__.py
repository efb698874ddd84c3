"""Postgres 13 and later, without a superuser."""

import importlib
from contextlib import suppress
from typing import Any

from ...adapter import Capabilities, Warehouse
from ...errors import ConnectionLost, UsageError
from .catalog import PostgresCatalog
from .client import APPLICATION_NAME, PostgresClient
from .copies import PostgresCopies
from .dbt import dbt_variables
from .pooler import require_own_session
from .roles import PostgresRoles
from .views import PostgresViews


class Postgres(Warehouse):
    name = "postgres"
    capabilities = Capabilities(
        roles=True, schema_comments=True, tracks_dependents=True, masks_follow_state=True, max_name_bytes=63
    )
    url_form = "postgresql://USER:PASSWORD@HOST/DATABASE"
    drivers = ("psycopg", "psycopg2")
    dbt_variables = staticmethod(dbt_variables)
    require_dbt_can_take_role = staticmethod(require_own_session)

    def __init__(self, connection: Any) -> None:  # noqa: ANN401
        self.client = client = PostgresClient(connection)
        self.catalog = catalog = PostgresCatalog(client)
        self.copies = PostgresCopies(client, catalog)
        self.views = PostgresViews(client)
        self.roles = PostgresRoles(client)

    @classmethod
    def connect(cls, url: str, create: bool = True) -> Any:  # noqa: ANN401
        if not url.startswith(("postgresql://", "postgres://")):
            raise UsageError(f"this pipeline was generated for {cls.name}, so its connection's URL is {cls.url_form}")
        driver = cls._driver()
        try:
            return driver.connect(url, fallback_application_name=APPLICATION_NAME)
        except driver.OperationalError as error:
            reason = " ".join(str(error).split())
            raise ConnectionLost(f"could not connect: {reason}; check the server and the connection's URL") from None
        except driver.Error:
            # The driver would quote the part that it cannot read, which may be the password.
            raise UsageError(f"the connection's URL is not {cls.url_form}; percent-encode special characters") from None

    @classmethod
    def _driver(cls) -> Any:  # noqa: ANN401
        for name in cls.drivers:
            with suppress(ImportError):
                return importlib.import_module(name)
        raise UsageError("the driver is missing; run: pip install 'psycopg[binary]'")


ADAPTER = Postgres
