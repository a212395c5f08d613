"""Measure how often `tsdb compare` finds a planted slowdown, and how often it cries wolf, on simulated traces.

A trial makes three runs of fresh captures: two of one build, and one whose softmax kernel is 10% slower.
It is made with even noise, and again with bursts. A history is 30 bursty runs of one capture each: one run is
twice as slow throughout, and from a later one on the kernel is 30% slower.
With SciPy installed, every p-value and interval of the kernels' totals is also checked against it.

"""

import argparse
import importlib.util
import json
import math
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

SLOWED = "softmax_warp"

BURSTY = ["--bursts", "0.02"]
HISTORY_RUNS, NOISY_RUN, CHANGED_RUN = 30, 9, 18


def make_run(tsdb: Path, session: Path, name: str, seeds: range, flags: list[str]) -> None:
    paths = [session.with_name(f"{name}{seed}.json") for seed in seeds]
    for path, seed in zip(paths, seeds, strict=True):
        maker = [sys.executable, str(Path(__file__).with_name("make-capture")), "chrome", str(path)]
        subprocess.run([*maker, "--size", "2", "--noise", "0.02", "--seed", str(seed), *flags], check=True)
    subprocess.run([tsdb, "import", "--db", session, "--run", name, *paths], check=True, capture_output=True)


def compare(tsdb: Path, session: Path, other: str) -> tuple[bool, list[dict[str, Any]]]:
    flags = ["--db", str(session), "--fail-above", "5", "--format", "json"]
    result = subprocess.run([str(tsdb), "compare", "base", other, *flags], capture_output=True, check=False)
    if result.returncode not in (0, 3):
        sys.exit(result.stderr.decode())
    return result.returncode == 3, json.loads(result.stdout)


def difference_from_scipy(session: Path, rows: list[dict[str, Any]]) -> float:
    """The largest relative difference in a p-value or in the end of an interval."""
    stats = importlib.import_module("scipy.stats")
    sql = "SELECT total FROM costs c JOIN layers l ON id = layer_id WHERE run = ? AND kind = 'kernel' AND c.name = ?"
    worst = 0.0
    with closing(sqlite3.connect(session)) as db:
        for row in (row for row in rows if row["kind"] == "kernel" and row["basis"] == "total"):
            base, new = ([math.log(total) for (total,) in db.execute(sql, (r, row["name"]))] for r in ("base", "slow"))
            a, b = (stats.sem(side) ** 2 for side in (base, new))
            freedom = (a + b) ** 2 / (a * a / (len(base) - 1) + b * b / (len(new) - 1))
            high = sum(new) / len(new) - sum(base) / len(base) + stats.t.ppf(0.975, freedom) * math.sqrt(a + b)
            p = stats.ttest_ind(base, new, equal_var=False).pvalue
            worst = max(worst, abs(row["p"] / p - 1), abs((1 + row["ci_high"] / 100) / math.exp(high) - 1))
    return worst


def trial(tsdb: Path, repeats: int, noise: list[str], number: int) -> tuple[bool, bool, bool, float]:
    with tempfile.TemporaryDirectory() as folder:
        session = Path(folder, "session.db")
        for i, (name, flags) in enumerate([("base", []), ("same", []), ("slow", ["--slow", f"{SLOWED}=1.10"])]):
            first = (3 * number + i) * repeats
            make_run(tsdb, session, name, range(first, first + repeats), flags + noise)
        tripped, _ = compare(tsdb, session, "same")
        _, rows = compare(tsdb, session, "slow")
        found = any(row["kind"] == "kernel" and SLOWED in row["name"] and row["verdict"] == "slower" for row in rows)
        difference = difference_from_scipy(session, rows) if importlib.util.find_spec("scipy") else math.nan
        return found, is_rightly_blamed(rows), tripped, difference


def is_rightly_blamed(rows: list[dict[str, Any]]) -> bool:
    return any(row["blame"] == 1 and "softmax" in row["name"] for row in rows)


def history(tsdb: Path, number: int) -> tuple[bool, bool]:
    """Whether the change was blamed at its own run, and whether any other run was called a change."""
    with tempfile.TemporaryDirectory() as folder:
        session = Path(folder, "session.db")
        for run in range(HISTORY_RUNS):
            slow = ["--slow", "=2"] if run == NOISY_RUN else ["--slow", f"{SLOWED}=1.3"] if run >= CHANGED_RUN else []
            seed = HISTORY_RUNS * number + run
            make_run(tsdb, session, f"r{run}", range(seed, seed + 1), slow + BURSTY)
        command = [str(tsdb), "trend", "--db", str(session), "--format", "json"]
        rows = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        at_change = [row for row in rows if row["run"] == f"r{CHANGED_RUN}"]
        return is_rightly_blamed(at_change), len(at_change) < len(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tsdb", type=Path)
    parser.add_argument("--trials", type=int, default=100)
    parser.add_argument("--repeats", type=int, default=5)
    args = parser.parse_args()
    tsdb, trials = args.tsdb.resolve(), range(args.trials)
    with ProcessPoolExecutor() as pool:
        for title, noise in [("even", []), ("bursty", BURSTY)]:
            results = pool.map(partial(trial, tsdb, args.repeats, noise), trials)
            found, blamed, tripped, differences = zip(*results, strict=True)
            print(f"{args.trials} trials with {title} noise:")
            print(f"  the slowed kernel was found in {sum(found)}, and its op blamed first in {sum(blamed)}")
            print(f"  identical builds tripped --fail-above 5 in {sum(tripped)}")
            if not math.isnan(differences[0]):
                print(f"  largest relative difference from SciPy: {max(differences):.1e}")
        found, false = zip(*pool.map(partial(history, tsdb), trials[: (args.trials + 1) // 2]), strict=True)
    print(f"{len(found)} histories: the change was placed and blamed in {sum(found)}; {sum(false)} had a false one")


if __name__ == "__main__":
    main()
