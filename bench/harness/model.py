"""What a workload is made of, and what running one gives."""

import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import psycopg

Connection = psycopg.Connection[tuple[Any, ...]]


@dataclass(frozen=True)
class Measure:
    unit: str  # "seconds", "bytes", "buffers" or "share"
    take: Callable[[Connection, str], float]
    varies: bool = True  # one sample is enough of a measure that does not


@dataclass(frozen=True)
class Table:
    """Data that is made once, when a case first needs it. `:rows` is the size of the run."""

    name: str
    query: str
    needs: Sequence["Table"] = ()
    logged: bool = False
    then: str = ""  # a statement to run on the new table


@dataclass(frozen=True)
class Case:
    name: str
    sql: str
    tables: Sequence[Table]
    peer: str = ""  # what must be installed for it, unless it is ours or plain SQL
    settings: str = ""
    plan: str = ""  # text that its plan must hold, or it measures something else
    measure: Measure | None = None  # in place of the workload's


@dataclass(frozen=True)
class Target:
    """Compares a case with the least of `others`, or, given none, takes it as it is."""

    case: str
    others: Sequence[str] = ()
    at_most: float | None = None  # case / other
    times_faster: float | None = None  # other / case
    points_above: float | None = None  # 100 * (case - other), of shares


@dataclass(frozen=True)
class Workload:
    name: str
    title: str  # with the sizes of a run at full scale
    measure: Measure
    cases: Sequence[Case]
    targets: Sequence[Target] = ()
    per: tuple[str, str] | None = None  # a noun, and the query that counts how many there are
    jit: bool = False  # whether to repeat the floor and our own cases with JIT on


@dataclass
class Result:
    case: Case
    samples: list[float] = field(default_factory=list)
    problem: str = ""  # why there are no samples

    @property
    def median(self) -> float:
        return statistics.median(self.samples)

    def ratios_to(self, other: "Result") -> list[float]:
        """Compares within each round, since a shared machine's speed drifts between them."""
        return sorted(a / b for a, b in zip(self.samples, other.samples, strict=True))

    def ratio_to(self, other: "Result") -> float:
        return statistics.median(self.ratios_to(other))

    def margin_to(self, other: "Result") -> float:
        """Half the 95% interval of that median, as a share of it, by the sign test."""
        ratios = self.ratios_to(other)
        outside = max(0, math.floor(len(ratios) / 2 - 0.98 * math.sqrt(len(ratios))))
        return (ratios[-1 - outside] - ratios[outside]) / 2 / statistics.median(ratios)


@dataclass(frozen=True)
class Run:
    workload: Workload
    jit: bool
    results: dict[str, Result]

    def rivals(self, target: Target) -> list[Result]:
        """Those of a target's other cases that ran, the least first."""
        ran = [r for name, r in self.results.items() if name in target.others and r.samples]
        return sorted(ran, key=lambda result: result.median)

    def widest_margin(self) -> float:
        """Of the ratios that have a limit to meet."""
        return max(
            (
                own.margin_to(best)
                for target in self.workload.targets
                if target.at_most or target.times_faster
                if (own := self.results.get(target.case)) and own.samples
                for best in self.rivals(target)[:1]
            ),
            default=0,
        )
