"""Check `tsdb compare` on real recordings: that it blames each planted regression, and seldom cries wolf.

CORPUS has regressions/base/base-1 to base-20, and five recordings of each regression, made in turn with base-1 to
base-5. Each program in its folder changes has five recordings of a base build.
"""

import argparse
import itertools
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
REPEATS, SPLITS, MOST_ALARMS_PERCENT = 5, 200, 3
GATE = ("--fail-above", "5", "--format", "json")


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
        result = run(tsdb, session, "compare", "base", name, "--per", "step", *GATE)
        blamed = next((row["name"] for row in json.loads(result.stdout) if row["blame"] == 1), "nothing")
        print(f"{name}: blamed {blamed}, and exited with {result.returncode}")
        right += blamed.startswith(culprits) and result.returncode == 3
    return right


def splits_of(ids: list[int]) -> list[tuple[list[int], list[int]]]:
    """Five against five at random, or with too few for that, every way to set two or more against the rest."""
    if len(ids) >= 2 * REPEATS:
        chooser = random.Random(1)
        draws = (chooser.sample(ids, 2 * REPEATS) for _ in range(SPLITS))
        return [(draw[:REPEATS], draw[REPEATS:]) for draw in draws]
    firsts = (first for size in range(2, len(ids) - 1) for first in itertools.combinations(ids, size))
    return [(list(first), [id_ for id_ in ids if id_ not in first]) for first in firsts]


def count_alarms(tsdb: Path, folder: Path, session: Path) -> tuple[int, int]:
    """In how many splits of one build anything fails or is blamed, and of how many."""
    session.unlink(missing_ok=True)
    run(tsdb, session, "import", folder)
    with closing(sqlite3.connect(session)) as db:
        splits = splits_of([id_ for (id_,) in db.execute("SELECT id FROM layers ORDER BY id")])
        per = ("--per", "step") if db.execute("SELECT min(steps) FROM layer_contents").fetchone()[0] else ()
    alarms, copy = 0, session.with_name("split.db")
    for sides in splits:
        shutil.copy(session, copy)
        with closing(sqlite3.connect(copy)) as db, db:
            places = [(name, n + 1, id_) for name, ids in zip("ab", sides, strict=True) for n, id_ in enumerate(ids)]
            db.executemany("UPDATE layers SET run = ?, repeat = ? WHERE id = ?", places)
        rows = json.loads(run(tsdb, copy, "compare", "a", "b", *GATE, *per).stdout)
        accused = [f"{row['kind']} {row['name']}" for row in rows if row["fails"] or row["blame"]]
        if accused:
            print(f"  {sides}: {', '.join(accused)[:200]}")
        alarms += bool(accused)
    return alarms, len(splits)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tsdb", type=Path)
    parser.add_argument("corpus", type=Path)
    args = parser.parse_args()
    bases = [
        args.corpus / "regressions/base",
        *sorted(args.corpus.glob("changes/*/base")),
        *args.corpus.glob("changes/*/eager"),
    ]
    with tempfile.TemporaryDirectory() as scratch:
        blamed = count_blamed(args.tsdb.resolve(), args.corpus / "regressions", Path(scratch, "planted.db"))
        is_right = blamed == len(CULPRITS)
        for base in bases:
            alarms, splits = count_alarms(args.tsdb.resolve(), base, Path(scratch, "base.db"))
            print(f"{base.parent.name}: of {splits} splits of one build, {alarms} failed or blamed anything")
            is_right &= 100 * alarms < MOST_ALARMS_PERCENT * splits
    sys.exit(not is_right)


if __name__ == "__main__":
    main()
