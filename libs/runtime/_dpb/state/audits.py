"""What each table's last audit proved, and the result of each rule."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass

from ..results import RuleResult
from .store import Store

# In the order of the fields of `RuleResult`.
RESULT_COLUMNS = "table_name, rule, kind, column_name, severity, passed, row_count, message, query, kept_in"


@dataclass(frozen=True)
class AuditRecord:
    proof: str | None = None
    """Stands for the rules and the rows on which they held. None after a failure."""
    compiled: Mapping[str, str] | None = None


def load_audits(store: Store) -> dict[str, AuditRecord]:
    rows = store.select("audits", "table_name, proof, compiled_sql", store.where())
    return {table: AuditRecord(proof, json.loads(compiled)) for table, proof, compiled in rows}


def save_audit(store: Store, run_id: str, table: str, audit: AuditRecord, results: Sequence[RuleResult]) -> None:
    store.client.lock(f"audits {store.product.folder}")
    store.put("audits", {"table_name": table}, proof=audit.proof, compiled_sql=json.dumps(audit.compiled))
    store.delete("rule_results", store.where(run_id=run_id, table_name=table))
    rows = [
        {"run_id": run_id, "place": place, **dict(zip(RESULT_COLUMNS.split(", "), astuple(result), strict=True))}
        for place, result in enumerate(results)
    ]
    store.insert("rule_results", rows)


def load_broken_rules(store: Store, run_id: str) -> list[RuleResult]:
    clauses = f"{store.where('NOT passed', run_id=run_id)} ORDER BY table_name, place"
    return [RuleResult(*row) for row in store.select("rule_results", RESULT_COLUMNS, clauses)]
