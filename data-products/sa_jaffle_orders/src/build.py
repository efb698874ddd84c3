"""Loads the tills' export, and gives it names and types."""

import sys
from pathlib import Path

PRODUCT = Path(__file__).resolve().parents[1]
sys.path.append(str(PRODUCT.parent))

from jaffle_warehouse import private, replace_table, select_from_csv  # noqa: E402


def raw_orders(export: str) -> None:
    replace_table("raw_orders", select_from_csv(PRODUCT / export))


def orders() -> None:
    replace_table(
        "orders",
        f"""
        select
            cast(id as integer) as order_id,
            cast(customer as integer) as customer_id,
            lower(state) as status,
            cast(cast(cents as integer) * 0.01 as decimal(10, 2)) as amount,
            cast(taken_at as timestamp) as ordered_at,
            cast(now() at time zone 'UTC' as timestamp) as loaded_at
        from {private("raw_orders")}
        """,
    )
