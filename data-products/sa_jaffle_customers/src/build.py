"""Loads the web shop's accounts, and gives them names and types."""

import sys
from pathlib import Path

PRODUCT = Path(__file__).resolve().parents[1]
sys.path.append(str(PRODUCT.parent))

from jaffle_warehouse import private, replace_table, select_from_csv  # noqa: E402


def raw_customers(export: str) -> None:
    replace_table("raw_customers", select_from_csv(PRODUCT / export))


def customers() -> None:
    replace_table(
        "customers",
        f"""
        select
            cast(id as integer) as customer_id,
            lower(email) as email,
            city,
            cast(created as date) as signed_up_on
        from {private("raw_customers")}
        """,
    )
