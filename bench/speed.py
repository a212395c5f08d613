"""Measure tsdb beside yajl alone, expat alone, Perfetto and DuckDB, on simulated captures that are made here and kept.

The commands of a table take turns, round after round, and each time is the median of its rounds.
"""

import argparse
import gzip
import os
import random
import shutil
import sqlite3
import statistics
import subprocess
import sys
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from shapes import SHAPES, sample_types, span

Command = list[str | Path]
MB = 1e6


@dataclass
class Cost:
    seconds: float
    peak_bytes: int = 0
    cpu_seconds: float = 0


def run(command: Command) -> Cost:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
        assert process.stderr
        messages = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if status:
        sys.exit(f"{command[0]} failed: {messages.decode(errors='replace')}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(time.perf_counter() - start, peak_bytes, usage.ru_utime + usage.ru_stime)


def typical(costs: list[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.seconds for cost in costs),
        max(cost.peak_bytes for cost in costs),
        statistics.median(cost.cpu_seconds for cost in costs),
    )


def gzipped(path: Path) -> Path:
    packed = Path(f"{path}.gz")
    with path.open("rb") as plain, gzip.open(packed, "wb", compresslevel=6) as out:
        shutil.copyfileobj(plain, out)
    return packed


def write_events(path: Path, events: Iterable[str]) -> Path:
    with path.open("w") as out:
        out.write("[")
        out.writelines(f"{event},\n" for event in events)
    return path


def row(what: str, figure: float, target: float | None, detail: str) -> None:
    verdict = "" if target is None else f"{target:g}" + ("" if figure <= target else " MISSED")
    print(f"| {what} | {figure:.2f} | {verdict} | {detail} |", flush=True)


def time_row(what: str, cost: Cost, yardstick: Cost, target: float | None) -> None:
    row(what, cost.seconds / yardstick.seconds, target, f"{cost.seconds:.3g} s, {yardstick.seconds:.3g} s")


def memory_row(what: str, cost: Cost, capture: Path, share: float = 0.25) -> None:
    size = capture.stat().st_size
    detail = f"{cost.peak_bytes / MB:.0f} MB for {size / MB:.0f} MB"
    row(f"{what} memory / ({share:.0%} of input + 32 MB)", cost.peak_bytes / (share * size + 32 * MB), 1, detail)


class Bench:
    def __init__(self, build: Path, rounds: int, scale: float) -> None:
        self.build, self.rounds, self.scale = build, rounds, scale
        self.folder = build / "bench-inputs"
        self.folder.mkdir(exist_ok=True)
        self.scratch = self.folder / "scratch.db"

    def capture(self, kind: str, size: int) -> Path:
        size = max(1, round(size * self.scale))
        path = self.folder / f"{kind}-{size}"
        if not Path(f"{path}.expected").exists():
            run([sys.executable, Path(__file__).with_name("make-capture"), kind, path, "--size", str(size)])
        return path

    def tsdb(self, *words: str | Path, db: Path | None = None) -> Command:
        return [self.build / "tsdb", "--db", db or self.scratch, *words]

    def measure(self, *commands: Command, rounds: int | None = None) -> list[Cost]:
        """Each command finds no scratch file."""
        costs: list[list[Cost]] = [[] for _ in commands]
        for _ in range(rounds or self.rounds):
            for command, its_costs in zip(commands, costs, strict=True):
                self.scratch.unlink(missing_ok=True)
                its_costs.append(run(command))
        return [typical(its_costs) for its_costs in costs]

    def chrome(self) -> None:
        trace = self.capture("chrome", 500)
        packed, pair = gzipped(trace), self.folder / "pair.db"
        pair.unlink(missing_ok=True)
        run(self.tsdb("import", trace, "--name", "a", db=pair))
        share = pair.stat().st_size / trace.stat().st_size
        run(self.tsdb("import", trace, "--name", "b", db=pair))
        yajl, plain_import, packed_import, report, compare, page, export, whatif, summary = self.measure(
            [self.build / "yajl-floor", trace],
            self.tsdb("import", trace),
            self.tsdb("import", packed),
            self.tsdb("report", "a", db=pair),
            self.tsdb("compare", "a", "b", db=pair),
            self.tsdb("report", "a", "--format", "html", db=pair),
            self.tsdb("export", "a", "--format", "chrome", db=pair),
            self.tsdb("whatif", "a", "op:aten::mm=0.5", db=pair),
            self.tsdb("import", "--summary", trace),
        )
        summary_bytes = self.scratch.stat().st_size
        time_row("Chrome import / yajl", plain_import, yajl, 1.6)
        time_row("the same in CPU time", Cost(plain_import.cpu_seconds), Cost(yajl.cpu_seconds), 2.2)
        time_row("import --summary / yajl", summary, yajl, 1)
        row(
            "summary size, in % of the JSON",
            100 * summary_bytes / trace.stat().st_size,
            1,
            f"{summary_bytes / MB:.1f} MB",
        )
        time_row("gzipped import / plain import", packed_import, plain_import, 1.3)
        memory_row("Chrome", plain_import, trace)
        row("session size / JSON size", share, 0.35, f"{share * trace.stat().st_size / MB:.0f} MB")
        time_row("report / import", report, plain_import, 0.3)
        time_row("HTML report / import", page, plain_import, 1)
        time_row("Chrome export / import", export, plain_import, 1)
        time_row("compare / import", compare, plain_import, 1)
        time_row("whatif / import", whatif, plain_import, 1)
        for program in filter(shutil.which, ("trace_processor", "trace_processor_shell")):
            query = self.folder / "count.sql"
            query.write_text("SELECT count(*) FROM slice;\n")
            (perfetto,) = self.measure([program, "-q", query, trace], rounds=min(3, self.rounds))
            time_row(f"Perfetto's {program} loading it / import", perfetto, plain_import, None)
            row(f"{program} memory / import memory", perfetto.peak_bytes / plain_import.peak_bytes, None, "")
        if shutil.which("duckdb"):
            sql = (
                "CREATE TABLE events AS SELECT unnest(traceEvents, recursive := true)"
                f" FROM read_json('{trace}', maximum_object_size = 2000000000)"
            )
            (duckdb,) = self.measure(["duckdb", self.scratch, sql], rounds=1)
            time_row("DuckDB storing the events / import", duckdb, plain_import, None)
            row("DuckDB memory / import memory", duckdb.peak_bytes / plain_import.peak_bytes, None, "")

    def ranks(self) -> None:
        sizes = [max(4, round(ranks * self.scale)) for ranks in (100, 1000)]
        sessions = [self.folder / f"job-{ranks}.db" for ranks in sizes]
        for ranks, session in zip(sizes, sessions, strict=True):
            folder = self.folder / f"job-{ranks}"
            run([sys.executable, Path(__file__).with_name("make-job"), folder, "--ranks", str(ranks)])
            session.unlink(missing_ok=True)
            run(self.tsdb("import", "--summary", "--run", "job", folder, db=session))
        small, large = self.measure(*(self.tsdb("report", "job", db=session) for session in sessions))
        time_row(f"report RUN for {sizes[1]:,} ranks / for {sizes[0]:,}", large, small, 12)
        folder, session, steps = self.folder / "job-long", self.folder / "job-long.db", max(1, round(3000 * self.scale))
        run([sys.executable, Path(__file__).with_name("make-job"), folder, "--steps", str(steps)])
        session.unlink(missing_ok=True)
        importing = ("import", "--summary", "--run", "job", folder)
        run(self.tsdb(*importing, db=session))
        imported, report = self.measure(self.tsdb(*importing), self.tsdb("report", "job", db=session))
        time_row(f"report RUN, 8 ranks of {steps:,} collectives / import --summary", report, imported, 0.2)

    def small(self) -> None:
        """A history of tiny traces, in whose second half one op is slower."""
        chooser, folder, session = random.Random(1), self.folder / "history", self.folder / "history.db"
        count = max(8, round(1000 * self.scale))
        shutil.rmtree(folder, ignore_errors=True)
        traces = [folder / f"run{index:04}" / "trace.json" for index in range(count)]
        for index, trace in enumerate(traces):
            trace.parent.mkdir(parents=True)
            lengths = [chooser.randint(500, 520) + 300 * (op == 0 and 2 * index >= count) for op in range(10)]
            write_events(trace, (span(f"op{i % 10}", 1000 * i, lengths[i % 10]) for i in range(50)))
        session.unlink(missing_ok=True)
        run(self.tsdb("import", "--run-by-folder", folder, db=session))
        shell, one, imported, trend = self.measure(
            ["sqlite3", session, "SELECT count(*) FROM layers"],
            self.tsdb("import", traces[0]),
            self.tsdb("import", "--run-by-folder", folder),
            self.tsdb("trend", db=session),
        )
        time_row("a tiny import into a new session / sqlite3 opening a session", one, shell, None)
        time_row(f"trend on {count:,} tiny runs / importing them", trend, imported, 1)

    def other_formats(self) -> None:
        xml, lines = self.capture("xctrace", 300_000), self.capture("etw", 1_000_000)
        logs = {"Metal": self.capture("metal", 60_000), "stall": self.capture("stalls", 200_000)}
        trace = self.capture("chrome", 500)
        expat, xctrace, lines_yajl, etw, yajl, *log_costs = self.measure(
            [self.build / "expat-floor", xml],
            self.tsdb("import", xml),
            [self.build / "yajl-floor", lines],
            self.tsdb("import", lines),
            [self.build / "yajl-floor", trace],
            *(self.tsdb("import", log) for log in logs.values()),
        )
        time_row("xctrace import / expat", xctrace, expat, 2.5)
        memory_row("xctrace", xctrace, xml, 0.5)
        time_row("ETW import / yajl", etw, lines_yajl, 3)
        memory_row("ETW", etw, lines)
        for (name, log), cost in zip(logs.items(), log_costs, strict=True):
            speed, yajl_speed = log.stat().st_size / cost.seconds / MB, trace.stat().st_size / yajl.seconds / MB
            detail, target = f"{yajl_speed:.0f}, {speed:.0f} MB/s", 3 if name == "stall" else 4
            row(f"yajl's bytes a second / {name} log's", yajl_speed / speed, target, detail)
            memory_row(f"{name} log", cost, log)

    def perf(self) -> None:
        script, trace = self.capture("perf", 315_000), self.capture("chrome", 500)
        yajl, cost = self.measure([self.build / "yajl-floor", trace], self.tsdb("import", script))
        size = script.stat().st_size
        as_many_bytes = Cost(yajl.seconds * size / trace.stat().st_size)
        time_row(f"perf script ({size / MB:.0f} MB) import / yajl on as many bytes", cost, as_many_bytes, 1)
        row("perf script memory / its size", cost.peak_bytes / size, 0.25, f"{cost.peak_bytes / MB:.0f} MB")
        for collapser in ("stackcollapse-perf.pl", "inferno-collapse-perf"):
            if shutil.which(collapser):
                (collapse,) = self.measure([collapser, script], rounds=min(3, self.rounds))
                time_row(f"{collapser} / perf script import", collapse, cost, None)

    def stacks(self) -> None:
        """Random stacks share nothing, which is the worst for all that walks them."""
        chooser, pair = random.Random(1), self.folder / "stacks.db"
        for count, depth in ((20_000, 60), (300, 3000)):
            paths = [self.folder / name for name in ("a.folded", "b.folded")]
            for path in paths:
                with path.open("w") as out:
                    for _ in range(max(1, round(count * self.scale))):
                        names = (f"function_{chooser.randrange(2000)}" for _ in range(depth))
                        out.write(f"{';'.join(names)} {chooser.randrange(1, 100)}\n")
            pair.unlink(missing_ok=True)
            run(self.tsdb("import", *paths, db=pair))
            one, report, page, callers, compare = self.measure(
                self.tsdb("import", paths[0]),
                self.tsdb("report", "a", db=pair),
                self.tsdb("report", "a", "--format", "html", db=pair),
                self.tsdb("report", "a", "--callers", "function_1", db=pair),
                self.tsdb("compare", "a", "b", db=pair),
            )
            for what, cost in {"report": report, "page": page, "--callers": callers, "compare": compare}.items():
                time_row(f"{count:,} stacks of {depth:,} frames: {what} / import", cost, one, 5)

    def databases(self) -> None:
        for kind in ("nsys", "rocpd"):
            steps = max(1, round(10_000 * self.scale))
            path = self.folder / f"{kind}-{steps}"
            if not path.exists():
                run([sys.executable, Path(__file__).with_name("make-database"), kind, path, "--size", str(steps)])
            with closing(sqlite3.connect(path)) as db:
                selects = [f"SELECT * FROM {name}" for (name,) in db.execute("SELECT name FROM sqlite_master")]
            shell, cost = self.measure(["sqlite3", path, *selects], self.tsdb("import", path))
            time_row(f"{kind}, {100 * steps:,} launches: import / sqlite3 printing it", cost, shell, 3)
            row(f"{kind} memory / 300 MB", cost.peak_bytes / (300 * MB), 1, f"{cost.peak_bytes / MB:.0f} MB")

    def shapes(self) -> None:
        for name, events, full_size in SHAPES:
            sizes = [max(1, round(full_size * self.scale / tenths)) for tenths in (10, 1)]
            paths = [write_events(self.folder / f"shape-{size}", events(size)) for size in sizes]
            small, large = self.measure(*(self.tsdb("import", path) for path in paths), rounds=1)
            time_row(f"{sizes[1]:,} {name} / a tenth as many", large, small, None)
            for path in paths:
                path.unlink(missing_ok=True)
        profiles = {count: self.folder / f"types-{count}.pb" for count in (100, 1000)}
        for count, path in profiles.items():
            path.write_bytes(sample_types(max(1, round(count * self.scale))))
        small, large = self.measure(*(self.tsdb("import", path) for path in profiles.values()))
        time_row("1,000 pprof sample types / a tenth as many", large, small, 12)

    def tenfold(self) -> None:
        traces = [self.capture("chrome", size) for size in (500, 5000)]
        small, large = self.measure(*(self.tsdb("import", trace) for trace in traces), rounds=min(3, self.rounds))
        time_row("ten times the input / the import", large, small, 12)
        memory_row("ten times the input:", large, traces[1])

    def real(self, trace: Path) -> None:
        plain = self.folder / "real.json"
        with (gzip.open if trace.suffix == ".gz" else open)(trace, "rb") as source, plain.open("wb") as out:
            shutil.copyfileobj(source, out)
        packed = gzipped(plain)
        os.sync()
        yajl, cost, packed_cost, summary = self.measure(
            [self.build / "yajl-floor", plain],
            self.tsdb("import", plain),
            self.tsdb("import", packed),
            self.tsdb("import", "--summary", plain),
            rounds=3 * self.rounds,
        )
        name = trace.name.split(".")[0]
        time_row(f"{name} ({plain.stat().st_size / MB:.0f} MB): import / yajl", cost, yajl, 2.2)
        time_row(f"{name}: gzipped import / yajl on the plain file", packed_cost, yajl, 2.2)
        time_row(f"{name}: import --summary / import", summary, cost, 1)


def main() -> None:
    parts = ["chrome", "ranks", "small", "other_formats", "perf", "stacks", "databases", "shapes", "tenfold"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="the folder with tsdb and the floor programs")
    parser.add_argument("--only", nargs="*", choices=parts, default=parts, help="tenfold needs 4 GB of disk")
    parser.add_argument("--real", nargs="*", type=Path, default=[], help="Chrome traces of your own to time as well")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--scale", type=float, default=1, help="of every input's size")
    args = parser.parse_args()
    bench = Bench(args.build.resolve(), args.rounds, args.scale)
    print("| ratio | measured | at most | from |\n|---|---:|---:|---|")
    for part in args.only:
        getattr(bench, part)()
    for trace in args.real:
        bench.real(trace)
    bench.scratch.unlink(missing_ok=True)


if __name__ == "__main__":
    main()
