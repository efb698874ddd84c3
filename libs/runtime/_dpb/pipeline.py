"""How a product is run. A generated file states one `Pipeline`, and hands it to its orchestrator."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .contract import Product

if TYPE_CHECKING:
    from .run import Run


@dataclass(frozen=True)
class Step:
    id: str
    _: KW_ONLY
    after: Sequence[str] = ()
    """The steps that must have succeeded."""


class ApplyAccess(Step):
    """Creates the private schema, and revokes, masks and grants on what is already published."""


@dataclass(frozen=True)
class Container:
    """The orchestrator's class that starts a build elsewhere."""

    module: str
    operator: str
    _: KW_ONLY
    arguments: Mapping[str, object]
    """They reach the class as text, never as templates."""
    options: Mapping[str, object]
    """The table's `container`, as written."""


@dataclass(frozen=True)
class Build(Step):
    tables: Sequence[str]
    work: Callable[["Run"], None]
    _: KW_ONLY
    audits: bool = False
    """Whether the step goes on to audit its tables, which then have no step for that."""
    container: Container | None = None


@dataclass(frozen=True)
class Audit(Step):
    table: str


class RestorePorts(Step):
    """Puts back the views that a build dropped. The steps before it only need to have ended."""


class Publish(Step):
    pass


@dataclass(frozen=True, kw_only=True)
class RunSettings:
    retries: int | None = None
    """None leaves it to the orchestrator."""
    retry_delay_seconds: float = 30
    timeout_seconds: float | None = None
    pool: str | None = None
    on_failure: str | None = None
    """`path.py:function`, from the repo's root."""


@dataclass(frozen=True)
class Scripts:
    """What a plugin's warehouse gives in place of an adapter."""

    by_step: Mapping[str, list[dict[str, Any]]]
    _: KW_ONLY
    single_process: bool
    connect: Callable[[str], Any] | None = None


@dataclass(frozen=True)
class Pipeline:
    product: Product
    _: KW_ONLY
    root: Path
    """The repo's root."""
    directory: str
    """The product's folder, from the root."""
    description: str | None = None
    kind: str
    domain: str | None = None
    owners: Sequence[str]
    contacts: Mapping[str, str] = field(default_factory=dict)
    connection: str
    build_connection: str | None = None
    schedules: Sequence[str] = ()
    reads: Mapping[str, str] = field(default_factory=dict)
    """Each port of another product that this one reads, with that product's folder."""
    circular_reads: Sequence[str] = ()
    """Those of the ports whose products also read this one. Only for an orchestrator that allows no circle."""
    settings: RunSettings = RunSettings()
    steps: Sequence[Step]
    """Each comes after those that it waits for."""
    scripts: Scripts | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "root", self.root.resolve())

    def step(self, step_id: str) -> Step:
        return next(step for step in self.steps if step.id == step_id)
