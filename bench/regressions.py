"""Check `tsdb compare` on real recordings: that it blames each planted regression, and seldom cries wolf.

FOLDER has base/base-1 to base-20, and five recordings of each regression, made in turn with base-1 to base-5.
"""

import argparse
import json
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

CULPRITS = {
    "shape": ("aten::mm", "aten::addmm"),
    "copy": ("aten::copy_",),
    "loader": ("enumerate(DataLoader)",),
    "dtype": ("aten::mm", "aten::addmm"),
}
REPEATS, SPLITS, MOST_ALARMS = 5, 200, 6


def run(tsdb: Path, session: Path, *words: str | Path) -> subprocess.CompletedProcess[str]:
    result = subprocess.run([tsdb, *words, "--db", session], capture_output=True, text=True, check=False)
    if result.returncode not in (0, 3, 4):
        sys.exit(result.stderr)
    return result


def count_blamed(tsdb: Path, folder: Path, session: Path) -> int:
    run(tsdb, session, "import", "--run", "base", *(folder / f"base/base-{n + 1}.json.zst" for n in range(REPEATS)))
    right = 0
    for name, culprits in CULPRITS.items():
        run(tsdb, session, "import", "--run", name, folder / name)
        result = run(tsdb, session, "compare", "base", name, "--per", "step", "--fail-above", "5", "--format", "json")
        blamed = next((row["name"] for row in json.loads(result.stdout) if row["blame"] == 1), "nothing")
        print(f"{name}: blamed {blamed}, and exited with {result.returncode}")
        right += blamed.startswith(culprits) and result.returncode == 3
    return right


def split_outcomes(tsdb: Path, folder: Path, session: Path) -> list[int]:
    run(tsdb, session, "import", folder / "base")
    chooser, statuses, split = random.Random(1), [], session.with_name("split.db")
    for _ in range(SPLITS):
        shutil.copy(session, split)
        with closing(sqlite3.connect(split)) as db, db:
            ids = chooser.sample([id_ for (id_,) in db.execute("SELECT id FROM layers ORDER BY id")], 2 * REPEATS)
            places = [("ab"[n // REPEATS], n % REPEATS + 1, id_) for n, id_ in enumerate(ids)]
            db.executemany("UPDATE layers SET run = ?, repeat = ? WHERE id = ?", places)
        gate = ("--per", "step", "--fail-above", "5", "--fail-inconclusive")
        statuses.append(run(tsdb, split, "compare", "a", "b", *gate).returncode)
    return statuses


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tsdb", type=Path)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        right = count_blamed(args.tsdb.resolve(), args.folder, Path(scratch, "planted.db"))
        statuses = split_outcomes(args.tsdb.resolve(), args.folder, Path(scratch, "base.db"))
    failed, inconclusive, passed = (statuses.count(status) for status in (3, 4, 0))
    print(f"of {SPLITS} splits of one build, {failed} failed, {inconclusive} were inconclusive and {passed} passed")
    sys.exit(right < len(CULPRITS) or failed > MOST_ALARMS)


if __name__ == "__main__":
    main()
