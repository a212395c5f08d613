"""What `perf script -F +pid` prints of `perf record -g`: deep stacks, with offsets that vary. Size: samples."""

from collections import Counter
from typing import TextIO

from . import Plan, check

PERIOD_NS = 250_000
FUNCTIONS, PATHS, THREADS = 2000, 5000, 8
MODULES = ["/usr/local/bin/server", "/usr/lib/x86_64-linux-gnu/libstdc++.so.6.0.30", "[kernel.kallsyms]"]


def write(out: TextIO, plan: Plan) -> list[dict[str, object]]:
    rng = plan.random
    names = [f"store::Table<Row{n % 40}>::step_{n}" if n % 3 < 2 else f"vfs_step_{n}" for n in range(FUNCTIONS)]

    def frame(function: int, offset: int) -> str:
        address = 0x1000 + 0x400 * function + offset
        return f"\t{address:16x} {names[function]}+0x{offset:x} ({MODULES[function % 3]})\n"

    # Each path grows out of an earlier one, as in a call tree.
    paths: list[list[int]] = [[0]]
    while len(paths) < PATHS:
        paths.append(rng.choice(paths)[:30] + rng.sample(range(FUNCTIONS), rng.randint(1, 3)))
    callers = ["".join(frame(f, 8 * rng.randrange(4)) for f in reversed(path[:-1])) for path in paths]
    weights = [plan.cost(names[path[-1]], 1e6 / (place + 10)) for place, path in enumerate(paths)]
    leaves: Counter[str] = Counter()
    for index, path in enumerate(rng.choices(range(PATHS), weights, k=plan.size)):
        thread, leaf = rng.randrange(THREADS), paths[path][-1]
        seconds = 5000 + index * PERIOD_NS / THREADS / 1e9
        out.write(f"worker-{thread}  4100/{4100 + thread} [{thread:03}] {seconds:12.6f}: {PERIOD_NS:10} cpu-clock: \n")
        out.write(f"{frame(leaf, 4 * rng.randrange(32))}{callers[path]}\n")
        leaves[names[leaf]] += PERIOD_NS
    return [
        check("SELECT metric, unit, total FROM metrics", [("cpu-clock", "ns", plan.size * PERIOD_NS)]),
        check("SELECT symbol, self FROM symbol_summary WHERE self > 0", leaves.items()),
    ]
