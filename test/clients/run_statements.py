"""Prepares and runs statements with psycopg, as test/t/022_clients.pl describes."""

import sys
from collections.abc import Callable
from decimal import Decimal
from uuid import UUID

import psycopg
from psycopg.adapt import Dumper
from psycopg.pq import Format


class Hll(bytes):
    """Bytes that are bound as the type hll, not as bytea."""


PARSERS: dict[str, Callable[[str], object]] = {
    "integer": int,
    "float": float,
    "decimal": Decimal,
    "string": str,
    "uuid": UUID,
    "bytes": lambda text: bytes.fromhex(text[2:]),
    "hll": lambda text: Hll.fromhex(text[2:]),
    "integers": lambda text: [int(item) for item in text.split(",")],
    "strings": lambda text: text.split(","),
}


def show(value: object) -> str:
    return "\\x" + value.hex() if isinstance(value, bytes) else str(value)


port, mode, hll_oid = sys.argv[1:]
binary = mode == "binary"


class HllDumper(Dumper):
    oid = int(hll_oid)
    format = Format.BINARY if binary else Format.TEXT

    def dump(self, obj: Hll) -> bytes:
        return obj if binary else show(obj).encode()


with psycopg.connect(host="127.0.0.1", port=port, dbname="postgres", autocommit=True) as db:
    db.adapters.register_dumper(Hll, HllDumper)
    for line in sys.stdin:
        sql, *fields = line.rstrip("\n").split("\t")
        values = [PARSERS[kind](text) for kind, text in (field.split(":", 1) for field in fields)]
        sql = sql.replace("%", "%%").replace("?", "%b" if binary else "%t")
        try:
            cursor = db.execute(sql, values, prepare=True, binary=binary)
            print(",".join(show(row[0]) for row in cursor) if cursor.description else "")
        except psycopg.Error as error:
            print(error.diag.message_primary, error.diag.message_detail, error.diag.message_hint)
