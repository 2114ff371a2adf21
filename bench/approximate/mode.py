"""The approximate mode: the same SQL, with the setting off and on."""

from harness.cases import ONE_WORKER
from harness.measures import TIME, WALL_TIME, plan_nodes
from harness.model import Case, Connection, Measure, Table, Target, Workload
from harness.peers import EXACT

REQUESTS = Table(
    "requests",
    """SELECT (random() * 99)::int AS site, 'user ' || (random() * :rows / 5)::int AS visitor,
              exp(3 + sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random())) AS ms
       FROM generate_series(1, :rows)""",
)

EVENTS = Table(
    "site_events",
    """SELECT timestamptz '2025-03-01 00:00+00' + i * (interval '30 days' / :rows) AS at,
              (random() * 7)::int AS site, (random() * :rows / 20)::bigint AS user_id,
              exp(3 + sqrt(-2 * ln(1 - random())) * cos(2 * pi() * random())) AS ms
       FROM generate_series(0, :rows - 1) AS i""",
)
SITES = Table("sites", "SELECT site, 'site ' || site AS name FROM generate_series(0, 7) AS site")

ON = "LOAD 'sketch'; SET sketch.approximate = on;"


def by_site(name: str, title: str, aggregate: str, times_faster: float) -> Workload:
    sql = f"SELECT count(s) FROM (SELECT {aggregate} AS s FROM requests GROUP BY site) result"
    return Workload(
        name,
        f"{title} in 100 groups of 10 million rows, in the approximate mode",
        WALL_TIME,
        [
            Case(EXACT, sql, [REQUESTS], EXACT, plan="GroupAggregate"),
            Case("sketch", sql, [REQUESTS], settings=ON, plan="HashAggregate"),
            Case("with a worker", sql, [REQUESTS], settings=ON + ONE_WORKER, plan="Partial"),
        ],
        [Target("sketch", [EXACT], times_faster=times_faster)],
    )


USERS = "count(DISTINCT user_id)"
P95 = "percentile_cont(0.95) WITHIN GROUP (ORDER BY ms)"


def by(key: str, measures: str, rest: str = "") -> str:
    return f"SELECT {key}, {measures} FROM site_events {rest} GROUP BY 1 ORDER BY 1"


DAILY_USERS = by("date_trunc('day', at)", USERS)

# What BI tools write.
PANELS = {
    "p95 by date": by("at::date", P95),
    "users and p95 by local day": by(
        "date_trunc('day', at AT TIME ZONE 'Asia/Kolkata')", f"{USERS}, {P95}"
    ),
    "p95 by hour of the day": by("extract(hour FROM at)", P95),
    "p95 by date_bin of 5 minutes": by("date_bin('5 minutes', at, '2000-01-01')", P95),
    "p95 by minute": by("date_trunc('minute', at)", P95),
    "p95 by 10 seconds of a day": by(
        "floor(extract(epoch FROM at) / 10) * 10",
        P95,
        "WHERE at BETWEEN '2025-03-10 00:00+00' AND '2025-03-11 00:00+00'",
    ),
    "users and p95 by second of a day": by(
        "date_bin('1 second', at, '2000-01-01')",
        f"{USERS}, {P95}",
        "WHERE at BETWEEN '2025-03-10 00:00+00' AND '2025-03-11 00:00+00'",
    ),
    "three percentiles by hour and site": f"""
        SELECT date_trunc('hour', at), site,
               {P95}, {P95.replace("95", "5")}, {P95.replace("95", "99")}
        FROM site_events GROUP BY 1, 2 ORDER BY 1, 2""",
    "users by hour, with FILTER and CASE": by(
        "date_trunc('hour', at)",
        f"{USERS} FILTER (WHERE site = 1), count(DISTINCT CASE WHEN site > 4 THEN user_id END)",
    ),
    "top sites by name, from a subquery": f"""
        SELECT name, {USERS}
        FROM (SELECT site AS id, user_id FROM site_events WHERE at < now()) AS source
        JOIN sites ON id = site GROUP BY 1 ORDER BY 2 DESC LIMIT 3""",
}


def off_and_on(name: str, sql: str) -> list[Case]:
    return [
        Case(f"{name}, exact", sql, [EVENTS, SITES], EXACT),
        Case(name, sql, [EVENTS, SITES], settings=ON, plan="Aggregate"),
    ]


def peak_over_work_mem(db: Connection, sql: str) -> float:
    return float(max(node.get("Peak Memory Usage", 0) for node in plan_nodes(db, sql))) / 16384


HASH_MEMORY = Measure("share", peak_over_work_mem, varies=False)
HASHED = "SET work_mem = '16MB'; SET hash_mem_multiplier = 2; SET enable_sort = off;"


def mixed_groups(name: str, share: float) -> list[Case]:
    """The planner knows the groups of the first case, and expects one a row in the others."""
    table = Table(
        name,
        f"""SELECT timestamptz '2025-03-01'
                       + random() * :rows * {share} / 1000 * interval '1 hour' AS at,
                   (random() * :rows)::int AS user_id, random() * 1000 AS ms
            FROM generate_series(1, (:rows * {share})::int)""",
    )
    hour, unknown = "date_trunc('hour', at)", "date_trunc('hour', coalesce(at, 'epoch'))"
    explicit = "hll_cardinality(hll_add_agg(user_id)), cms_total(cms_add_agg(user_id))"
    return [
        Case(
            f"{name}: {title}",
            f"SELECT {measures} FROM {name} GROUP BY {key}",
            [table],
            settings=ON + HASHED,
        )
        for title, key, measures in (
            ("the mode", hour, f"{USERS}, {P95}"),
            ("the mode, misjudged", unknown, f"{USERS}, {P95}"),
            ("hll and cms, misjudged", unknown, explicit),
        )
    ]


MIXED_GROUPS = mixed_groups("tenth", 0.1) + mixed_groups("whole", 1)

WORKLOADS = [
    Workload(
        "approximate_daily",
        "Daily users of 10 million events in time order, in the approximate mode",
        TIME,
        off_and_on("daily users", DAILY_USERS),
        [Target("daily users", ["daily users, exact"], times_faster=3)],
    ),
    Workload(
        "approximate_panels",
        "A BI tool's panels on 10 million events over 30 days, in the approximate mode",
        TIME,
        [case for name, sql in PANELS.items() for case in off_and_on(name, sql)],
        [Target(name, [f"{name}, exact"], at_most=1.05) for name in PANELS],
    ),
    Workload(
        "approximate_memory",
        "Peak memory over a work_mem of 16 MB, for 1 and 10 million mixed rows, 1,000 to an hour",
        HASH_MEMORY,
        MIXED_GROUPS,
        [Target(case.name, at_most=3) for case in MIXED_GROUPS],
    ),
    by_site("approximate_count", "count(DISTINCT text)", "count(DISTINCT visitor)", 4),
    by_site(
        "approximate_percentile",
        "percentile_cont",
        "percentile_cont(0.95) WITHIN GROUP (ORDER BY ms)",
        3,
    ),
]
