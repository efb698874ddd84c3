"""One database session, driven by lines of JSON on standard input."""

import importlib
import json
import logging
import runpy
import sys
from pathlib import Path

run_sql = runpy.run_path(str(Path(__file__).parents[1] / "src" / "run_sql.py"))["run_sql"]


class Recorder(logging.Handler):
    def __init__(self):
        super().__init__(logging.WARNING)
        self.records = []

    def emit(self, record):
        self.records.append(record)

    def messages(self, level):
        return [record.getMessage() for record in self.records if record.levelno == level]


def connect(driver, url, style):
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


def query(connection, sql):
    cursor = connection.cursor()
    cursor.execute(sql)
    names = [column[0] for column in cursor.description or ()]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()] if names else []


def script(connection, transactions):
    recorder = Recorder()
    logging.getLogger("datapatchbay").handlers = [recorder]
    raised = ""
    try:
        run_sql(connection, transactions)
    except RuntimeError as error:
        raised = str(error)
    errors = recorder.messages(logging.ERROR)
    assert raised == "\n".join(errors), "it raises exactly the errors that it logs"
    return {"errors": errors, "warnings": recorder.messages(logging.WARNING)}


connection = connect(*sys.argv[1:])
for line in sys.stdin:
    request = json.loads(line)
    try:
        answer = {"result": (query if isinstance(request, str) else script)(connection, request)}
    except Exception as error:
        logging.getLogger(__name__).debug("The request failed", exc_info=True)
        answer = {"error": str(error)}
    print(json.dumps(answer, default=str), flush=True)
