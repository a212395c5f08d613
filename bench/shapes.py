"""Captures in the shapes that make importers quadratic. Each but the last yields the events of a trace of size n."""

from collections.abc import Callable, Iterable, Iterator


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


def varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + varint(number >> 7)


def message(fields: Iterable[tuple[int, int | bytes]]) -> bytes:
    return b"".join(
        varint(key << 3) + varint(value)
        if isinstance(value, int)
        else varint(key << 3 | 2) + varint(len(value)) + value
        for key, value in fields
    )


def sample_types(n: int, functions: int = 500) -> bytes:
    """A pprof profile, in which each stack has a value of each of n types."""
    strings = ["", "count", *(f"f{i}" for i in range(functions)), *(f"type{i}" for i in range(n))]
    fields = [(6, string.encode()) for string in strings]
    fields += [(1, message([(1, 2 + functions + i), (2, 1)])) for i in range(n)]
    for i in range(1, functions + 1):
        stack = b"".join(varint(i >> level) for level in range(i.bit_length()))
        fields.append((5, message([(1, i), (2, 1 + i)])))
        fields.append((4, message([(1, i), (4, message([(1, i)]))])))
        fields.append((2, message([(1, stack), (2, b"".join(varint(1 + i * kind % 997) for kind in range(n)))])))
    return message(fields)


SHAPES: list[tuple[str, Callable[[int], Iterator[str]], int]] = [
    ("distinct names", distinct_names, 1_000_000),
    ("threads", threads, 1_000_000),
    ("nested spans", nested_spans, 100_000),
    ("kernels with no ids", kernels_with_no_ids, 1_000_000),
    ("kernels of one correlation", one_correlation, 1_000_000),
]
