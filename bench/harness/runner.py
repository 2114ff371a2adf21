"""Makes the tables and takes the samples."""

import signal
import subprocess
import sys
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import psycopg

from harness.measures import scalar
from harness.model import Case, Connection, Result, Run, Table, Workload

PREWARM = """SELECT pg_prewarm(oid) FROM pg_class WHERE relkind IN ('r', 'i', 't')
             AND relnamespace IN ('public'::regnamespace, 'pg_toast'::regnamespace)"""

# A quick workload is the most easily disturbed, so it gets more rounds while they are cheap.
CHEAP_SECONDS = 8
MOST_ROUNDS = 41

# Rounds go on for longer while a ratio is less sure than this.
SETTLED_MARGIN = 0.03
PATIENT_SECONDS = 60


def connect() -> Connection:
    return psycopg.connect(autocommit=True, prepare_threshold=None)


def progress(text: str, end: str = "\n") -> None:
    print(text, end=end, file=sys.stderr, flush=True)


@contextmanager
def profiled(db: Connection, output: Path | None) -> Iterator[None]:
    if output is None:
        yield
        return
    command = ["perf", "record", "-q", "-g", "-p", str(db.info.backend_pid), "-o", str(output)]
    with subprocess.Popen(command) as perf:
        try:
            yield
        finally:
            perf.send_signal(signal.SIGINT)


@dataclass
class Runner:
    rows: int
    repeats: int
    installed: Collection[str]
    profiles: Path | None
    created: set[str] = field(default_factory=set)

    def sized(self, sql: str) -> str:
        return sql.replace(":rows", str(self.rows))

    def create(self, table: Table) -> None:
        if table.name in self.created:
            return
        for needed in table.needs:
            self.create(needed)
        progress(f"  making {table.name}")
        with connect() as db:
            db.execute("SELECT setseed(0)")
            persistence = "" if table.logged else "UNLOGGED"
            db.execute(f"CREATE {persistence} TABLE {table.name} AS {self.sized(table.query)}")
            db.execute(table.then)
            db.execute(f"VACUUM (FREEZE, ANALYZE) {table.name}")
            db.execute(PREWARM)
        self.created.add(table.name)

    def sample(self, db: Connection, workload: Workload, case: Case, jit: bool) -> float:
        sql = self.sized(case.sql)
        db.execute(f"RESET ALL; SET statement_timeout = '2min'; SET jit = {jit}; {case.settings}")
        if case.plan and not any(case.plan in line for (line,) in db.execute(f"EXPLAIN {sql}")):
            raise ValueError(f"its plan has no {case.plan}")
        return (case.measure or workload.measure).take(db, sql)

    def rounds(self, run: Run) -> Iterator[int]:
        start = time.monotonic()
        for turn in range(max(self.repeats, MOST_ROUNDS) if run.workload.measure.varies else 1):
            seconds = CHEAP_SECONDS if run.widest_margin() <= SETTLED_MARGIN else PATIENT_SECONDS
            if turn >= self.repeats and time.monotonic() - start > seconds:
                return
            yield turn

    def run(self, workload: Workload, cases: list[Case], jit: bool) -> Run:
        progress(f"{workload.name}{', JIT on' if jit else ''}")
        results = {case.name: Result(case) for case in cases}
        run = Run(workload, jit, results)
        for result in results.values():
            if result.case.peer not in self.installed:
                result.problem = "absent"
                continue
            for table in result.case.tables:
                self.create(table)

        profile = None if jit or not self.profiles else self.profiles / f"{workload.name}.perf"
        with connect() as db, profiled(db, profile):
            db.execute("SELECT setseed(0)")
            progress("  ", end="")
            for turn in self.rounds(run):
                # Every other round goes backwards, so that no case always follows another.
                for result in list(results.values())[:: -1 if turn % 2 else 1]:
                    if result.problem:
                        continue
                    try:
                        result.samples.append(self.sample(db, workload, result.case, jit))
                    except (psycopg.Error, ValueError) as error:
                        result.problem = f"failed: {str(error).splitlines()[0]}"
                        result.samples.clear()
                    progress(".", end="")
            progress("")

        if workload.per and any(result.samples for result in results.values()):
            with connect() as db:
                count = float(scalar(db, self.sized(workload.per[1])))
            for result in results.values():
                result.samples = [sample / count for sample in result.samples]
        return run
