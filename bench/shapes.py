"""Chrome traces in the shapes that make importers quadratic. Each yields the events of a trace of size n."""

from collections.abc import Callable, Iterator


def span(name: str, start: int, length: int, category: str = "cpu_op", tid: int = 1, args: str = "") -> str:
    return (
        f'{{"ph":"X","cat":"{category}","name":"{name}","pid":1,"tid":{tid},'
        f'"ts":{start},"dur":{length},"args":{{{args}}}}}'
    )


def distinct_names(n: int) -> Iterator[str]:
    return (span(f"op{i}", 10 * i, 5) for i in range(n))


def threads(n: int) -> Iterator[str]:
    return (span("op", 10 * i, 5, tid=i) for i in range(n))


def nested_spans(n: int) -> Iterator[str]:
    """Each level is another op that launches a kernel."""
    for i in range(n):
        yield span(f"op{i}", 10 * i, 20 * (n - i))
        yield span("launch", 10 * i + 1, 1, "cuda_runtime", args=f'"correlation":{i}')
        yield span("k", 10 * i + 2, 1, "kernel", 7, f'"correlation":{i}')


def kernels_with_no_ids(n: int) -> Iterator[str]:
    for i in range(n):
        yield span("op", 10 * i, 5 + 1000 * (i % 7))
        yield span("k", 10 * i + 2, 1, "kernel", 7)


def one_correlation(n: int) -> Iterator[str]:
    for i in range(n):
        yield span("op", 10 * i, 5)
        yield span("launch", 10 * i + 1, 1, "cuda_runtime", args='"correlation":1')
        yield span("k", 10 * i + 2, 1, "kernel", 7, '"correlation":1')


SHAPES: list[tuple[str, Callable[[int], Iterator[str]], int]] = [
    ("distinct names", distinct_names, 1_000_000),
    ("threads", threads, 1_000_000),
    ("nested spans", nested_spans, 100_000),
    ("kernels with no ids", kernels_with_no_ids, 1_000_000),
    ("kernels of one correlation", one_correlation, 1_000_000),
]
