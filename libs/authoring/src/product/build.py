"""Builds the product's tables. A table file names its function under build.entrypoint."""

from .warehouse import replace_table


def build(table: str) -> None:
    # Replace the sample rows. A port that `dpb connect` has added is a schema of the same name.
    replace_table(
        table,
        """
        select cast(id as integer) as id, cast(label as text) as label
        from (values (1, 'first'), (2, 'second')) as sample_rows (id, label)
        """,
    )
