"""The ways to turn a statement into a number."""

import ctypes
import time
from collections.abc import Iterator
from typing import Any

from harness.model import Connection, Measure


def scalar(db: Connection, sql: str) -> Any:
    [(value,)] = db.execute(sql).fetchall()
    return value


def plan_nodes(db: Connection, sql: str) -> Iterator[dict[str, Any]]:
    nodes = [scalar(db, f"EXPLAIN (ANALYZE, BUFFERS, TIMING OFF, FORMAT JSON) {sql}")[0]["Plan"]]
    for node in nodes:
        nodes.extend(node.get("Plans", []))
        yield node


def elapsed(db: Connection, sql: str) -> float:
    start = time.perf_counter()
    db.execute(sql)
    return time.perf_counter() - start


def cpu_time(db: Connection, sql: str) -> float:
    """The time of the backend alone, so it leaves out waiting, and any parallel worker."""
    clock = ctypes.c_int()
    if error := ctypes.CDLL(None).clock_getcpuclockid(db.info.backend_pid, ctypes.byref(clock)):
        raise OSError(error, "cannot read the backend's CPU clock")
    start = time.clock_gettime(clock.value)
    db.execute(sql)
    return time.clock_gettime(clock.value) - start


def wal_written(db: Connection, sql: str) -> float:
    position = "SELECT pg_current_wal_insert_lsn() - '0/0'"
    start = scalar(db, position)
    db.execute(sql)
    return float(scalar(db, position) - start)


def buffers_touched(db: Connection, sql: str) -> float:
    db.execute(sql)  # fills the catalog caches
    top = next(plan_nodes(db, sql))
    return float(top["Shared Hit Blocks"] + top["Shared Read Blocks"])


def hash_aggregate_memory(db: Connection, sql: str) -> float:
    [node] = [node for node in plan_nodes(db, sql) if node.get("Strategy") == "Hashed"]
    if node["HashAgg Batches"] > 1:
        raise ValueError("the aggregate spilled, so its peak memory is not all of its states")
    return float(node["Peak Memory Usage"] * 1024)


TIME = Measure("seconds", cpu_time)
TIME_ONCE = Measure("seconds", cpu_time, varies=False)
WALL_TIME = Measure("seconds", elapsed)  # for work with workers, clients or writes
WAL = Measure("bytes", wal_written)
BUFFERS = Measure("buffers", buffers_touched, varies=False)
MEMORY = Measure("bytes", hash_aggregate_memory, varies=False)
SIZE = Measure("bytes", lambda db, sql: float(scalar(db, sql)), varies=False)
SHARE = Measure("share", lambda db, sql: float(scalar(db, sql)), varies=False)
