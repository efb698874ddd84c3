"""One database session, driven by lines of JSON on standard input."""

import dataclasses
import importlib
import json
import logging
import sys
from pathlib import Path

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[3] / "runtime"))
dpb = importlib.import_module("_dpb")
run_sql = importlib.import_module("_dpb.run_sql").run_sql
Session = importlib.import_module("_dpb.session").Session


class Recorder(logging.Handler):
    def __init__(self):
        super().__init__(logging.INFO)
        self.records = []
        log = logging.getLogger("datapatchbay")
        log.handlers = [self]
        log.setLevel(logging.INFO)

    def emit(self, record):
        self.records.append(record)

    def messages(self, level):
        return [record.getMessage() for record in self.records if record.levelno == level]


def connect(driver, url, style):
    """Any other `driver` is the name of an adapter."""
    if driver not in ("psycopg", "psycopg2", "duckdb"):
        return importlib.import_module("_dpb.warehouses").adapter_for(driver).connect(url)
    connection = importlib.import_module(driver).connect(url)
    if style == "autocommit" and driver != "duckdb":
        connection.autocommit = True
    elif style == "in a transaction":
        if driver == "duckdb":
            connection.begin()
        else:
            connection.cursor().execute("select 1")
    elif style == "rows as dicts" and driver == "psycopg":
        connection.row_factory = importlib.import_module("psycopg.rows").dict_row
    elif style == "rows as dicts":
        connection.cursor_factory = importlib.import_module("psycopg2.extras").RealDictCursor
    return connection


def query(sql):
    cursor = connection.cursor()
    cursor.execute(sql)
    names = [column[0] for column in cursor.description or ()]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()] if names else []


def script(transactions):
    recorder = Recorder()
    raised = ""
    try:
        run_sql(connection, transactions)
    except RuntimeError as error:
        raised = str(error)
    errors = recorder.messages(logging.ERROR)
    assert raised == "\n".join(errors), "it raises exactly the errors that it logs"
    return {"errors": errors, "warnings": recorder.messages(logging.WARNING)}


def audit_all(session, **options):
    errors = []
    for table in session.product.tables:
        try:
            session.audit(table, **options)
        except dpb.BrokenRules as broken:
            errors += broken.errors
    if errors:
        raise dpb.BrokenRules(*errors)


def call(request):
    """Evaluates an expression on a `session` of the product. `pauseAt` stops it before a statement, until told."""
    recorder, statements = Recorder(), []
    names = {"dpb": dpb, "audit_all": audit_all, "connect": lambda url: connect(sys.argv[1], url, "")}
    exec(request["product"], names)
    names["session"] = session = Session(names["PRODUCT"], connection, request.get("runId"))
    send = session.warehouse.client.send

    def watched_send(sql):
        if request.get("pauseAt") and request["pauseAt"] in sql:
            request["pauseAt"] = None
            reply({"result": "paused"})
            sys.stdin.readline()
        statements.append(sql)
        return send(sql)

    session.warehouse.client.send = watched_send
    try:
        outcome = {"errors": [], "value": eval(request["expression"], names)}
    except dpb.RunError as error:
        outcome = {"errors": error.errors, "errorType": type(error).__name__}
    logged = {"warnings": recorder.messages(logging.WARNING), "log": recorder.messages(logging.INFO)}
    return {**outcome, **logged, "statements": statements}


def reply(answer):
    plain = json.dumps(answer, default=lambda v: dataclasses.asdict(v) if dataclasses.is_dataclass(v) else str(v))
    print(plain, flush=True)


connection = connect(*sys.argv[1:])
while line := sys.stdin.readline():
    request = json.loads(line)
    if isinstance(request, dict) and "reconnect" in request:
        connection.close()
        connection = connect(sys.argv[1], request["reconnect"], sys.argv[3])
        request = "SELECT 1"
    try:
        reply({"result": {str: query, list: script, dict: call}[type(request)](request)})
    except Exception as error:
        if isinstance(request, dict) and not isinstance(error, dpb.RunError):
            logging.exception("The run-time raised an error that it does not explain")
        reply({"error": str(error)})
