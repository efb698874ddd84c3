"""Claims a product's schemas, and refuses what belongs to others."""

from ..adapter import Name, Schema
from ..errors import RunError
from ..state.records import SchemaRecord
from .observed import Observed
from .stamps import stamp_of


def conflicts(observed: Observed) -> dict[Name, str]:
    product, catalog, client = observed.product, observed.warehouse.catalog, observed.warehouse.client
    found = {Name(schema): text for schema in observed.declared for text in catalog.objections([schema])}
    for schema, holds in observed.declared.items():
        if other := observed.claimed.get(schema):
            found[Name(schema)] = (
                f"the schema {schema} belongs to another product ({other}); "
                "run that product first; if it was deleted, run the SQL of dpb retire"
            )
        elif holds != "private" and not observed.schemas.get(schema, Schema()).is_owned:
            found[Name(schema)] = (
                f"the schema {schema} does not belong to {catalog.login()}; rename it, or as its owner run: "
                f"ALTER SCHEMA {client.quote(schema)} OWNER TO {client.quote(catalog.login())}"
            )
    for port, table in product.outputs:
        wanted = {Name(port.name, table.name): "view"}
        if product.publish == "audited":
            wanted[Name(product.published_schema, table.name)] = "table"
        for name, kind in wanted.items():
            if (relation := observed.relations.get(name)) and not observed.is_ours(name):
                found[name] = (
                    f"{name} is in the way: datapatchbay did not make it for this product, "
                    f"or {catalog.login()} does not own it; rename or drop it"
                )
                if relation.kind == kind:
                    stamp = client.literal(stamp_of(product.folder))
                    found[name] += f", or hand it over with: COMMENT ON {kind.upper()} {client.quote(*name)} IS {stamp}"
    return found


def refuse_conflicts(observed: Observed) -> None:
    if found := conflicts(observed):
        raise RunError(*found.values())


def put_schema(observed: Observed, schema: str) -> None:
    client, holds = observed.warehouse.client, observed.declared[schema]
    if schema not in observed.schemas:
        client.run(f"CREATE SCHEMA {client.quote(schema)}")
        observed.schemas[schema] = Schema()
        observed.save(Name(schema), SchemaRecord(holds))
    elif Name(schema) not in observed.records and observed.schemas[schema].is_owned:
        observed.save(Name(schema), SchemaRecord(holds, adopted=True))


def put_private_schema(observed: Observed) -> None:
    product, roles = observed.product, observed.warehouse.roles
    if product.role:
        roles.check_product_role(product.role)
    record = observed.records.get(Name(product.private_schema))
    put_schema(observed, product.private_schema)
    if product.role:
        roles.hand_over(product.private_schema, product.role, isinstance(record, SchemaRecord) and not record.adopted)


def adopt(observed: Observed) -> None:
    """Moves each stamp into the state. It takes no lock that a reader would wait for."""
    client = observed.warehouse.client
    for name in sorted(observed.unsaved):
        observed.save(name, observed.records[name])
    for name, stamp in observed.stamps.items():
        if name in observed.records:
            kind = observed.relations[name].kind.upper() if name.name else "SCHEMA"
            client.run(f"COMMENT ON {kind} {client.quote(*name)} IS {client.literal(stamp.earlier_comment)}")
