"""Mixes good, bad, killed and overlapping runs with changes of the contract, while readers loop as each role.

Usage: chaos.py URL RUNS SEED, with {role} for the login in the URL. It prints what happened as JSON.
"""

import json
import logging
import multiprocessing
import os
import random
import signal
import sys
import time
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import psycopg2
import psycopg2.extras

sys.dont_write_bytecode = True
sys.path.insert(0, str(Path(__file__).parents[1]))
from _dpb import BrokenRules, Column, NotNull, Port, PrimaryKey, Product, RunError, Table  # noqa: E402
from _dpb.errors import LockTimeout  # noqa: E402
from _dpb.session import Session  # noqa: E402
from _dpb.warehouses.postgres import swapping  # noqa: E402

URL, RUNS, SEED = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
TABLES = ("orders", "refunds")
ROWS = 60
EXITS = ["succeeded", "crashed", "broke a rule", "was refused", "met a lock"]
processes = multiprocessing.get_context("fork")


def connect(role):
    connection = psycopg2.connect(URL.format(role=role))
    connection.autocommit = True
    return connection


def query(connection, sql):
    with connection.cursor(cursor_factory=psycopg2.extras.RealDictCursor) as cursor:
        cursor.execute(sql)
        return cursor.fetchall() if cursor.description else []


@dataclass(frozen=True)
class Contract:
    id_type: str = "integer"
    amount: str = "amount"
    has_extra: bool = False
    is_pii: bool = True
    agent_sees_pii: bool = False

    def changed(self, dice):
        choices = {"id_type": ["integer", "bigint"], "amount": ["amount", "cents"]}
        field = dice.choice(list(vars(self)))
        return replace(self, **{field: next(v for v in choices.get(field, [True, False]) if v != vars(self)[field])})

    def product(self):
        columns = [
            Column("id", self.id_type),
            Column("batch", "integer", rules=[NotNull()]),
            Column("email", "text", pii=self.is_pii),
            Column(self.amount, "integer"),
            *([Column("extra", "text")] if self.has_extra else []),
        ]
        port = Port(
            "sa_shop",
            tables=[Table(name, columns=columns, rules=[PrimaryKey(["id"])]) for name in TABLES],
            readers=["analyst", "agent"],
            pii_readers=["care", *(["agent"] if self.agent_sees_pii else [])],
        )
        schemas = {"private_schema": "sa_shop_private", "published_schema": "sa_shop_published"}
        return Product(folder="sa_shop", warehouse="postgres", role="dp_sa_shop", ports=[port], **schemas)

    def build(self, batch, is_bad, in_place):
        """Every sixth row names the batch, and the others stay as they are. A bad batch has one NULL there."""
        rows = f"""SELECT id::{self.id_type} AS id,
            CASE WHEN id = 6 AND {is_bad} THEN NULL WHEN id % 6 = 0 THEN {batch} ELSE 0 END AS batch,
            '{"secret" if self.is_pii else "hashed"}'::text AS email, 5 AS {self.amount}
            {", 'x'::text AS extra" if self.has_extra else ""} FROM generate_series(1, {ROWS + batch % 3}) AS id"""
        change = (
            "DELETE FROM {0} WHERE id % 6 = 0 OR id > 54; "
            "INSERT INTO {0} SELECT * FROM ({1}) r WHERE id % 6 = 0 OR id > 54"
            if in_place
            else "DROP TABLE IF EXISTS {0}; CREATE TABLE {0} AS {1}"
        )
        changes = [change.format(f"sa_shop_private.{table}", rows) for table in TABLES]
        return "; ".join(["SET LOCAL ROLE dp_sa_shop", "SELECT pg_advisory_xact_lock(1)", *changes])


def run(contract, batch, is_bad=False, in_place=False, killed_at=None, lease=600, only_publish=False):
    """With a lease of 0, a run loses its turn within each step, as a worker does that freezes."""
    logging.disable()
    # Half of the runs treat these few rows as a large table.
    swapping.LARGE = swapping.LARGE * (batch % 2)
    connection = connect("platform")
    session = Session(contract.product(), connection, f"run {batch}")
    send, sent = session.warehouse.client.send, iter(range(10**9))

    def send_or_die(sql):
        if next(sent) == killed_at:
            os.kill(os.getpid(), signal.SIGKILL)
        return send(sql)

    session.warehouse.client.send = send_or_die
    audits = [lambda table=table: session.audit(table) for table in TABLES]
    steps = [session.apply_access, lambda: query(connection, contract.build(batch, is_bad, in_place)), *audits]
    outcome = "succeeded"
    try:
        for step in [*([] if only_publish else steps), session.publish]:
            while session.runs.take_turn(session.run_id, lease):
                time.sleep(0.1)
            step()
    except RunError as error:
        outcome = {BrokenRules: "broke a rule", LockTimeout: "met a lock"}.get(type(error), "was refused")
    session.runs.end_run(session.run_id, "succeeded" if outcome == "succeeded" else "failed")
    sys.exit(EXITS.index(outcome))


def faults_in(rows, role):
    batches = {row["batch"] for row in rows} - {0}
    if None in batches:
        yield "a failed row"
    elif len(batches) != 1 or len(rows) != ROWS + max(batches) % 3:
        yield "part of a batch"
    if role == "analyst" and any(row["email"] == "secret" for row in rows):
        yield "a leak"
    if any(value is None and (name != "email" or role == "care") for row in rows for name, value in row.items()):
        yield "a false NULL"


def read(role, stop, reports):
    """Half of its reads are in a transaction whose snapshot is older than its first query."""
    connection, dice, seen = connect(role), random.Random(f"{SEED} {role}"), Counter()
    while not stop.wait(dice.uniform(0.1, 0.4)):
        is_open = dice.random() < 0.5
        views = dice.sample([f"sa_shop.{table}" for table in TABLES] + [f"bi.{role}"] * (role != "stranger"), 2)
        try:
            if is_open:
                query(connection, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1")
                time.sleep(dice.uniform(0, 0.5))
            found = [query(connection, f"SELECT * FROM {view}") for view in views]
            seen.update(f"FAULT: {fault} for {role}" for rows in found for fault in faults_in(rows, role))
            if is_open and len({frozenset(row["batch"] for row in rows) for rows in found}) > 1:
                seen["FAULT: two batches in one snapshot"] += 1
            seen["FAULT: a stranger read" if role == "stranger" else "reads"] += 1
        except psycopg2.Error as error:
            expected = {"42501": "denied"} if role == "stranger" else {"40001": "told to retry", "55000": "column gone"}
            seen[expected.get(error.pgcode, f"FAULT: {role}: {error}")] += 1
            if error.pgcode == "55000":
                query(connection, "ROLLBACK")
                create_report(connection, role)
        query(connection, "ROLLBACK")
    reports.put(seen)


def create_report(connection, role):
    query(connection, f"DROP VIEW IF EXISTS bi.{role}; CREATE VIEW bi.{role} AS SELECT * FROM sa_shop.orders")


def together(*runs):
    started = [processes.Process(target=run, kwargs=each) for each in runs]
    for process in started:
        process.start()
    outcomes = []
    for process, each in zip(started, runs, strict=True):
        process.join()
        outcomes.append(EXITS[process.exitcode] if process.exitcode >= 0 else "was killed")
        if process.exitcode < 0 or outcomes[-1] == "crashed":
            # Stands for the time in which its lease runs out.
            with closing(connect("platform")) as connection:
                query(
                    connection, f"UPDATE dpb_state.turns SET expires_at = 'epoch' WHERE run_id = 'run {each['batch']}'"
                )
    return outcomes


def check_settled(contract, batch, tally):
    """After a good run by itself, new queries get its rows and its masks."""
    with closing(connect("agent")) as connection:
        rows = query(connection, "SELECT * FROM sa_shop.orders WHERE id = 6")
    email = ("secret" if contract.agent_sees_pii else None) if contract.is_pii else "hashed"
    if [(row["batch"], row["email"]) for row in rows] != [(batch, email)]:
        tally[f"FAULT: after run {batch}, agent reads {rows}"] += 1


def main():
    dice, contract, tally = random.Random(SEED), Contract(), Counter()
    assert together({"contract": contract, "batch": 1}) == ["succeeded"]
    for role in ("analyst", "care"):
        with closing(connect(role)) as connection:
            create_report(connection, role)
    stop, reports = processes.Event(), processes.Queue()
    readers = [
        processes.Process(target=read, args=(r, stop, reports), daemon=True) for r in ("analyst", "care", "stranger")
    ]
    for reader in readers:
        reader.start()

    batch, built_for, former, kind = 1, contract, contract, None
    while batch < RUNS or kind != "good":
        if dice.random() < 0.35:
            former, contract = contract, contract.changed(dice)
        kind = dice.choice(["good", "good", "bad", "killed", "queued", "overlapping", "late"])
        first = {"contract": contract, "batch": batch + 1, "in_place": built_for == contract and dice.random() < 0.5}
        second = {**first, "batch": batch + 2, "is_bad": dice.random() < 0.6}
        runs = {
            "good": [first],
            "bad": [{**first, "is_bad": True}],
            "killed": [{**first, "killed_at": dice.randrange(330), "is_bad": dice.random() < 0.3}],
            "queued": [first, second],
            "overlapping": [{**first, "lease": 0}, {**second, "lease": 0}],
            "late": [{"contract": former, "batch": batch + 1, "only_publish": True}],
        }[kind]
        outcomes = together(*runs)
        for _ in range(5):
            if kind == "good" and outcomes == ["met a lock"]:
                tally["good, tried again after a lock"] += 1
                outcomes = together(*runs)
        batch += len(runs)
        tally.update(f"{kind}: {outcome}" for outcome in outcomes)
        if "crashed" in outcomes or (kind == "good" and outcomes != ["succeeded"]):
            tally[f"FAULT: run {batch} ({kind}) ended as {outcomes}"] += 1
        elif kind == "good":
            check_settled(contract, batch, tally)
        if kind != "late":
            built_for = contract if kind != "killed" and {"succeeded", "broke a rule"} & {*outcomes} else None
        if batch % 100 < len(runs):
            print(batch, dict(tally), file=sys.stderr, flush=True)
    stop.set()
    tally += sum((reports.get(timeout=300) for _ in readers), Counter())
    print(json.dumps({"runs": batch, **dict(sorted(tally.items()))}, indent=1))


main()
