"""Record one profiled run of a small network on the CPU: train.py fused|by-hand OUT.json.gz

The by-hand variant spells GELU out as separate ops, which is the slowdown that `make demo` finds.
"""

import gzip
import json
import math
import sys
import tempfile

import torch


def gelu_by_hand(x: torch.Tensor) -> torch.Tensor:
    return 0.5 * x * (1 + torch.erf(x / math.sqrt(2)))


def main(variant: str, out: str) -> None:
    torch.set_num_threads(1)
    activation = torch.nn.functional.gelu if variant == "fused" else gelu_by_hand
    up, down = torch.nn.Linear(16, 192), torch.nn.Linear(192, 16)
    optimizer = torch.optim.SGD([*up.parameters(), *down.parameters()], lr=0.01)
    batch = torch.randn(128, 16)
    schedule = torch.profiler.schedule(wait=200, warmup=2, active=5)
    with torch.profiler.profile(schedule=schedule, record_shapes=True) as profiler:
        for _ in range(207):
            with torch.profiler.record_function("forward"):
                loss = down(activation(up(batch))).square().mean()
            loss.backward()
            optimizer.step()
            optimizer.zero_grad()
            profiler.step()
    with tempfile.NamedTemporaryFile(suffix=".json") as raw:
        profiler.export_chrome_trace(raw.name)
        with open(raw.name, encoding="utf-8") as written:
            trace = json.load(written)
    for private in ("traceName", "host_name"):
        trace.pop(private, None)
    with gzip.open(out, "wt", encoding="utf-8") as packed:
        json.dump(trace, packed)


main(*sys.argv[1:])
