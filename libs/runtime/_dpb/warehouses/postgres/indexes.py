"""The indexes of a copy: one for its key, and those that the table file lists. Others are left alone."""

import hashlib
from collections.abc import Mapping, Sequence

from ...adapter import CopyJob, Relation
from .client import PostgresClient

PREFIX = "dpb_index_"


class Indexes:
    def __init__(self, client: PostgresClient, job: CopyJob) -> None:
        self.client, self.job = client, job
        self.wanted = {self._name(index, False): index for index in job.indexes if list(index) != list(job.key)}
        self.key = self._name(job.key, True)
        if job.key:
            self.wanted[self.key] = job.key

    def _name(self, columns: Sequence[str], is_key: bool) -> str:
        facts = (self.job.target.name, is_key, [f"{column} {self.job.columns[column]}" for column in columns])
        return f"{PREFIX}{self.job.target.name[:40]}_{hashlib.sha256(repr(facts).encode()).hexdigest()[:10]}"

    def _existing(self) -> set[str]:
        rows = self.client.run(
            "SELECT relname::text FROM pg_index JOIN pg_class i ON i.oid = indexrelid "
            f"WHERE indrelid = {self.client.oid(*self.job.target)} AND starts_with(relname, '{PREFIX}')"
        )
        return {name for (name,) in rows}

    def differences(self) -> list[str]:
        existing, target = self._existing(), self.job.target
        missing = [
            f"index {target} on ({', '.join(self.wanted[name])})" for name in self.wanted if name not in existing
        ]
        return missing + [f"drop the index {target.schema}.{name}" for name in sorted(existing - self.wanted.keys())]

    def drop_unwanted(self, copy: Relation) -> None:
        if unwanted := self._existing() - self.wanted.keys():
            self.client.keep_readers_out([copy])
            self.client.run(f"DROP INDEX {', '.join(self.client.quote(copy.name.schema, name) for name in unwanted)}")

    def create_missing(self, stored_as: Mapping[str, str]) -> bool:
        """Readers do not wait for it."""
        missing = sorted(self.wanted.keys() - self._existing())
        for name in missing:
            columns = self.client.names(stored_as[column] for column in self.wanted[name])
            self.client.run(
                f"CREATE {'UNIQUE ' if name == self.key else ''}INDEX {self.client.quote(name)} "
                f"ON {self.client.quote(*self.job.target)} ({columns})"
            )
        return bool(missing)

    def take_over(self, spare: "Indexes") -> None:
        """Gives the spare's indexes the names that the copy's have had."""
        renamed = [(name, f"{spare.job.target.name}_{place}") for place, name in enumerate(self._existing())]
        for old, new in [*renamed, *zip(spare.wanted, self.wanted, strict=True)]:
            index = self.client.quote(self.job.target.schema, old)
            self.client.run(f"ALTER INDEX {index} RENAME TO {self.client.quote(new)}")

    def key_operators(self) -> list[str]:
        """How the key's index compares each column, which for an extension's type is not on our search path."""
        rows = self.client.run(
            f"""SELECT format('OPERATOR(%s.=)', opcnamespace::regnamespace)
            FROM pg_index, unnest(indclass::oid[]) WITH ORDINALITY AS k (class, place)
            JOIN pg_opclass o ON o.oid = class
            WHERE indexrelid = {self.client.oid(self.job.target.schema, self.key)} ORDER BY place"""
        )
        return [operator for (operator,) in rows]
