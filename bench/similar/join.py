"""The Similarity Join, clusters and keepers."""

from dataclasses import replace

from harness import python_peer
from harness.measures import SHARE, TIME, TIME_ONCE, cpu_time
from harness.model import Case, Connection, Measure, Table, Target, Workload
from harness.peers import PYTHON
from harness.tables import SIGNATURES, tenth_of
from similar.search import ADDRESSES, NO_INDEX, NO_SCAN, PRINT, SIGN, index_on

JOIN = "Similarity Join"
NO_JOIN = "SET sketch.enable_similarity_join = off"
THRESHOLD = 0.5

Pairs = set[tuple[int, ...]]

# For runs of several seconds, which a moment's noise hardly changes.


def records(name: str, query: str) -> Table:
    signed = f"SELECT id, body, {SIGN.format('body')} AS s FROM ({query}) AS texts"
    return Table(name, signed, [ADDRESSES])


PEOPLE = records("people", "SELECT * FROM addresses WHERE id <= :rows / 50")
# Half are strangers. The others are among the people, with up to three letters mistyped throughout.
LEADS = records(
    "leads",
    """SELECT lead AS id, translate(body, left('ars', lead / 2 % 4), 'cfg') AS body
       FROM generate_series(1, :rows / 500) lead
       JOIN addresses ON id = lead + lead % 2 * (:rows / 50)""",
)
FEW_PEOPLE = Table("few_people", "SELECT * FROM people WHERE id <= :rows / 500", [PEOPLE])
FEW_LEADS = Table("few_leads", "SELECT * FROM leads WHERE id <= :rows / 10000", [LEADS])
DOCUMENTS = Table("documents", "SELECT * FROM signatures WHERE id <= :rows / 500", [SIGNATURES])
FINGERPRINTS = Table(
    "fingerprints", f"SELECT id, {PRINT} AS s FROM generate_series(1, :rows / 10) id"
)


def labels(name: str, function: str, limit: float, table: Table) -> Case:
    sql = (
        f"SELECT count(c) FROM (SELECT {function}(s, {limit}) OVER () AS c FROM {table.name}) rows"
    )
    return Case(name, sql, [table])


def all_pairs(name: str, title: str, measure: Measure, *searches: tuple[Table, float]) -> Workload:
    cases, targets = [], []
    for table, limit in searches:
        kind, near = ("minhash", "similar") if limit < 1 else ("simhash", "within")
        cluster, keeper, join = (
            f"{kind} at {limit}, {way}" for way in ("cluster", "keeper", "join")
        )
        sql = f"""SELECT count(a.id + b.id) FROM {table.name} a JOIN {table.name} b
                  ON {kind}_{near}(a.s, b.s, {limit}) AND a.id < b.id"""
        cases += [
            labels(cluster, f"{kind}_cluster", limit, table),
            Case(join, sql, [table], plan=JOIN),
        ]
        targets.append(Target(join, [cluster], at_most=3))
        if measure.varies:
            cases.append(labels(keeper, f"{kind}_keeper", limit, table))
            targets.append(Target(keeper, [cluster]))
    return Workload(name, title, measure, cases, targets)


def constant_bits() -> Workload:
    def case(name: str, bits: str) -> Case:
        query = f"""SELECT ({bits})::simhash AS s
                    FROM generate_series(1, :rows / 100) id, hashint8extended(id, 0) AS x"""
        return labels(name, "simhash_cluster", 3, Table(f"bits_{name.replace(' ', '_')}", query))

    patterns = {
        "high half constant": "x & 4294967295",
        "low half constant": "x << 32",
        "every other constant": "x & x'5555555555555555'::bigint",
        "scattered half constant": "x & x'1b2d4e78a5c3960f'::bigint",
        "sign extended": "x >> 32",
        "halves equal": "(x << 32) | (x & 4294967295)",
    }
    return Workload(
        "cluster_bits",
        "simhash_cluster within 3 of 100,000 fingerprints that have only 32 free bits",
        TIME,
        [case("random", "x"), *(case(name, bits) for name, bits in patterns.items())],
        [Target(name, ["random"], at_most=5) for name in patterns],
    )


def link(leads: str, people: str, limit: float = THRESHOLD) -> str:
    return f"SELECT a.id, b.id FROM {leads} a JOIN {people} b ON minhash_similar(a.s, b.s, {limit})"


def counted(sql: str) -> str:
    return f"SELECT count(*) FROM ({sql}) pairs"


def short_records() -> Workload:
    """A nested loop would take minutes, so it is timed on one lead in 2,000."""
    loop = Case(
        "nested loop, extrapolated",
        counted(link("(SELECT * FROM leads WHERE id % 2000 = 1)", "people")),
        [LEADS, PEOPLE],
        settings=NO_JOIN,
        measure=Measure("seconds", lambda db, sql: 2000 * cpu_time(db, sql)),
    )
    return Workload(
        "join_records",
        f"20,000 names with addresses against 200,000 at {THRESHOLD}, and clustering the 200,000",
        TIME_ONCE,
        [
            loop,
            Case("join", counted(link("leads", "people")), [LEADS, PEOPLE], plan=JOIN),
            labels("cluster", "minhash_cluster", THRESHOLD, PEOPLE),
        ],
        [
            Target("join", [loop.name], times_faster=20),
            Target("join", at_most=17.5),
            Target("cluster", at_most=30),
        ],
    )


def without(*indexes: str) -> Measure:
    def take(db: Connection, sql: str) -> float:
        with db.transaction(force_rollback=True):
            db.execute(f"DROP INDEX {', '.join(indexes)}")
            return cpu_time(db, sql)

    return Measure("seconds", take)


def choice(name: str, what: str, probes: Table, table: Table, limit: float) -> Workload:
    """A plain scan is left out where it would take far longer than all the rest."""
    tables = [probes, index_on(table, "gin"), index_on(table, "sketch")]
    by_index = f"{NO_JOIN}; {NO_SCAN}"
    cases, targets = [], []
    for count in (2, 30, 500):
        sql = counted(link(f"(TABLE {probes.name} LIMIT {count})", table.name, limit))
        ways = [
            Case("scan", sql, tables, settings=f"{NO_JOIN}; {NO_INDEX}"),
            Case("GIN", sql, tables, settings=by_index, measure=without(f"{table.name}_sketch")),
            Case("sketch", sql, tables, settings=by_index, measure=without(f"{table.name}_gin")),
            Case("join", sql, tables, settings="SET enable_nestloop = off", plan=JOIN),
            Case("planner", sql, tables),
        ][count > 30 :]
        cases += [replace(way, name=f"{count} rows, {way.name}") for way in ways]
        *forced, planner = (case.name for case in cases[-len(ways) :])
        targets.append(Target(planner, forced, at_most=2))
    return Workload(name, f"A few rows against 20,000 {what} at {limit}", TIME, cases, targets)


TRIGRAM_LINK = Case(
    "pg_trgm, GIN",
    "SELECT a.id, b.id FROM few_leads a JOIN trigram_people b ON b.body % a.body",
    [
        FEW_LEADS,
        Table(
            "trigram_people",
            "SELECT id, body FROM few_people",
            [FEW_PEOPLE],
            then="CREATE INDEX ON trigram_people USING gin (body trgm.gin_trgm_ops)",
        ),
    ],
    "pg_trgm",
    f"""SET search_path = public, trgm; {NO_SCAN};
        SET pg_trgm.similarity_threshold = {THRESHOLD}""",
)


def ask_datasketch(db: Connection, sql: str) -> tuple[float, Pairs]:
    leads = "SELECT body FROM few_leads ORDER BY id"
    seconds, found = python_peer.search(db, sql, leads, THRESHOLD)
    return seconds, {(lead, row) for lead, rows in enumerate(found, 1) for row in rows}


def beside_peers() -> list[Workload]:
    """Every side starts from the texts of the leads, with the people already signed or indexed."""

    def signed_join(name: str, limit: float, check: str = "") -> Case:
        leads = f"(SELECT id, body, {SIGN.format('body')} AS s FROM few_leads)"
        sql = link(leads, "few_people", limit) + check
        settings = "SET enable_nestloop = off"
        return Case(name, sql, [FEW_LEADS, FEW_PEOPLE], "pg_trgm" if check else "", settings, JOIN)

    def share(db: Connection, found: Pairs, of_found: bool) -> float:
        db.execute(f"RESET ALL; {TRIGRAM_LINK.settings}")
        right = set(db.execute(TRIGRAM_LINK.sql))
        return len(found & right) / max(len(found if of_found else right), 1)

    def quality(name: str, of_found: bool) -> Workload:
        server = replace(SHARE, take=lambda db, sql: share(db, set(db.execute(sql)), of_found))
        python = replace(
            SHARE, take=lambda db, sql: share(db, ask_datasketch(db, sql)[1], of_found)
        )
        return workload(f"join_peers_{name}", f": {name}, against exact trigrams", server, python)

    def workload(name: str, suffix: str, server: Measure, python: Measure) -> Workload:
        people = "SELECT id, body FROM few_people"
        cases = [
            signed_join("sketch", THRESHOLD),
            signed_join(
                "sketch at 0.35, checked by pg_trgm",
                0.35,
                f" AND trgm.similarity(a.body, b.body) >= {THRESHOLD}",
            ),
            TRIGRAM_LINK,
            Case("datasketch, MinHashLSH", people, [FEW_LEADS, FEW_PEOPLE], PYTHON, measure=python),
        ]
        title = f"1,000 names with addresses against 20,000 at {THRESHOLD}{suffix}"
        return Workload(name, title, server, cases)

    python_time = Measure("seconds", lambda db, sql: ask_datasketch(db, sql)[0])
    return [
        workload("join_peers", "", TIME_ONCE, python_time),
        quality("recall", of_found=False),
        quality("precision", of_found=True),
    ]


WORKLOADS = [
    all_pairs(
        "join_100k",
        "All similar pairs of 100,000 rows, a fifth of them in pairs",
        TIME,
        (tenth_of(SIGNATURES), 0.8),
        (tenth_of(FINGERPRINTS), 3),
    ),
    all_pairs(
        "join_far",
        "All pairs of 100,000 rows, at wide limits",
        TIME_ONCE,
        (tenth_of(SIGNATURES), 0.5),
        (tenth_of(FINGERPRINTS), 10),
    ),
    all_pairs(
        "join_1m",
        "All similar pairs of a million rows",
        TIME_ONCE,
        (SIGNATURES, 0.8),
        (FINGERPRINTS, 3),
    ),
    short_records(),
    constant_bits(),
    choice("join_choice_docs", "documents", tenth_of(SIGNATURES), DOCUMENTS, 0.8),
    choice("join_choice_records", "short records", FEW_LEADS, FEW_PEOPLE, 0.7),
    *beside_peers(),
]
