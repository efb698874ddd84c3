"""Connects to the built-in warehouses."""


def connect_to_url(url: str) -> object:
    scheme, _, rest = url.partition(":")
    if scheme == "duckdb" and rest:
        import duckdb

        return duckdb.connect(rest)
    if scheme in ("postgresql", "postgres"):
        try:
            from psycopg import connect
        except ImportError:
            from psycopg2 import connect
        return connect(url)
    raise ValueError("The connection's URL is neither duckdb:PATH nor postgresql://USER:PASSWORD@HOST/DATABASE")
