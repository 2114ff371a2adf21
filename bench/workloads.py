"""Building, merging and probing sketches, beside the peers and exact SQL."""

from collections.abc import Callable
from dataclasses import replace

import tables
from cases import FLOOR, ONE_WORKER, grouped, hashed, scan
from measures import BUFFERS, MEMORY, SIZE, TIME, WAL
from model import Case, Table, Target, Workload
from peers import COUNTERS, EXACT, OURS, POSTGRESQL_HLL, PYTHON, Counter
from python_peer import SIGNING_TIME
from tables import FEWER_NUMBERS, HEADERS, INDEXED, NUMBERS, PROBES, TEXTS, URLS

PEERS = [counter.name for counter in COUNTERS if counter.peer]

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
OTHER_SETS = ["cms", "bloom", "minhash"]


def peer_groups(counter: Counter) -> Case:
    case = grouped(counter.name, counter.build("x"), NUMBERS, counter.peer)
    if counter is POSTGRESQL_HLL:
        # Its states take 128 kB each, which makes the planner's hash table its slower plan by far.
        return replace(case, name=f"{case.name}, by sorting", settings="SET enable_hashagg = off")
    return case


def hll_add(key_type: str, table: Table) -> Workload:
    return Workload(
        f"hll_add_{key_type}",
        f"hll_add_agg of 10 million {key_type} keys",
        TIME,
        [
            scan("floor", "count(x)", table),
            *(scan(c.name, c.build("x", key_type), table, c.peer) for c in COUNTERS),
            scan(EXACT, "count(DISTINCT x)", table, EXACT),
        ],
        [Target("sketch", FLOOR, at_most=1.15), Target("sketch", PEERS, times_faster=1)],
        jit=True,
    )


def over_stored(
    name: str,
    title: str,
    table: Callable[[Counter], Table],
    count: str,
    aggregate: Callable[[Counter], str],
    *targets: Target,
) -> Workload:
    cases = [scan(c.name, aggregate(c), table(c), c.peer) for c in COUNTERS]
    return Workload(name, title, TIME, cases, targets, per=("sketch", f"SELECT {count}"))


def probes(name: str, function: str, sketch: str, stored: Table, at_most: float = 1.6) -> Workload:
    def case(name: str, value: str, source: str) -> Case:
        return Case(name, f"SELECT count({value}) FROM {source}", [NUMBERS, stored])

    join = f"numbers, {stored.name}"
    return Workload(
        name,
        f"{function} on each of 10 million rows, of a stored {sketch}",
        TIME,
        [
            case("floor", "x", "numbers"),
            case("subquery", f"{function}((SELECT s FROM {stored.name}), x)", "numbers"),
            case("floor of join", "x", join),
            case("join", f"{function}(s, x)", join),
        ],
        [
            Target("subquery", FLOOR, at_most=at_most),
            Target("join", ["floor of join"], at_most=at_most),
        ],
        jit=True,
    )


def upserts(counter: Counter, empty: str, add: str) -> Case:
    table = tables.rollup(counter)
    sql = f"""DO $$ DECLARE key bigint; BEGIN
                  FOR i IN 1..2000 LOOP
                      key := random() * 1e15;
                      INSERT INTO {table.name} AS t VALUES (1 + i % 10, {add.format(empty)})
                      ON CONFLICT (id) DO UPDATE SET s = {add.format("t.s")};
                      COMMIT;
                  END LOOP;
              END $$"""
    return Case(counter.name, sql, [table], counter.peer)


UPSERTS = [
    upserts(OURS, "hll_empty(12)", "hll_add({}, key)"),
    upserts(POSTGRESQL_HLL, "hll.hll_empty(13)", "hll.hll_add({}, hll.hll_hash_bigint(key))"),
]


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


def lookup(name: str, settings: str, plan: str) -> Case:
    sql = """SELECT sum((SELECT count(*) FROM indexed WHERE minhash_similar(s, probes.s, 0.8)))
             FROM probes"""
    return Case(name, sql, [INDEXED, PROBES], settings=settings, plan=plan)


def clusters(name: str, title: str, table: Table) -> Workload:
    cluster = "minhash_cluster(s, 0.8) OVER ()"
    return Workload(
        name,
        f"minhash_cluster at 0.8, {title}",
        TIME,
        [scan("100,000 rows", cluster, tables.tenth_of(table)), scan("a million", cluster, table)],
        [Target("a million", ["100,000 rows"], at_most=15)],
    )


WORKLOADS = [
    hll_add("bigint", NUMBERS),
    hll_add("text", TEXTS),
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
            grouped("floor", "count(x::text)", NUMBERS),
            *(grouped(kind, f"{kind}_add_agg(x::text)", NUMBERS) for kind in ["hll", "topk"]),
        ],
        [Target("hll", FLOOR, at_most=1.3), Target("topk", FLOOR, at_most=1.6)],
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
    over_stored(
        "hll_union_large",
        "hll_union_agg of 10,000 stored sketches of 100,000 keys",
        tables.large_sketches,
        ":rows / 1000",
        lambda counter: counter.union_agg,
        Target("sketch", PEERS, times_faster=2.5),
    ),
    over_stored(
        "hll_union_small",
        "hll_union_agg of 200,000 stored sketches of 50 keys",
        tables.small_sketches,
        ":rows / 50",
        lambda counter: counter.union_agg,
        Target("sketch", PEERS, times_faster=1),
    ),
    over_stored(
        "hll_cardinality",
        "hll_cardinality of 10,000 stored sketches of 100,000 keys",
        tables.large_sketches,
        ":rows / 1000",
        lambda counter: f"sum({counter.cardinality}(s))",
        Target("sketch", PEERS, times_faster=1),
        Target("sketch", [POSTGRESQL_HLL.name], times_faster=5),
    ),
    Workload(
        "topk_add",
        "topk_add_agg of 10 million Zipf URLs, with about 1,000 counters",
        TIME,
        [
            scan("floor", "count(x)", URLS),
            scan("sketch", "topk_add_agg(x)", URLS),
            scan(
                "DataSketches",
                "datasketches.frequent_strings_sketch_build(10, x)",
                URLS,
                "datasketches",
            ),
            scan("topn", "topn.topn_add_agg(x)", URLS, "topn"),
            Case(EXACT, "SELECT x FROM urls GROUP BY x ORDER BY -count(*) LIMIT 10", [URLS], EXACT),
        ],
        [Target("sketch", FLOOR, at_most=2)],
        jit=True,
    ),
    probes("bloom_contains", "bloom_contains", "default filter", tables.DEFAULT_BLOOM),
    probes("bloom_contains_big", "bloom_contains", "filter of as many keys", tables.STORED_BLOOM),
    probes("bloom_contains_4mb", "bloom_contains", "filter of 4 MB", tables.MIDDLE_BLOOM, 2),
    probes("cms_count", "cms_count", "default sketch of as many keys", tables.STORED_CMS),
    Workload(
        "one_probe",
        "One probe of a stored 100 MB filter",
        BUFFERS,
        [Case("sketch", "SELECT bloom_contains(s, 42) FROM huge_bloom", [tables.HUGE_BLOOM])],
        [Target("sketch", at_most=30)],
    ),
    *(
        Workload(
            f"upsert_{name.lower()}",
            f"{name} of upserting one key into a stored hll of 100,000 keys",
            measure,
            UPSERTS,
            [Target("sketch", [POSTGRESQL_HLL.name], at_most=1)],
            per=("upsert", "SELECT 2000"),
        )
        for name, measure in [("Time", TIME), ("WAL", WAL)]
    ),
    Workload(
        "parallel",
        "Leader and one worker against one process, on 10 million rows",
        TIME,
        [case for kind in BUILDS for case in parallel(kind)],
        [Target(f"{kind}, with a worker", [kind], times_faster=1.6) for kind in BUILDS],
    ),
    *growth("more_rows", "10 million rows against 1 million, in one group", BUILDS, "x < 0"),
    *growth("more_groups", "200,000 groups of 50 keys against 20,000", GROUP_BUILDS, "g"),
    Workload(
        "minhash_text",
        "minhash_text of the server's headers: 128 hashes, 5-word shingles",
        TIME,
        [
            scan("sketch", "count(minhash_text(body))", HEADERS),
            Case("Python datasketch", "TABLE headers", [HEADERS], PYTHON, measure=SIGNING_TIME),
        ],
        [Target("sketch", ["Python datasketch"], times_faster=30)],
        per=("MB", "SELECT sum(octet_length(body)) / 1e6 FROM headers"),
    ),
    Workload(
        "lookup",
        "Lookup at 0.8 among a million signatures",
        TIME,
        [
            lookup("scan", "SET enable_bitmapscan = off", "Seq Scan on indexed"),
            lookup("index", "", "Bitmap Index Scan"),
        ],
        [Target("index", ["scan"], times_faster=100)],
        per=("lookup", "SELECT count(*) FROM probes"),
    ),
    Workload(
        "index_size",
        "Size of the index on a million signatures",
        SIZE,
        [Case("index", "SELECT pg_relation_size('signature_index')", [INDEXED])],
        [Target("index", at_most=400)],
        per=("row", "SELECT count(*) FROM indexed"),
    ),
    clusters("cluster", "a fifth of the rows in pairs", tables.SIGNATURES),
    clusters("cluster_copies", "a tenth near-copies of one page", tables.NEAR_COPIES),
    clusters("cluster_boilerplate", "half of each text boilerplate", tables.BOILERPLATE),
]
