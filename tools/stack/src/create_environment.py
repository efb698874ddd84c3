"""Creates the environment of a pins file unless it exists, and prints its folder.

This is Python because Node has no file lock that is released when its holder is killed.
"""

import fcntl
import hashlib
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

Installer = Callable[[Path, Path], None]

REQUIREMENTS = Path(__file__).resolve().parents[1] / "requirements"
EXCLUDED = REQUIREMENTS / "excluded.txt"


def run(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=sys.stderr)


def constraints_of(pins: Path) -> Path:
    return REQUIREMENTS / "locked" / pins.name


def environment(home: Path, pins: Path, install: Installer) -> Path:
    wanted = b"".join(file.read_bytes() for file in (pins, constraints_of(pins)) if file.exists())
    digest = hashlib.sha256(wanted + sys.version.encode() + bytes(home)).hexdigest()[:10]
    folder = home / f"{pins.stem}-{digest}"
    with open(home / f"{pins.stem}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            install(folder, pins)
            (folder / "complete").touch()
    return folder


def install_with_pip(folder: Path, pins: Path) -> None:
    run(sys.executable, "-m", "venv", folder)
    run(folder / "bin/python", "-m", "pip", "install", "--quiet", "--requirement", pins)


def uv_program(home: Path) -> Path:
    return environment(home, REQUIREMENTS / "uv.txt", install_with_pip) / "bin/uv"


def install_with_uv(folder: Path, pins: Path) -> None:
    uv = uv_program(folder.parent)
    run(uv, "venv", "--quiet", "--python", sys.executable, folder)
    wanted = ["--requirement", pins, "--constraints", constraints_of(pins), "--excludes", EXCLUDED]
    # Where Python may not write bytecode itself, every start of dbt or Airflow would compile all that it imports.
    run(uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", folder / "bin/python", *wanted)


if __name__ == "__main__":
    home, name = Path(sys.argv[1]).resolve(), sys.argv[2]
    home.mkdir(parents=True, exist_ok=True)
    print(environment(home, REQUIREMENTS / f"{name}.txt", install_with_uv))
