"""What it costs to keep a rollup: writes, the first build, refreshes and reads."""

import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from harness.cases import ONE_WORKER
from harness.measures import WALL_TIME, elapsed, scalar
from harness.model import Case, Connection, Measure, Table, Target, Workload
from harness.runner import connect

FROM_TABLE = "SET sketch.enable_rollups = off;"
START = "timestamptz '2025-03-01 00:00+00'"


def events(start: str, count: str) -> str:
    """Rows in time order, at the rate of a whole run's rows in 30 days."""
    return f"""SELECT {start} + i * (interval '30 days' / :rows) AS at,
        (random() * 7)::int AS site, (random() * :rows / 20)::bigint AS user_id,
        exp(3 + 2 * random()) AS ms, '/page/' || floor(1000 ^ random()) AS page,
        (random() * 9999)::int AS bytes
        FROM generate_series(1, {count}) AS i"""


def groups(table: str) -> str:
    return f"""SELECT date_trunc('hour', at, 'UTC') AS hour, site, count(*) AS events,
        sum(bytes) AS bytes, hll_add_agg(user_id) AS users, quantile_add_agg(ms) AS latency,
        topk_add_agg(page) AS pages FROM {table} GROUP BY 1, 2"""


def indexed(name: str, count: str, then: str = "") -> Table:
    return Table(
        name, events(START, count), logged=True, then=f"CREATE INDEX ON {name} (at); {then}"
    )


def rolled_up(name: str, count: str) -> Table:
    return indexed(
        name,
        count,
        f"""CREATE EXTENSION IF NOT EXISTS sketch_rollup;
            CREATE VIEW {name}_hourly AS {groups(name)}; SELECT rollup_create('{name}_hourly')""",
    )


WHOLE = rolled_up("hits", ":rows")
TENTH = rolled_up("fewer_hits", ":rows / 10")
BATCH = Table("batch_of_hits", events(START, ":rows / 100"))
LOAD = Table(
    "load_of_hits",
    events(START, ":rows / 10"),
    then="""DO $$ BEGIN EXECUTE format('COPY load_of_hits TO %L',
            current_setting('data_directory') || '/hits.txt'); END $$""",
)

# What users write by hand: a statement trigger that copies new rows to a queue.
QUEUE = """CREATE TABLE queue (LIKE queued);
    CREATE FUNCTION enqueue() RETURNS trigger LANGUAGE plpgsql
    AS 'BEGIN INSERT INTO queue TABLE inserted; RETURN NULL; END';
    CREATE TRIGGER enqueue AFTER INSERT ON queued REFERENCING NEW TABLE AS inserted
    EXECUTE FUNCTION enqueue()"""
TARGETS_OF_WRITES = {
    "no rollup": (indexed("unwatched", "0"), "TRUNCATE unwatched"),
    "rollup": (
        rolled_up("watched", "0"),
        """TRUNCATE watched, sketch_rollup_watched_hourly.log;
           SELECT rollup_refresh('watched_hourly')""",
    ),
    "a queue by hand": (indexed("queued", "0", QUEUE), "TRUNCATE queued, queue"),
}


# A row in each hour beforehand, so that a load finds no new bucket and logs every row.
INTO_OLD_BUCKETS = f"""{TARGETS_OF_WRITES["rollup"][1]};
    INSERT INTO watched (at) SELECT DISTINCT date_trunc('hour', at, 'UTC') FROM load_of_hits;
    SELECT rollup_refresh('watched_hourly')"""


def after(setup: str) -> Measure:
    """Times a statement after another, which is not timed."""

    def take(db: Connection, sql: str) -> float:
        db.execute(setup)
        return elapsed(db, sql)

    return Measure("seconds", take)


def from_four_clients(setup: str) -> Measure:
    def take(db: Connection, sql: str) -> float:
        db.execute(setup)
        with tempfile.NamedTemporaryFile("w") as script:
            print(sql, file=script, flush=True)
            start = time.perf_counter()
            subprocess.run(
                ["pgbench", "-n", "-c4", "-t10000", "-Mprepared", "-f", script.name],
                check=True,
                capture_output=True,
            )
            return time.perf_counter() - start

    return Measure("seconds", take)


def time_refresh(db: Connection, write: str) -> float:
    """Times the refresh of the table that a statement writes. Autovacuum is off in a benchmark."""
    view = f"{write.split()[1 if write.startswith('UPDATE') else 2]}_hourly"
    db.execute(write)
    seconds = elapsed(db, f"SELECT rollup_refresh('{view}')")
    assert scalar(db, f"SELECT waiting_rows FROM rollup_info('{view}')") == 0
    db.execute(f"VACUUM sketch_rollup_{view}.log")
    return seconds


def peak_private_memory(_: Connection, sql: str) -> float:
    """Samples a new backend, since the kernel's own peak would count the shared buffers too."""
    peak = 0
    with connect() as db, ThreadPoolExecutor() as pool:
        status = Path(f"/proc/{db.info.backend_pid}/status")
        running = pool.submit(db.execute, sql)
        while wait([running], timeout=0.005).not_done:
            peak = max(peak, int(re.findall(r"RssAnon:\s*(\d+)", status.read_text())[0]))
        running.result()
    return peak * 1024.0


def one_transaction(name: str, count: str) -> Case:
    table, empty = TARGETS_OF_WRITES["rollup"]
    return Case(
        name,
        f"""SET work_mem = '4MB'; {empty}; INSERT INTO watched {events(START, count)};
            SELECT count(h) FROM watched_hourly h; SELECT rollup_refresh('watched_hourly');
            UPDATE watched SET bytes = 0 WHERE site = 0; SELECT rollup_refresh('watched_hourly')""",
        [table],
    )


REFRESH = Measure("seconds", time_refresh)
BUILD = after(
    f"""DROP VIEW IF EXISTS built; DROP TABLE IF EXISTS copied;
        CREATE VIEW built AS {groups("hits")}"""
)
SNAPSHOT = Table(
    "hourly_copy",
    "TABLE hits_hourly",
    [WHOLE],
    then=f"""CREATE INDEX ON hourly_copy (hour); {FROM_TABLE}
             CREATE MATERIALIZED VIEW materialized AS {groups("hits")} WITH NO DATA""",
)
ONE_HOUR = f"at >= {START} + interval '5 hours' AND at < {START} + interval '6 hours'"
ONE_DAY = f"hour >= {START} + interval '1 day' AND hour < {START} + interval '2 days'"
READS = {
    "every column": "*",
    "users and p95": "hour, site, #users, quantile_cont(latency, 0.95)",
    "counts alone": "hour, site, events",
}


def aggregate(name: str, rows: str, table: Table) -> Case:
    return Case(name, f"SELECT count(g) FROM ({groups(rows)}) AS g", [table], settings=FROM_TABLE)


def append(name: str, table: Table, order: str = "") -> Case:
    new_rows = events(f"(SELECT max(at) FROM {table.name})", ":rows / 100")
    return Case(name, f"INSERT INTO {table.name} {new_rows} {order}", [table], measure=REFRESH)


# The workloads that change the large table come last.
WORKLOADS = [
    Workload(
        "rollup_copy",
        "COPY of a million events into a table with an index",
        WALL_TIME,
        [
            Case(name, f"COPY {table.name} FROM 'hits.txt'", [LOAD, table], measure=after(empty))
            for name, (table, empty) in (
                *TARGETS_OF_WRITES.items(),
                ("rollup, old buckets", (TARGETS_OF_WRITES["rollup"][0], INTO_OLD_BUCKETS)),
            )
        ],
        [Target(name, ["no rollup"], at_most=1.3) for name in ("rollup", "rollup, old buckets")],
    ),
    Workload(
        "rollup_inserts",
        "40,000 single-row inserts from 4 clients",
        WALL_TIME,
        [
            Case(
                name,
                f"INSERT INTO {table.name} VALUES (now(), 1, 42, 9.5, '/page/1', 512)",
                [table],
                measure=from_four_clients(empty),
            )
            for name, (table, empty) in TARGETS_OF_WRITES.items()
        ],
        [Target("rollup", ["no rollup"], at_most=1.3)],
    ),
    Workload(
        "rollup_memory",
        "Peak memory of a transaction that inserts, reads, updates and refreshes, at 4 MB work_mem",
        Measure("bytes", peak_private_memory, varies=False),
        [
            one_transaction("300,000 rows", ":rows * 3 / 100"),
            one_transaction("3 million rows", ":rows * 3 / 10"),
        ],
        [Target("3 million rows", ["300,000 rows"], at_most=2)],
    ),
    Workload(
        "rollup_read",
        "One day of an hourly rollup of 10 million events on 8 sites, just refreshed",
        WALL_TIME,
        [
            Case(f"{name}{side}", f"SELECT {columns} FROM {source} WHERE {ONE_DAY}", [SNAPSHOT])
            for name, columns in READS.items()
            for side, source in (("", "hits_hourly"), (", plain table", "hourly_copy"))
        ],
        [Target(name, [f"{name}, plain table"], at_most=2) for name in READS],
    ),
    Workload(
        "rollup_update",
        "A refresh after one old row of 10 million is updated",
        WALL_TIME,
        [
            Case(
                "rollup",
                f"""UPDATE hits SET bytes = bytes + 1
                    WHERE at = (SELECT min(at) FROM hits WHERE {ONE_HOUR})""",
                [WHOLE],
                measure=REFRESH,
            ),
            aggregate("aggregating its hour", f"hits WHERE {ONE_HOUR}", WHOLE),
        ],
        [Target("rollup", ["aggregating its hour"], at_most=2)],
    ),
    Workload(
        "rollup_build",
        "The first build of an hourly rollup of 10 million events on 8 sites, with a worker",
        BUILD,
        [
            Case(name, sql, [SNAPSHOT], settings=FROM_TABLE + ONE_WORKER)
            for name, sql in (
                ("rollup", "SELECT rollup_create('built')"),
                ("CREATE TABLE AS", f"CREATE TABLE copied AS {groups('hits')}"),
                ("REFRESH MATERIALIZED VIEW", "REFRESH MATERIALIZED VIEW materialized"),
            )
        ],
        [Target("rollup", ["CREATE TABLE AS"], at_most=1.3)],
    ),
    Workload(
        "rollup_refresh",
        "A refresh of 100,000 new rows",
        WALL_TIME,
        [
            append("1 million rows", TENTH),
            append("10 million rows", WHOLE),
            append("10 million rows, out of order", WHOLE, "ORDER BY random()"),
            aggregate("aggregating them", "batch_of_hits", BATCH),
        ],
        [
            Target("10 million rows", ["aggregating them"], at_most=2),
            Target("10 million rows, out of order", ["aggregating them"], at_most=2),
            Target("10 million rows", ["1 million rows"], at_most=1.2),
        ],
    ),
]
