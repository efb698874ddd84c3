"""An adapter that uses nothing but the public interface. It drives DuckDB, so that the tests need no server."""

import duckdb


def adapter(api):
    class Client(api.Client):
        now_sql = "make_timestamp(epoch_us(current_timestamp))"

        def send(self, sql):
            return self.connection.execute(sql).fetchall()

        def explain(self, error):
            return api.WarehouseError(str(error), type(error).__name__)

    class Catalog(api.Catalog):
        def schemas(self, names):
            rows = self.client.run("SELECT schema_name FROM information_schema.schemata")
            return {name: api.Schema() for (name,) in rows if name in names}

        def relations(self, schemas, name=None):
            rows = self.client.run(
                f"""SELECT table_schema, table_name, table_type = 'VIEW',
                  list([column_name, data_type] ORDER BY ordinal_position)
                FROM information_schema.tables JOIN information_schema.columns USING (table_schema, table_name)
                WHERE table_schema IN ({self.client.literals(schemas)}) GROUP BY ALL"""
            )
            relations = (
                api.Relation(
                    api.Name(schema, table),
                    "view" if is_view else "table",
                    {column: api.ColumnType(column_type) for column, column_type in columns},
                    identity=repr(columns),
                )
                for schema, table, is_view, columns in rows
                if name in (None, table)
            )
            return {relation.name: relation for relation in relations}

        def comments(self, prefix):
            rows = self.client.run("SELECT schema_name, view_name, comment FROM duckdb_views() WHERE NOT internal")
            return {api.Name(schema, view): text for schema, view, text in rows if (text or "").startswith(prefix)}

        def resolve_types(self, declared):
            return [api.ColumnType(self.client.value(f"SELECT typeof(CAST(NULL AS {each}))")) for each in declared]

    class Copies(api.Copies):
        def version(self, table):
            if table.kind != "table":
                return None
            [(rows, digest)] = self.client.run(f"SELECT count(*), sum(hash(t)) FROM {self.client.quote(*table.name)} t")
            return api.Version(rows, f"{table.identity} {digest}")

    class Pond(api.Warehouse):
        name = "pond"
        capabilities = api.Capabilities(single_process=True)
        url_form = "pond:PATH"
        drivers = ("duckdb", "_duckdb")

        def __init__(self, connection):
            self.client = client = Client(connection)
            self.catalog, self.copies = Catalog(client), Copies(client)
            self.views, self.roles = api.Views(client), api.Roles(client)

        @classmethod
        def connect(cls, url, create=True):
            if not url.startswith("pond:"):
                raise api.UsageError(f"the connection's URL is not {cls.url_form}")
            return duckdb.connect(url.removeprefix("pond:"))

    return Pond
