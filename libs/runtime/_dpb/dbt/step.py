"""The step that builds a product's dbt models."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import BrokenRules, RunError, UsageError, log
from ..run import Run, RunOptions
from .artifacts import RESULTS, new_attempt
from .process import DbtProcess, environment_of
from .results import Results


@dataclass(frozen=True, kw_only=True)
class Dbt:
    selector: str
    """Selects all that is in the product's folder."""
    tables: Mapping[str, str]
    """The table of each model that has a contract."""
    tests: Sequence[str] = ()
    """The tests of the table rules."""
    project_dir: str = "."
    profiles_dir: str = "~/.dbt"
    target: str | None = None
    threads: int | None = None

    def __call__(self, run: Run) -> None:
        with new_attempt(run, self._project(run)) as attempt:
            log.info("dbt's log, results and compiled SQL are in %s", attempt.folder)
            dbt = self._process(run, attempt.folder)
            if run.product.sandbox:
                self._require_sandbox(dbt, run.product.private_schema)
            earlier = Results.load(attempt.retries) if attempt.retries else Results()
            if earlier.can_resume:
                errors = dbt.run("retry", "--state", str(attempt.retries))
            else:
                earlier, errors = Results(), dbt.run("build", *self._build_flags(run.options))
            results = earlier.followed_by(attempt.folder / RESULTS)
            results.save(attempt.folder)
        run.compiled.update(results.compiled(self.tests))
        if errors:
            raise (BrokenRules if results.has_failed_test else RunError)(*errors)
        results.require_built(self.tables, run.product.private_schema, may_be_left_out=bool(run.options.select))
        results.require_tested(self.tests)

    def selects_a_model(self, run: Run, selectors: Sequence[str]) -> bool:
        with new_attempt(run, self._project(run)) as attempt:
            return bool(self._process(run, attempt.folder).relations(selectors))

    def _project(self, run: Run) -> Path:
        return (run.pipeline.root / Path(self.project_dir).expanduser()).resolve()

    def _process(self, run: Run, folder: Path) -> DbtProcess:
        project = self._project(run)
        variables = dict(run.options.variables)
        if interval := run.options.interval:
            variables.update({name.lower(): time for name, time in interval.env.items()})
        flags = ["--project-dir", str(project), "--profiles-dir", str(project / Path(self.profiles_dir).expanduser())]
        flags += ["--target", self.target] if self.target else []
        # YAML, which dbt reads this as, does not join JSON's escapes of a character beyond U+FFFF.
        flags += ["--vars", json.dumps(variables, ensure_ascii=False)] if variables else []
        return DbtProcess(project, flags, environment_of(run), folder)

    def _build_flags(self, options: RunOptions) -> list[str]:
        narrowed = [*options.select, "resource_type:test"]
        selectors = [f"{self.selector},{each}" for each in narrowed] if options.select else [self.selector]
        # By default dbt adds every test that mentions a selected model, other products' too.
        flags = ["--select", *selectors, "--indirect-selection", "empty"]
        flags += ["--threads", str(self.threads)] if self.threads else []
        flags += ["--full-refresh"] if options.full_refresh else []
        if interval := options.interval:
            flags += ["--event-time-start", f"{interval.start:%Y-%m-%dT%H:%M:%S}"]
            flags += ["--event-time-end", f"{interval.end:%Y-%m-%dT%H:%M:%S}"]
        return flags

    def _require_sandbox(self, dbt: DbtProcess, schema: str) -> None:
        """The project's own macros decide where dbt writes, so only dbt can tell."""
        for name, found in dbt.relations([self.selector]).items():
            if found.lower() != schema.lower():
                raise UsageError(
                    f"dbt would build {name} in {found}, outside the sandbox's {schema}; make generate_schema_name "
                    "call the generated macro (run `dpb upgrade`), and give a snapshot no target_schema"
                )
