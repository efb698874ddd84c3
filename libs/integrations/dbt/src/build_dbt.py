import json
import logging
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote, urlsplit

log = logging.getLogger("datapatchbay")


def dbt_build(
    repo_root: Path,
    env: dict[str, str],
    full_refresh: bool,
    project_dir: str,
    profiles_dir: str,
    selector: str,
    tables: dict[str, str],
    tests: list[str],
    target: str | None = None,
    threads: int | None = None,
) -> None:
    """Builds a product's models and runs its own tests, in one `dbt build`. `tables` is keyed by model."""
    project = (repo_root / Path(project_dir).expanduser()).resolve()
    # Products run side by side, and the deployed repo may be read-only.
    with tempfile.TemporaryDirectory(prefix="dpb-dbt-") as scratch:
        command = [dbt_program(), "build", "--select", selector]
        # By default dbt adds every test that mentions a selected model, other products' too.
        command += ["--indirect-selection", "empty"]
        command += ["--project-dir", str(project), "--profiles-dir", str(project / Path(profiles_dir).expanduser())]
        command += ["--target-path", scratch, "--log-path", scratch, "--write-json"]
        command += ["--log-format", "json", "--no-use-colors", *(["--full-refresh"] if full_refresh else [])]
        command += [*(["--target", target] if target else []), *(["--threads", str(threads)] if threads else [])]
        status, errors = dbt_run(command, project, dbt_environment(env))
        if status != 0:
            raise RuntimeError("\n".join([f"dbt build failed with exit code {status}", *errors]))
        report = Path(scratch, "run_results.json")
        results = json.loads(report.read_bytes())["results"] if report.exists() else []
    dbt_require_work(results, env["DPB_SCHEMA"], tables, tests)


def dbt_require_work(results: list[dict], schema: str, tables: dict[str, str], tests: list[str]) -> None:
    """dbt also succeeds when it leaves something out, and old or untested tables would then be published."""
    ran = {}
    for result in results:
        kind, _package, name, *_version = result["unique_id"].split(".")
        ran.setdefault((kind, name), []).append(re.sub('["`]', "", result.get("relation_name") or ""))
    for model, table in tables.items():
        if not (relations := ran.get(("model", model))):
            raise RuntimeError(
                f"dbt did not build {model}; check that it is enabled and not ephemeral, "
                "and that model-paths in dbt_project.yml has its folder (run `dpb generate`)"
            )
        if not any(f".{relation}".lower().endswith(f".{schema}.{table}".lower()) for relation in relations):
            raise RuntimeError(
                f"dbt built {model} as {', '.join(relations)}, not as {schema}.{table}; check that the project "
                "overrides generate_schema_name, and that the model's config() sets no schema or alias"
            )
    if missing := [test for test in tests if ("test", test) not in ran]:
        raise RuntimeError(
            f"dbt did not run {', '.join(missing)}; it drops a test that is disabled or whose ref() or source() "
            "it cannot find, and sees only those in test-paths of dbt_project.yml (run `dpb generate`)"
        )


def dbt_program() -> str:
    program = shutil.which("dbt", path=os.path.dirname(sys.executable)) or shutil.which("dbt")
    if program is None:
        raise RuntimeError(f"dbt is not beside {sys.executable} or on PATH; install dbt-core and your adapter")
    return os.path.abspath(program)


def dbt_environment(env: dict[str, str]) -> dict[str, str]:
    environment = {**os.environ, **env}
    # dbt runs in another folder than the other steps, and must open the same file.
    for name, url in environment.items():
        if name.startswith("DPB_CONNECTION_") and url.startswith("duckdb:") and os.path.exists(path := url[7:]):
            environment[name] = f"duckdb:{os.path.abspath(path)}"
    url = environment.get("DPB_CONNECTION_" + re.sub("[^A-Z0-9]", "_", env["DPB_CONNECTION"].upper()), "")
    return {**environment, **dbt_postgres_variables(url)} if url.startswith("postgres") else environment


def dbt_postgres_variables(url: str) -> dict[str, str]:
    """The generated profile reads the connection from PG* variables."""
    parts = urlsplit(url)
    given = {"host": parts.hostname, "port": parts.port, "user": parts.username, "password": parts.password}
    given |= {"dbname": parts.path[1:], **dict(re.findall("([^&=]+)=([^&]*)", parts.query))}
    given["database"] = given.pop("dbname")
    return {"PG" + name.upper().replace("_", ""): unquote(str(value)) for name, value in given.items() if value}


def dbt_run(command: list[str], folder: Path, environment: dict[str, str]) -> tuple[int, list[str]]:
    """Passes dbt's log on as it comes, at dbt's own levels. Returns the exit code and the errors."""
    errors = []
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "encoding": "utf-8", "errors": "replace"}
    with subprocess.Popen(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, **output) as process:
        try:
            for line in process.stdout:
                level, message = dbt_log_entry(line)
                if message:
                    log.log(level, "dbt: %s", message)
                    if level == logging.ERROR:
                        errors.append(message)
        except BaseException:
            # The task was stopped or timed out. dbt must not go on writing under the next run.
            process.terminate()
            raise
    return process.returncode, errors


def dbt_log_entry(line: str) -> tuple[int, str]:
    levels = {"debug": logging.DEBUG, "warn": logging.WARNING, "error": logging.ERROR}
    try:
        event = json.loads(line)["info"]
        return levels.get(event["level"], logging.INFO), event["msg"].strip()
    except (ValueError, KeyError, TypeError):
        return logging.INFO, line.rstrip()
