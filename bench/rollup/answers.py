"""Unchanged SQL on a table, answered from its rollup."""

from approximate.mode import ON, P95, USERS
from harness.measures import TIME, cpu_time, scalar
from harness.model import Case, Connection, Measure, Table, Target, Workload
from harness.peers import EXACT
from rollup.upkeep import FROM_TABLE, START, WHOLE, events, groups

# Ten times the rows in each bucket, for three days: all thirty would take 100 million rows.
DENSE = Table(
    "dense_hits",
    events(START, ":rows").replace("30 days", "3 days"),
    logged=True,
    then=f"""CREATE EXTENSION IF NOT EXISTS sketch_rollup;
        CREATE VIEW dense_hourly AS {groups("dense_hits")}; SELECT rollup_create('dense_hourly')""",
)

THREE_DAYS = f"WHERE at >= {START} AND at < {START} + interval '3 days'"
RAGGED = f"WHERE at BETWEEN {START} + interval '7:10' AND {START} + interval '29 days 17:45'"


def daily(table: Table, where: str = "") -> str:
    return f"""SELECT date_trunc('day', at), {USERS}, {P95}
               FROM {table.name} {where} GROUP BY 1 ORDER BY 1"""


def exact(name: str, where: str = "", zone: str = "UTC") -> Case:
    settings = f"LOAD 'sketch'; {FROM_TABLE} SET timezone = '{zone}'"
    return Case(name, daily(WHOLE, where), [WHOLE], EXACT, settings)


def answered(
    name: str, table: Table, where: str = "", zone: str = "UTC", measure: Measure | None = None
) -> Case:
    settings = f"{ON} SET timezone = '{zone}'"
    return Case(name, daily(table, where), [table], "", settings, "Rollup", measure)


def with_rows_waiting(db: Connection, sql: str) -> float:
    """Leaves the table and its rollup as they were, for the other workloads."""
    count = scalar(db, "SELECT sum(events)::int FROM hits_hourly")
    rows = events(f"{START} + interval '30 days'", ":rows / 100").replace(":rows", str(count))
    with db.transaction(force_rollback=True):
        db.execute(f"INSERT INTO hits {rows}")
        seconds = cpu_time(db, sql)
    db.execute("VACUUM hits, sketch_rollup_hits_hourly.log")
    return seconds


def planning_time(db: Connection, sql: str) -> float:
    plans = [scalar(db, f"EXPLAIN (SUMMARY, FORMAT JSON) {sql}")[0] for _ in range(200)]
    assert "Rollup" not in str(plans[0])
    quicker_half = sorted(plan["Planning Time"] for plan in plans)[:100]
    return float(sum(quicker_half)) / len(quicker_half) / 1000


UNSERVED = {
    "rows of an hour": f"SELECT * FROM hits WHERE at >= {START} AND at < {START} + '1 hour'",
    "exact daily users": daily(WHOLE, THREE_DAYS),
    "by another column": f"SELECT page, count(*) FROM hits {THREE_DAYS} GROUP BY 1 ORDER BY 2",
    "a condition on another column": f"""SELECT date_trunc('day', at), sum(bytes)
        FROM hits {THREE_DAYS} AND page = '/' GROUP BY 1 ORDER BY 1""",
    "another aggregate": f"SELECT at::date, max(ms) FROM hits {THREE_DAYS} GROUP BY 1 ORDER BY 1",
    "by minute": f"SELECT date_trunc('minute', at), count(*) FROM hits {THREE_DAYS} GROUP BY 1",
    "through a subquery": f"""SELECT page, count(*)
        FROM (SELECT * FROM hits {THREE_DAYS}) AS source GROUP BY 1 ORDER BY 2""",
}

WORKLOADS = [
    Workload(
        "answer_daily",
        "Daily users and p95 of 10 million events over 30 days and 8 sites, with an hourly rollup",
        TIME,
        [
            exact("exact"),
            answered("rollup", WHOLE),
            answered("100,000 rows waiting", WHOLE, measure=Measure("seconds", with_rows_waiting)),
        ],
        [
            Target("rollup", ["exact"], times_faster=100),
            Target("100,000 rows waiting", ["exact"], times_faster=40),
        ],
    ),
    Workload(
        "answer_ragged",
        "The same with ragged ends, in Asia/Kolkata",
        TIME,
        [exact("exact", RAGGED, "Asia/Kolkata"), answered("rollup", WHOLE, RAGGED, "Asia/Kolkata")],
        [Target("rollup", ["exact"], times_faster=15)],
    ),
    Workload(
        "answer_more_rows",
        "Three days of the same, against ten times the rows in as many buckets",
        TIME,
        [
            answered("1 million rows", WHOLE, THREE_DAYS),
            answered("10 million rows", DENSE, THREE_DAYS),
        ],
        [Target("10 million rows", ["1 million rows"], at_most=2)],
    ),
    Workload(
        "answer_planning",
        "Planning a query on a table whose rollup cannot serve it",
        Measure("seconds", planning_time),
        [
            Case(f"{name}{side}", sql, [WHOLE], settings=f"LOAD 'sketch'; {settings}")
            for name, sql in UNSERVED.items()
            for side, settings in ((", rollups off", FROM_TABLE), ("", ""))
        ],
        [Target(name, [f"{name}, rollups off"], at_most=1.05) for name in UNSERVED],
    ),
]
