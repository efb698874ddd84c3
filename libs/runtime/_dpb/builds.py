"""The builds that are Python functions."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field

from .run import Run
from .worker import run_entrypoint


@dataclass(frozen=True)
class Entrypoint:
    """A function in the product's folder, named as `path.py:function`."""

    name: str
    _: KW_ONLY
    params: dict[str, object] = field(default_factory=dict)

    def __call__(self, run: Run) -> None:
        job = {"folder": run.pipeline.directory, "entrypoint": self.name, "params": self.params}
        Function(run_entrypoint, job)(run)


@dataclass(frozen=True)
class Function:
    """A function as an executor gives it."""

    function: Callable[..., object]
    arguments: Mapping[str, object]

    def __call__(self, run: Run) -> None:
        with _environ(run.build_environ()):
            self.function(
                repo_root=run.pipeline.root, env=run.env, full_refresh=run.options.full_refresh, **self.arguments
            )


@contextmanager
def _environ(variables: Mapping[str, str]) -> Iterator[None]:
    before = dict(os.environ)
    _set_environ(variables)
    try:
        yield
    finally:
        _set_environ(before)


def _set_environ(variables: Mapping[str, str]) -> None:
    for name in os.environ.keys() - variables.keys():
        del os.environ[name]
    os.environ.update(variables)
