"""The transactions in which a product's objects and rights change."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ..adapter import Operation
from ..errors import ConnectionLost, RunError, WarehouseError, log
from ..state.store import Store
from .observed import Observed


def lock_objects(store: Store) -> None:
    """Held only briefly, so that a revocation never waits for a copy."""
    store.client.lock(f"objects {store.product.folder}")


def lock_copies(store: Store) -> None:
    """Two copies at once would double the rows. Take it before `lock_objects`."""
    store.client.lock(f"copies {store.product.folder}")


@contextmanager
def changing(store: Store) -> Iterator[Observed]:
    with store.client.transaction():
        lock_objects(store)
        yield Observed(store)


def apply(store: Store, operations: Iterable[Operation], seconds: float | None = None) -> None:
    """Takes every lock first: waiting for one while holding another could deadlock with a reader."""
    listed = list(operations)
    locks = {relation.name: relation for operation in listed for relation in operation.locks}
    if locks:
        store.warehouse.views.lock(list(locks.values()), seconds)
    for operation in listed:
        operation.apply()


@contextmanager
def purpose(what: str) -> Iterator[None]:
    """Says what a refused statement was for."""
    try:
        yield
    except WarehouseError as error:
        raise type(error)(f"could not {what}: {error}", error.category) from None


class StepLog:
    """What a step has to tell. It goes on after an error where the rest of its work still protects something."""

    def __init__(self) -> None:
        self.errors: list[RunError] = []
        self.rights: list[str] = []
        self._warnings: set[str] = set()

    def warn(self, text: str) -> None:
        if text not in self._warnings:
            self._warnings.add(text)
            log.warning("%s", text)

    def fail(self, error: RunError) -> None:
        if all(str(error) != str(earlier) for earlier in self.errors):
            self.errors.append(error)

    def committed(self, rights: Iterable[str]) -> None:
        for right in rights:
            self.rights.append(right)
            log.info("%s", right)

    @contextmanager
    def going_on(self, what: str) -> Iterator[None]:
        try:
            with purpose(what):
                yield
        except ConnectionLost:
            raise
        except RunError as error:
            self.fail(error)

    def raise_errors(self) -> None:
        if len(self.errors) == 1:
            raise self.errors[0]
        if self.errors:
            raise RunError(*(text for error in self.errors for text in error.errors))
