"""Results as Markdown and as CSV."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, fields
from pathlib import Path

from harness.accuracy import Point
from harness.model import Result, Run, Target

PREFIXES: dict[str, list[tuple[float, str]]] = {
    "seconds": [(1, "s"), (1e-3, "ms"), (1e-6, "µs")],
    "bytes": [(1e9, "GB"), (1e6, "MB"), (1e3, "kB"), (1, "bytes")],
    "buffers": [(1, "buffers")],
    "share": [(0.01, "%")],
}


def quantity(value: float, unit: str) -> str:
    factor, name = next((p for p in PREFIXES[unit] if value >= p[0]), PREFIXES[unit][-1])
    return f"{float(f'{value / factor:.3g}'):g} {name}"


def unit_of(run: Run) -> str:
    return run.workload.measure.unit + (f" per {run.workload.per[0]}" if run.workload.per else "")


def margin(result: Result, other: Result) -> str:
    return f" (±{result.margin_to(other):.0%})" if len(result.samples) > 1 else ""


def judge(run: Run, target: Target) -> tuple[str, str, str]:
    """What was found, what was wanted, and the verdict."""
    own = run.results[target.case]
    if not target.others:
        assert target.at_most is not None
        wanted = f"at most {quantity(target.at_most, run.workload.measure.unit)}"
        return "", wanted, "met" if own.median <= target.at_most else "missed"

    others = run.rivals(target)
    if not others:
        return "", "", "nothing to compare with"
    best = others[0]
    caveat = "" if len(others) == len(target.others) else ", of those that ran"

    if target.points_above is not None:
        points = 100 * (own.median - best.median)
        found = f"{points:.1f} points above {best.case.name}"
        wanted, met = f"at least {target.points_above:g}", points >= target.points_above
    elif target.times_faster is not None:
        ratio = best.ratio_to(own)
        found = f"{ratio:.2f}{margin(best, own)} × as fast as {best.case.name}"
        wanted, met = f"at least {target.times_faster:g}", ratio >= target.times_faster
    else:
        ratio = own.ratio_to(best)
        found = f"{ratio:.2f}{margin(own, best)} × {best.case.name}"
        if target.at_most is None:
            return found, "", ""
        wanted, met = f"at most {target.at_most:g}", ratio <= target.at_most
    return found, wanted, ("met" if met else "missed") + caveat


def table_rows(run: Run) -> Iterator[Sequence[str]]:
    workload, floor = run.workload, run.results.get("floor")
    # Targets against cases that were left out, as the peers are with JIT on, do not apply.
    targets = [t for t in workload.targets if not t.others or run.results.keys() & set(t.others)]
    for name, result in run.results.items():
        if not result.samples:
            yield name, result.problem, "", "", ""
            continue
        median = quantity(result.median, workload.measure.unit)
        median += f" per {workload.per[0]}" if workload.per else ""
        verdicts = [judge(run, target) for target in targets if target.case == name]
        if not verdicts and result.case.peer and floor and floor.samples:
            verdicts = [judge(run, Target(name, ["floor"]))]
        for index, verdict in enumerate(verdicts or [("", "", "")]):
            yield (name, median, *verdict) if index == 0 else ("", "", *verdict)


def markdown(run: Run) -> str:
    header = ("case", "median", "ratio", "target", "verdict")
    rows = [header, ["---"] * len(header), *table_rows(run)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["| " + " | ".join(map(str.ljust, row, widths)) + " |\n" for row in rows]
    return f"## {run.workload.title}{', JIT on' if run.jit else ''}\n\n{''.join(lines)}"


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])


def write_runs(path: Path, runs: Sequence[Run]) -> None:
    write_csv(
        path,
        ["workload", "jit", "case", "unit", "median", "samples", "problem"],
        (
            [
                run.workload.name,
                "on" if run.jit else "off",
                name,
                unit_of(run),
                f"{result.median:.6g}" if result.samples else "",
                " ".join(f"{sample:.6g}" for sample in result.samples),
                result.problem,
            ]
            for run in runs
            for name, result in run.results.items()
        ),
    )


def write_accuracy(path: Path, points: Sequence[Point]) -> None:
    write_csv(path, [field.name for field in fields(Point)], map(astuple, points))
