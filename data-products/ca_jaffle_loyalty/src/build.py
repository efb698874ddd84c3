"""Loads the tiers of the loyalty programme."""

import sys
from pathlib import Path

PRODUCT = Path(__file__).resolve().parents[1]
sys.path.append(str(PRODUCT.parent))

from jaffle_warehouse import replace_table, select_from_csv  # noqa: E402


def tiers() -> None:
    replace_table(
        "tiers",
        f"""
        select
            tier,
            cast(from_revenue as decimal(12, 2)) as from_revenue,
            cast(discount_percent as integer) as discount_percent
        from ({select_from_csv(PRODUCT / "data/tiers.csv")}) as listed
        """,
    )
