"""How the time of clusters, keepers and joins grows with the rows, and that of components."""

import statistics

from harness import tables
from harness.measures import TIME_ONCE, cpu_time
from harness.model import Case, Connection, Measure, Table, Target, Workload
from similar.join import JOIN

MEMORIES = {
    "default memory": "",
    "64MB": "SET sketch.cluster_memory = '64MB'; SET sketch.join_memory = '64MB'",
}
LABELS = "SELECT count(c) FROM (SELECT minhash_{}(s, 0.8) OVER () AS c FROM :table) rows"
PAIRS = "SELECT count(a.id + b.id) FROM {0} a JOIN {1} b ON minhash_similar(a.s, b.s, 0.8)"
QUERIES = {
    "clusters": LABELS.format("cluster"),
    "keepers": LABELS.format("keeper"),
    "self-join": PAIRS.format(":table", ":table") + " AND a.id < b.id",
    "odd rows joined to even": PAIRS.format(
        *(f"(SELECT * FROM :table WHERE id % 2 <> {parity})" for parity in (0, 1))
    ),
}


def median_of_three(db: Connection, sql: str) -> float:
    return statistics.median(cpu_time(db, sql) for _ in range(3))


def growth(name: str, title: str, table: Table, *works: str) -> Workload:
    """The large table takes seconds, so only the small one is timed more than once."""
    sizes = [
        ("100,000 rows", tables.tenth_of(table), Measure("seconds", median_of_three)),
        ("a million", table, TIME_ONCE),
    ]
    cases, targets = [], []
    for work in works:
        for memory, settings in MEMORIES.items():
            small, large = (
                Case(
                    f"{work}, {memory}, {size}",
                    QUERIES[work].replace(":table", rows.name),
                    [rows],
                    settings=settings,
                    plan=JOIN if "join" in work else "",
                    measure=measure,
                )
                for size, rows, measure in sizes
            )
            cases += [small, large]
            targets.append(Target(large.name, [small.name], at_most=15))
    return Workload(name, f"Ten times the documents at 0.8: {title}", TIME_ONCE, cases, targets)


# With as many nodes as edges, one component has four fifths of them.
EDGES = Table(
    "edges",
    """SELECT abs(hashint8extended(i, 1) % :rows) AS a, abs(hashint8extended(i, 2) % :rows) AS b
       FROM generate_series(1::bigint, :rows) i""",
)
SORT = "SELECT count(a) FROM (SELECT a, b FROM edges ORDER BY a, b) rows"
COMPONENTS = "SELECT count(c) FROM (SELECT connected_component(a, b) OVER () AS c FROM edges) rows"

WORKLOADS = [
    growth("growth", "a fifth of them in pairs", tables.SIGNATURES, *QUERIES),
    growth("growth_boilerplate", "half of each text boilerplate", tables.BOILERPLATE, *QUERIES),
    growth("growth_copies", "a tenth near-copies of one page", tables.NEAR_COPIES, "clusters"),
    Workload(
        "components",
        "connected_component of 10 million random edges",
        TIME_ONCE,
        [Case("sort", SORT, [EDGES], plan="Sort"), Case("components", COMPONENTS, [EDGES])],
        [Target("components", ["sort"], at_most=2)],
    ),
]
