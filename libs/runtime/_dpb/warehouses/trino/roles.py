"""Iceberg has no GRANT. Rights come from the rules file that `dpb roles` prints, and a run can only check them."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from ...adapter import Access, Name, Operation, Roles
from ...contract import Product
from ...errors import WarehouseError
from .client import TrinoClient

FIX = "install the rules that `dpb roles` prints, and run again"


def probe_user(product: Product) -> str:
    """The rules let the platform become this user, whose name stands for the product's access. It has no rights."""
    ports = sorted(product.ports, key=lambda port: port.name)
    lines = [product.role or "", product.private_schema, product.published_schema]
    lines += [" ".join([port.name, *sorted({*port.readers, *port.pii_readers})]) for port in ports]
    digest = hashlib.sha256("\n".join(lines).encode()).hexdigest()
    return f"dpb_rules_{product.folder}_{digest[:12]}"


class TrinoRoles(Roles):
    client: TrinoClient

    def __init__(self, client: TrinoClient) -> None:
        super().__init__(client)
        self._found_closed: set[Name] | None = None

    def revocations(self, access: Access) -> list[Operation]:
        """A step asks several times, and nothing that it does can change the file."""
        product = access.product
        if product is None or product.role is None:
            return []
        if {*access.guarded} == self._found_closed:
            return []
        operations = self._check(product, access)
        self._found_closed = None if operations else {*access.guarded}
        return operations

    def _check(self, product: Product, access: Access) -> list[Operation]:
        schemas = self.client.literals({name.schema for name in access.guarded})
        try:
            with self.client.as_user(probe_user(product)):
                # The information schema lists only the tables on which the user has some right.
                visible = self.client.run(
                    f"SELECT DISTINCT table_schema FROM information_schema.tables WHERE table_schema IN ({schemas})"
                )
        except WarehouseError as error:
            if error.category != "PERMISSION_DENIED":
                raise
            if "Cannot access catalog" in str(error) or "Cannot execute query" in str(error):
                return []
            return [_by_hand(product.folder, f"Trino's rules file is behind the files of {product.folder}; {FIX}")]
        text = "Trino's rules let any user into {}; remove the rule that does, or put those of `dpb roles` before it"
        return [_by_hand(schema, text.format(schema)) for (schema,) in sorted(visible)]

    @contextmanager
    def acting_as(self, role: str | None) -> Iterator[None]:
        with self.client.as_user(role) if role and role != self.client.connection.user else nullcontext():
            yield


def _by_hand(target: str, text: str) -> Operation:
    return Operation("revoke", target, text, apply=lambda: None)
