"""Installs a Trino server with the Iceberg connector and its Java unless they are there, and prints their folder."""

import shutil
import sys
from pathlib import Path

from create_environment import environment, run

TRINO = "476"
JAVA = "openjdk=25.0.2"
COPY = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy"


def unpack(artifact: str, extension: str, target: Path) -> None:
    downloads = target.with_name("downloads")
    coordinates = f"io.trino:{artifact}:{TRINO}:{extension}"
    run("mvn", "--quiet", "--batch-mode", COPY, f"-Dartifact={coordinates}", f"-DoutputDirectory={downloads}")
    # shutil would skip, without a word, the jars whose names hold two dots.
    archive = downloads / f"{artifact}-{TRINO}.{extension}"
    run(sys.executable, "-m", "zipfile" if extension == "zip" else "tarfile", "--extract", archive, downloads)
    (downloads / f"{artifact}-{TRINO}").rename(target)
    shutil.rmtree(downloads)


def install(folder: Path, _pins: Path) -> None:
    plugins = folder / "plugin"
    plugins.mkdir(parents=True)
    run("micromamba", "create", "--quiet", "--yes", "--prefix", folder / "java", "--channel", "conda-forge", JAVA)
    unpack("trino-server-core", "tar.gz", folder / "server")
    unpack("trino-iceberg", "zip", plugins / "iceberg")
    # The server's other plugins would only slow its start.
    (folder / "server/plugin/password-authenticators").rename(plugins / "password-authenticators")


if __name__ == "__main__":
    home = Path(sys.argv[1]).resolve()
    home.mkdir(parents=True, exist_ok=True)
    print(environment(home, Path(__file__), install))
