"""The aggregate of every type: in one group, in many, in parallel, and as the input grows."""

from dataclasses import replace

from harness.cases import FLOOR, ONE_WORKER, grouped, hashed, scan
from harness.measures import MEMORY, TIME, WALL_TIME
from harness.model import Case, Table, Target, Workload
from harness.peers import COUNTERS, EXACT, POSTGRESQL_HLL, Counter
from harness.tables import FEWER_NUMBERS, NUMBERS, URLS

BUILDS = {
    "hll": "hll_add_agg(x)",
    "quantile": "quantile_add_agg(x)",
    "theta": "theta_add_agg(x)",
    "cms": "cms_add_agg(x)",
    "bloom": "bloom_add_agg(x, :rows)",
    "minhash": "minhash_add_agg(x)",
    "topk": "topk_add_agg(x)",
    "simhash": "simhash_add_agg(x)",
}

GROUP_BUILDS = BUILDS | {"bloom": "bloom_add_agg(x)"}

# Stored as text, since a cast would raise the floor and so flatter the ratio.
DIGITS = Table("digits", "SELECT x::text, g FROM numbers", [NUMBERS])

OTHER_SETS = ["cms", "bloom", "minhash"]


def peer_groups(counter: Counter) -> Case:
    case = grouped(counter.name, counter.build("x"), NUMBERS, counter.peer)
    if counter is POSTGRESQL_HLL:
        # Its states take 128 kB each, which makes the planner's hash table its slower plan by far.
        return replace(case, name=f"{case.name}, by sorting", settings="SET enable_hashagg = off")
    return case


def parallel(kind: str) -> list[Case]:
    serial = scan(kind, BUILDS[kind], URLS if kind == "topk" else NUMBERS)
    name = f"{kind}, with a worker"
    return [serial, replace(serial, name=name, settings=ONE_WORKER, plan="Partial Aggregate")]


def growth(name: str, title: str, builds: dict[str, str], key: str) -> list[Workload]:
    """Time and memory on the numbers, against a tenth of them."""
    sizes = {", a tenth": FEWER_NUMBERS, "": NUMBERS}
    builds = {"floor": "count(x)"} | builds
    cases = [
        hashed(grouped(kind + suffix, build, table, key=key))
        for kind, build in builds.items()
        for suffix, table in sizes.items()
    ]
    ratios = [Target(kind, [f"{kind}, a tenth"]) for kind in builds]
    return [
        Workload(f"{name}_time", f"Time at {title}", TIME, cases, ratios),
        Workload(f"{name}_memory", f"Memory at {title}", MEMORY, cases, ratios),
    ]


WORKLOADS = [
    Workload(
        "other_add",
        "cms, bloom (capacity 10 million) and minhash of 10 million bigint keys",
        TIME,
        [scan("floor", "count(x)", NUMBERS), *(scan(k, BUILDS[k], NUMBERS) for k in OTHER_SETS)],
        [Target(kind, FLOOR, at_most=1.4) for kind in OTHER_SETS],
        jit=True,
    ),
    Workload(
        "groups",
        "200,000 groups of 50 keys",
        TIME,
        [
            grouped("floor", "count(x)", NUMBERS),
            *(grouped(kind, build, NUMBERS) for kind, build in GROUP_BUILDS.items()),
            *(peer_groups(counter) for counter in COUNTERS if counter.peer),
            grouped(EXACT, "count(DISTINCT x)", NUMBERS, EXACT),
        ],
        [Target(kind, FLOOR, at_most=1.3 if kind == "hll" else 1.6) for kind in GROUP_BUILDS],
        jit=True,
    ),
    Workload(
        "groups_of_text",
        "200,000 groups of 50 text keys",
        TIME,
        [
            grouped("floor", "count(x)", DIGITS),
            *(grouped(kind, BUILDS[kind], DIGITS) for kind in ["hll", "topk"]),
        ],
        [Target("hll", FLOOR, at_most=1.3), Target("topk", FLOOR, at_most=1.7)],
    ),
    Workload(
        "group_memory",
        "Memory of 200,000 groups of 50 keys, with the server's hash table",
        MEMORY,
        [
            hashed(grouped("floor", "count(x)", NUMBERS)),
            *(hashed(grouped(kind, build, NUMBERS)) for kind, build in GROUP_BUILDS.items()),
        ],
        [Target(kind, at_most=1000) for kind in GROUP_BUILDS],
        per=("group", "SELECT :rows / 50"),
    ),
    Workload(
        "parallel",
        "Leader and one worker against one process, on 10 million rows",
        WALL_TIME,
        [case for kind in BUILDS for case in parallel(kind)],
        [Target(f"{kind}, with a worker", [kind], times_faster=1.6) for kind in BUILDS],
    ),
    *growth("more_rows", "10 million rows against 1 million, in one group", BUILDS, "x < 0"),
    *growth("more_groups", "200,000 groups of 50 keys against 20,000", GROUP_BUILDS, "g"),
]
