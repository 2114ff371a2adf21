"""Measures sketch beside its peers. Start it with bench/run, which provides the server."""

import argparse
import importlib
import os
import re
import subprocess
import sys
from pathlib import Path

from harness import accuracy, peers, plots, report
from harness.measures import scalar
from harness.model import Run, Workload
from harness.runner import Runner, connect, progress

FULL_ROWS = 10_000_000


def find_workloads() -> list[Workload]:
    """Collects the list WORKLOADS of every file FOLDER/NAME.py that has one."""
    found: dict[str, Workload] = {}
    for path in sorted(Path(__file__).parent.glob("*/*.py")):
        if path.parent.name == "harness":
            continue
        module = importlib.import_module(f"{path.parent.name}.{path.stem}")
        for workload in getattr(module, "WORKLOADS", []):
            if found.setdefault(workload.name, workload) is not workload:
                sys.exit(f"{path}: another workload is named {workload.name}")
    return list(found.values())


WORKLOADS = find_workloads()
TITLES = {workload.name: workload.title for workload in WORKLOADS} | {
    "accuracy": "Error against count and against bytes"
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        epilog="workloads:\n" + "\n".join(f"  {name:24} {title}" for name, title in TITLES.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help="default: all")
    parser.add_argument("--scale", type=float, default=1, help="share of the full size")
    parser.add_argument("--repeats", type=int, default=5, help="least samples for each median")
    parser.add_argument(
        "--cases", default="", metavar="TEXT", help="only cases with this in the name"
    )
    parser.add_argument("--no-jit", action="store_true", help="skip the passes with JIT on")
    parser.add_argument("--perf", action="store_true", help="record OUTPUT/WORKLOAD.perf")
    parser.add_argument("--output", type=Path, required=True, help="default: build/bench")
    parser.add_argument("--check-arguments", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()

    if unknown := set(arguments.workloads) - TITLES.keys():
        parser.error(f"unknown workloads, see --help: {', '.join(sorted(unknown))}")
    if not 0.001 <= arguments.scale <= 1 or arguments.repeats < 1:
        parser.error("--scale must be from 0.001 to 1, and --repeats at least 1")
    arguments.workloads = arguments.workloads or list(TITLES)
    return arguments


def method(server: str, versions: dict[str, str], arguments: argparse.Namespace) -> str:
    machine = subprocess.check_output(["env", "LC_ALL=C", "lscpu"], text=True)
    cpu = re.findall(r"Model name:\s*(.*)", machine)[0]
    names = (*peers.EXTENSIONS, peers.PYTHON, peers.REDIS)
    return (
        "# Benchmark\n\n"
        f"- PostgreSQL {server}, {os.cpu_count()} cores of {cpu}\n"
        f"- Peers: {', '.join(f'{name} ' + versions.get(name, 'absent') for name in names)}\n"
        f"- Medians of at least {arguments.repeats} rounds\n"
        f"- {arguments.scale:g} times the sizes in the titles\n"
        "- A ratio is the median of the ratios within each round, with its 95% margin\n"
        "- Times are the backend's CPU time, or else wall time for workers, clients and writes\n"
        "- One process and JIT off, unless stated; the floor is the same query with count(x)\n"
    )


def main() -> int:
    arguments = parse_arguments()
    if arguments.check_arguments:
        return 0
    output: Path = arguments.output
    output.mkdir(parents=True, exist_ok=True)

    with connect() as db:
        db.execute("CREATE EXTENSION sketch_hll_compat CASCADE; CREATE EXTENSION pg_prewarm")
        versions = peers.install(db)
        db.execute("SET jit = on")
        has_jit = not arguments.no_jit and scalar(db, "SELECT pg_jit_available()")
        sections = [method(scalar(db, "SHOW server_version"), versions, arguments)]
    print(sections[0])

    rows = round(FULL_ROWS * arguments.scale)
    runner = Runner(rows, arguments.repeats, versions, output if arguments.perf else None)
    runs: list[Run] = []
    for workload in WORKLOADS:
        cases = [case for case in workload.cases if arguments.cases in case.name]
        if workload.name not in arguments.workloads or not cases:
            continue
        passes = [(cases, False)]
        if workload.jit and has_jit:
            passes.append(([case for case in cases if not case.peer], True))
        for chosen, jit in passes:
            runs.append(runner.run(workload, chosen, jit))
            sections.append(report.markdown(runs[-1]))
            print(sections[-1], flush=True)

    (output / "results.md").write_text("\n".join(sections))
    report.write_runs(output / "results.csv", runs)
    plots.times(output / "time.png", runs)

    if "accuracy" in arguments.workloads:
        counters = [counter for counter in peers.COUNTERS if counter.peer in versions]
        points = list(accuracy.run(counters, arguments.scale))
        report.write_accuracy(output / "accuracy.csv", points)
        plots.errors(output / "error-by-count.png", points, "count", "distinct keys")
        plots.errors(output / "error-by-bytes.png", points, "bytes", "bytes, at 100,000 keys")

    progress(f"The results are in {output}")
    return any(r.problem.startswith("failed") for run in runs for r in run.results.values())


if __name__ == "__main__":
    sys.exit(main())
