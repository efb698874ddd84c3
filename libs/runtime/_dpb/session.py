"""One product in its warehouse: the door to all that a run does there."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from .adapter import Difference, Warehouse
from .contract import Product
from .errors import BrokenRules
from .publishing import access, audit, plan, publish
from .results import Published, RuleResult
from .state.audits import AuditRecord, load_audits
from .state.runs import Runs
from .state.store import Store
from .warehouses import warehouse_on


def _open(product: Product, connection: Any) -> Warehouse:  # noqa: ANN401
    warehouse = warehouse_on(product.warehouse, connection)
    warehouse.catalog.learn_spellings(product.tables.values())
    return warehouse


class Session:
    """`connection` is a DB-API connection with the platform's login. The session never closes it."""

    def __init__(self, product: Product, connection: Any, run_id: str | None = None) -> None:  # noqa: ANN401
        self.warehouse = _open(product, connection)
        fold = self.warehouse.fold
        self.product = replace(
            product,
            role=product.role if self.warehouse.capabilities.roles else None,
            private_schema=fold(product.private_schema),
            published_schema=fold(product.published_schema),
        )
        self.run_id = run_id
        self.store = Store(self.warehouse, self.product)
        self.runs = Runs(self.store)

    def apply_access(self) -> list[str]:
        """Revokes, masks and grants, and makes the private schema. Returns the rights that it took and gave."""
        return access.apply_access(self.store, self.run_id)

    def audit(
        self,
        table: str,
        compiled: Mapping[str, str] | None = None,
        build_connection: Any = None,  # noqa: ANN401
    ) -> list[RuleResult]:
        """Raises `BrokenRules`. The rules run on `build_connection`, where the product has a login of its own."""
        own = _open(self.product, build_connection) if build_connection else self.warehouse
        return audit.audit(self.store, own, self.run_id or "", self.product.tables[table], compiled or {})

    def audit_all(self, compiled: Mapping[str, Mapping[str, str]], build_connection: Any) -> list[RuleResult]:  # noqa: ANN401
        """Takes the compiled rules by table. `BrokenRules` is raised once all of the tables have been audited."""
        errors, results = [], []
        for table, rules in compiled.items():
            try:
                results += self.audit(table, rules, build_connection)
            except BrokenRules as broken:
                errors += broken.errors
                results += broken.results
        if errors:
            raise BrokenRules(*errors, results=results)
        return results

    def restore_ports(self) -> None:
        access.restore_ports(self.store, self.run_id)

    def publish(self, build_connection: Any = None) -> list[Published]:  # noqa: ANN401
        """A table that is not as its last audit found it is audited again, so this too may raise `BrokenRules`."""
        return publish.publish(self.store, self.run_id, lambda tables: self._audit_again(tables, build_connection))

    def _audit_again(self, tables: list[str], build_connection: Any) -> None:  # noqa: ANN401
        with self.store.client.transaction():
            audits = load_audits(self.store)
        self.audit_all({table: audits.get(table, AuditRecord()).compiled or {} for table in tables}, build_connection)

    def plan(self) -> list[Difference]:
        return plan.plan(self.store)

    def gone_products(self, folders: Collection[str]) -> dict[str, list[str]]:
        """The ports that are left of each product that is not among these."""
        return plan.ports_by_product(self.store, leave_out=folders)

    def published_ports(self) -> list[str]:
        ports = plan.ports_by_product(self.store).get(self.product.folder, [])
        return [port.name for port in self.product.ports if port.name in ports]
