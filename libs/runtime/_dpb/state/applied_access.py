"""Which readers and PII columns were last applied, so that a run of older files cannot bring back what they took."""

import hashlib

from ..contract import Product
from ..errors import UsageError
from .store import Store


def _digest(product: Product) -> str:
    readers = sorted((port.name, sorted(port.readers), sorted(port.pii_readers)) for port in product.ports)
    pii = sorted((table.name, column) for _, table in product.outputs for column in table.pii)
    return hashlib.sha256(repr((readers, pii)).encode()).hexdigest()


def note_applied_access(store: Store, run_id: str | None) -> None:
    store.put("applied_access", {}, run_id=run_id, digest=_digest(store.product))


def require_applied_access(store: Store, run_id: str | None) -> None:
    for applied_by, digest in store.select("applied_access", "run_id, digest", store.where()) if run_id else ():
        if applied_by != run_id and digest != _digest(store.product):
            raise UsageError(
                f"{f'the run {applied_by}' if applied_by else 'apply-access'} has applied other readers or PII columns "
                "than this run's files list; deploy the same files everywhere, and start a new run"
            )
