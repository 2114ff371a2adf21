"""Searches by a scan, by GIN and by the index method sketch, and the planner's choice."""

from collections.abc import Sequence
from dataclasses import dataclass

from harness.measures import SIZE, TIME, TIME_ONCE, cpu_time
from harness.model import Case, Connection, Measure, Table, Target, Workload
from harness.tables import SIGNATURES


def word(salt: str, vocabulary: int, letters: int) -> str:
    """A made-up word, drawn from a vocabulary by Zipf's law."""
    digits = f"left(md5('{salt}' || floor({vocabulary}::float8 ^ random())), {letters})"
    return f"translate({digits}, '0123456789abcdef', 'aeiouyrstnlmdkbh')"


# Names and addresses, which share their common words.
ADDRESSES = Table(
    "addresses",
    f"""SELECT id, concat_ws(' ', {word("given", 2000, 6)}, {word("family", 100_000, 7)},
                             floor(500 ^ random()), {word("street", 20_000, 7)},
                             {word("way", 8, 5)}, {word("town", 1000, 8)}) AS body
        FROM generate_series(1, :rows / 10) id""",
)
SIGN = "minhash_text({}, 3, 'name')::minhash(128)"

# Random fingerprints. Every tenth differs from the one before it in two bits.
PRINT = "(hashint8extended(id - (id % 10 = 0)::int, 0) # (65537 * (id % 10 = 0)::int))::simhash(64)"


@dataclass(frozen=True)
class Corpus:
    name: str
    title: str
    rows: str  # a query for the columns id and s
    sources: Sequence[Table]
    near: str
    gin_limits: Sequence[float]
    other_limits: Sequence[float]  # those that GIN does not serve with its default options
    times_faster: int
    nearest_times_faster: int


CORPORA = [
    Corpus(
        "docs",
        "minhashes of documents",
        "SELECT id, s::minhash(128) FROM signatures",
        [SIGNATURES],
        "minhash_similar",
        [0.8],
        [0.5, 0.2, 0.1],
        10,
        12,
    ),
    Corpus(
        "records",
        "minhashes of short records",
        f"SELECT id, {SIGN.format('body')} AS s FROM addresses",
        [ADDRESSES],
        "minhash_similar",
        [0.9, 0.7],
        [0.5],
        10,
        10,
    ),
    Corpus(
        "prints",
        "simhashes",
        f"SELECT id, {PRINT} AS s FROM generate_series(1, :rows / 10) id",
        [],
        "simhash_within",
        [3, 10],
        [16],
        20,
        20,
    ),
]


@dataclass(frozen=True)
class Size:
    name: str
    title: str
    rows: str
    searches: int


SMALL = Size("100k", "100,000", ":rows / 100", 5)
LARGE = Size("1m", "a million", ":rows / 10", 1)


def methods_for(corpus: Corpus, size: Size) -> list[str]:
    """GIN takes minutes to index a million minhashes. Only the workload "lookup" waits for that."""
    return ["sketch"] if size is LARGE and corpus.near == "minhash_similar" else ["gin", "sketch"]


def table_of(corpus: Corpus, size: Size) -> Table:
    query = f"{corpus.rows} WHERE id <= {size.rows}"
    return Table(f"{corpus.name}_{size.name}", query, corpus.sources, logged=True)


def index_on(table: Table, method: str) -> Table:
    """An empty table, made for the index that comes with it. A timed build may have left that."""
    create = f"CREATE INDEX IF NOT EXISTS {table.name}_{method} ON {table.name} USING {method} (s)"
    return Table(f"with_{table.name}_{method}", "SELECT", [table], then=create)


def searches(probes: str, plan: str = "", hidden: str = "") -> Measure:
    """Plans and runs a query for each probe as a constant, perhaps with one index out of sight."""

    def take(db: Connection, sql: str) -> float:
        queries = for_each_probe(db, probes, sql)
        with db.transaction(force_rollback=True):
            if hidden:
                db.execute(f"DROP INDEX IF EXISTS {hidden}")
            if plan not in str(db.execute(f"EXPLAIN {queries[0]}").fetchall()):
                raise ValueError(f"its plan has no {plan}")
            return cpu_time(db, ";".join(queries))

    return Measure("seconds", take)


def for_each_probe(db: Connection, probes: str, sql: str) -> list[str]:
    literals = db.execute(f"SELECT quote_literal(probe) FROM ({probes}) probes(probe)")
    return [sql.replace(":probe", literal) for (literal,) in literals]


NO_INDEX = "SET enable_indexscan = off; SET enable_bitmapscan = off"
NO_SCAN = "SET enable_seqscan = off"
NO_TIMEOUT = "SET statement_timeout = 0"  # GIN can take longer to build than the runner allows


def search(corpus: Corpus, size: Size) -> Workload:
    table = table_of(corpus, size)
    methods = methods_for(corpus, size)
    tables = [index_on(table, method) for method in methods]
    gin, sketch = f"{table.name}_gin", f"{table.name}_sketch"
    probes = f"SELECT s FROM {table.name} WHERE id % 10 = 0 LIMIT {size.searches}"
    ways = {
        "scan": (NO_INDEX, searches(probes, "Seq Scan")),
        "GIN": (NO_SCAN, searches(probes, gin, hidden=sketch)),
        "sketch": (NO_SCAN, searches(probes, sketch, hidden=gin)),
        "planner": ("", searches(probes)),
    }
    cases, targets = [], []

    def add(name: str, clause: str, by_gin: bool, times_faster: int) -> None:
        chosen = {f"{name}, {way}": how for way, how in ways.items() if by_gin or way != "GIN"}
        for case, (settings, measure) in chosen.items():
            sql = f"SELECT id FROM {table.name} {clause}"
            cases.append(Case(case, sql, tables, settings=settings, measure=measure))
        *forced, planner = chosen
        targets.append(Target(forced[-1], forced[:1], times_faster=times_faster))
        targets.append(Target(planner, forced, at_most=2))

    add("10 nearest", "ORDER BY s <-> :probe LIMIT 10", False, corpus.nearest_times_faster)
    for limit in (*corpus.gin_limits, *corpus.other_limits):
        by_gin = "gin" in methods and limit in corpus.gin_limits
        add(f"at {limit}", f"WHERE {corpus.near}(s, :probe, {limit})", by_gin, corpus.times_faster)
    return Workload(
        f"search_{corpus.name}_{size.name}",
        f"Search among {size.title} {corpus.title}",
        TIME,
        cases,
        targets,
        per=("search", f"SELECT {size.searches}"),
    )


def builds(size: Size) -> Workload:
    """GIN takes so long that each index is built only once, and the searches then use it."""
    cases, targets = [], []
    for corpus in CORPORA:
        table = table_of(corpus, size)
        for method in methods_for(corpus, size):
            index = f"{table.name}_{method}"
            sql = f"CREATE INDEX {index} ON {table.name} USING {method} (s)"
            cases.append(Case(f"{corpus.name}, {method}", sql, [table], settings=NO_TIMEOUT))
        targets.append(Target(f"{corpus.name}, sketch", [f"{corpus.name}, gin"], times_faster=8))
    return Workload(
        f"search_build_{size.name}",
        f"Building an index on {size.title} signatures",
        TIME_ONCE,
        cases,
        targets,
    )


def index_sizes(size: Size) -> Workload:
    return Workload(
        "search_size",
        f"Size of an index on {size.title} signatures",
        SIZE,
        [
            Case(
                f"{corpus.name}, {method}",
                f"SELECT pg_relation_size('{corpus.name}_{size.name}_{method}')",
                [index_on(table_of(corpus, size), method)],
            )
            for corpus in CORPORA
            for method in methods_for(corpus, size)
        ],
        per=("row", f"SELECT {size.rows}"),
    )


WORKLOADS = [
    *(builds(size) for size in (SMALL, LARGE)),
    index_sizes(LARGE),
    *(search(corpus, size) for corpus in CORPORA for size in (SMALL, LARGE)),
]
