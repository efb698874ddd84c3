"""What dbt did, over all attempts of a step."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..errors import RunError
from .events import without_rows

ALL_ATTEMPTS = "all_results.json"
UNFINISHED = ("error", "fail", "skipped", "runtime error", "partial success")
LEADING_COMMENTS = re.compile(r"\A(?:\s*--[^\n]*\n)*\s*")


@dataclass(frozen=True)
class Results:
    by_id: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    @staticmethod
    def load(folder: Path) -> "Results":
        file = folder / ALL_ATTEMPTS
        return Results(json.loads(file.read_bytes()) if file.exists() else {})

    def save(self, folder: Path) -> None:
        (folder / ALL_ATTEMPTS).write_text(json.dumps(self.by_id), encoding="utf-8")

    def followed_by(self, run_results: Path) -> "Results":
        """Adds dbt's own file, and takes the values of rows out of it."""
        if not run_results.exists():
            return self
        report = json.loads(run_results.read_bytes())
        for result in report["results"]:
            result["message"] = result.get("message") and without_rows(result["message"])
        run_results.write_text(json.dumps(report), encoding="utf-8")
        return Results({**self.by_id, **{result["unique_id"]: result for result in report["results"]}})

    @property
    def can_resume(self) -> bool:
        """`dbt retry` runs the project's hooks only if some other node is left to run."""
        return any(each["status"] in UNFINISHED for id, each in self.by_id.items() if not id.startswith("operation."))

    @property
    def has_failed_test(self) -> bool:
        return any(result["status"] == "fail" for result in self.by_id.values())

    def compiled(self, tests: Sequence[str]) -> dict[str, str]:
        found = {test: result.get("compiled_code") for test in tests for result in self._of("test", test)}
        return {test: LEADING_COMMENTS.sub("", sql).rstrip() for test, sql in found.items() if sql}

    def require_built(self, tables: Mapping[str, str], schema: str, *, may_be_left_out: bool) -> None:
        """dbt also succeeds when it leaves something out, and old tables would then be published."""
        for model, table in tables.items():
            relations = [re.sub('["`]', "", result.get("relation_name") or "") for result in self._of("model", model)]
            if not relations and not may_be_left_out:
                raise RunError(
                    f"dbt did not build {model}; check that it is enabled and not ephemeral, "
                    "and that model-paths in dbt_project.yml has its folder (run `dpb generate`)"
                )
            if relations and not any(f".{each}".lower().endswith(f".{schema}.{table}".lower()) for each in relations):
                raise RunError(
                    f"dbt built {model} as {', '.join(relations)}, not as {schema}.{table}; check that the project "
                    "overrides generate_schema_name, and that the model's config() sets no schema or alias"
                )

    def require_tested(self, tests: Sequence[str]) -> None:
        if missing := [test for test in tests if not self._of("test", test)]:
            raise RunError(
                f"dbt did not run {', '.join(missing)}; it drops a test that is disabled or whose ref() or source() "
                "it cannot find, and sees only those in test-paths of dbt_project.yml (run `dpb generate`)"
            )

    def _of(self, kind: str, name: str) -> list[Mapping[str, Any]]:
        """An id is `kind.package.name`, and then perhaps a version or a hash."""
        return [result for id, result in self.by_id.items() if id.split(".")[0:3:2] == [kind, name]]
