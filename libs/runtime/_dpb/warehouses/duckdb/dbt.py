"""What the generated dbt profile needs to open the same file."""

import os
from typing import Any


def dbt_variables(connection: Any, role: str | None) -> dict[str, str]:  # noqa: ANN401
    """dbt runs in another folder than the other steps, so every path is made absolute."""
    variables = {
        name: f"duckdb:{os.path.abspath(file)}"
        for name, url in os.environ.items()
        if name.startswith("DPB_CONNECTION_") and url.startswith("duckdb:") and os.path.exists(file := url[7:])
    }
    (path,) = connection.execute(
        "select path from duckdb_databases() where database_name = current_database()"
    ).fetchone()
    return {**variables, "DPB_DUCKDB_PATH": os.path.abspath(path)} if path and os.path.exists(path) else variables
