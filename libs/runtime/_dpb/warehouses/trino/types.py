"""Spells types as Iceberg stores them, and as Trino's SQL reads them."""

import re

# Other warehouses' spellings, and then what Iceberg stores for a type that it lacks.
SPELLINGS = {
    r"(?:text|string|character varying|varchar|character|char)(?:\s*\(\s*\d+\s*\))?": "varchar",
    r"int2|int4|tinyint|smallint": "integer",
    r"int8": "bigint",
    r"float4": "real",
    r"float8|float": "double",
    r"bool": "boolean",
    r"bytea": "varbinary",
    r"numeric(\s*\([\d\s,]+\))?": r"decimal\1",
    r"timestamptz(?:\s*\(\d+\))?|timestamp(?:\s*\(\d+\))? with time zone": "timestamp(6) with time zone",
    r"(timestamp|time)(?:\s*\(\d+\))?(?: without time zone)?": r"\1(6)",
}

SCALAR = (
    r"(?:boolean|(?:tiny|small|big)int|integer|real|double|decimal|(?:var)?char|varbinary|date|time(?:stamp)?|uuid|json)"
    r"(?:\([\d, ]+\))?(?: with time zone)?(?=[,)]|$)"
)
TYPE = rf"(?:{SCALAR}|(?:array|map|row)\()"
PART = re.compile(rf"{TYPE}|\)|, |(?P<field>.+?) (?={TYPE})")


def as_stored(declared: str) -> str:
    declared = declared.strip()
    if declared.endswith("[]"):
        return f"array({as_stored(declared[:-2])})"
    for spelling, stored in SPELLINGS.items():
        # A word that more words follow is the name of a row's field.
        declared = re.sub(rf"\b(?:{spelling})(?=\s*(?:[,)]|$))", stored, declared, flags=re.IGNORECASE)
    return declared


def as_sql(listed: str) -> str:
    """Trino lists the fields of a row without quotes, even those that need them."""

    def quoted(part: re.Match[str]) -> str:
        return part[0] if part["field"] is None else '"' + part["field"].replace('"', '""') + '" '

    return PART.sub(quoted, listed) if "row(" in listed else listed
