"""Builds the product's tables. A table file names its function under build.entrypoint."""

from .warehouse import replace_table


def build(table: str) -> None:
    # Replace the sample rows. Name an input port with `port` from warehouse.py, so that a sandbox can stand in for it.
    replace_table(
        table,
        """
        select cast(id as integer) as id, label
        from (values (1, 'first'), (2, 'second')) as sample_rows (id, label)
        """,
    )
