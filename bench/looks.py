"""Measure how often `tsdb record --fail-above 5`, which looks at its gate again and again, fails identical builds.

The captures are simulated: twenty functions under one main, sampled about 2,000 times. Each execution is slower or
faster as a whole by the noise given, and each function by half that again. A burst makes an execution 50% longer.
"""

import argparse
import json
import random
import subprocess
import tempfile
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

MOST_REPEATS = 30
CASES = [(0.02, 0.0, 1.0), (0.08, 0.0, 1.0), (0.04, 0.1, 1.0), (0.02, 0.0, 1.1), (0.08, 0.0, 1.1)]
SAMPLES = [560 / rank for rank in range(1, 21)]
# The command is a folder, and each execution takes its next capture.
PROFILER = 'set -- "$TSDB_COMMAND"/*; mv "$1" {capture}'


def write_captures(folder: Path, rng: random.Random, noise: float, bursts: float, slowdown: float) -> None:
    folder.mkdir()
    for repeat in range(MOST_REPEATS):
        mood = slowdown * rng.lognormvariate(0, noise) * (1.5 if rng.random() < bursts else 1)
        means = [samples * mood * rng.lognormvariate(0, noise / 2) for samples in SAMPLES]
        lines = [f"main;work{i} {max(1, round(rng.gauss(mean, mean**0.5)))}\n" for i, mean in enumerate(means)]
        Path(folder, f"{repeat:02}").write_text("".join(lines))


def trial(tsdb: Path, noise: float, bursts: float, slowdown: float, number: int) -> tuple[str, int]:
    """The gate's outcome, and the repeats that it took."""
    rng = random.Random(f"{noise} {bursts} {slowdown} {number}")
    with tempfile.TemporaryDirectory() as folder:
        write_captures(Path(folder, "base"), rng, noise, bursts, 1)
        write_captures(Path(folder, "new"), rng, noise, bursts, slowdown)
        flags = ["--db", "s.db", "--profiler", PROFILER, "--warmup", "0", "--fail-above", "5", "--format", "json"]
        result = subprocess.run(
            [str(tsdb), "record", "base", "new", *flags, "--summary"], cwd=folder, capture_output=True, check=False
        )
        if result.returncode not in (0, 3):
            raise RuntimeError(result.stderr.decode())
        return json.loads(result.stdout)["gate"], MOST_REPEATS - len(list(Path(folder, "base").iterdir()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tsdb", type=Path)
    parser.add_argument("--trials", type=int, default=100)
    args = parser.parse_args()
    with ProcessPoolExecutor() as pool:
        for noise, bursts, slowdown in CASES:
            results = pool.map(partial(trial, args.tsdb.resolve(), noise, bursts, slowdown), range(args.trials))
            outcomes, repeats = zip(*results, strict=True)
            print(f"{slowdown - 1:+.0%}, noise {noise:.0%}, bursts {bursts:.0%}:", end=" ")
            print(f"{dict(sorted(Counter(outcomes).items()))}, after {sum(repeats) / args.trials:.1f} repeats")


if __name__ == "__main__":
    main()
