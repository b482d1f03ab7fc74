"""Times PyTorch on the workloads in a log of BenchmarkOps, and prints the two side by side."""

import argparse
import re
import statistics
import sys
import time

import torch

RESULT = re.compile(r"BenchmarkOps/sequences=(\d+),longest=(\d+),width=(\d+)/([a-z-]+?)(?:-\d+)?\s+\d+\s+([\d.]+) ns/op(?:\s+([\d.]+) MB/s)?")


def methods(sequences, longest, width):
    """Yields each way that PyTorch has to do each op. What depends only on the sizes is made beforehand."""
    lengths = torch.randint(1, longest + 1, (sequences,))
    offsets = torch.cat([torch.zeros(1, dtype=torch.int64), lengths.cumsum(0)])
    rows = int(offsets[-1])
    values, table, every_row = torch.rand(rows, width), torch.rand(sequences, width), torch.arange(rows)
    order, mask, targets = torch.randperm(sequences), torch.rand(sequences) < 0.5, torch.randint(sequences, (rows,))
    nested = torch.nested.nested_tensor_from_jagged(values, offsets, max_seqlen=longest)

    def gather(order):
        taken = offsets.diff().index_select(0, order)
        ends = taken.cumsum(0)
        shifts = offsets.index_select(0, order) - ends + taken
        return values.index_select(0, shifts.repeat_interleave(taken, output_size=rows) + every_row), ends

    def cond():
        flags = mask.repeat_interleave(offsets.diff(), output_size=rows)
        yes, no, out = flags.nonzero()[:, 0], (~flags).nonzero()[:, 0], torch.empty_like(values)
        return out.index_copy_(0, yes, values.index_select(0, yes) * 2).index_copy_(0, no, values.index_select(0, no) + 100)

    yield "copy", "clone", values.clone
    yield "gather", "index_select", lambda: gather(order)
    yield "reorder", "argsort, index_select", lambda: gather(offsets.diff().argsort(descending=True, stable=True))
    yield "last", "index_select", lambda: values.index_select(0, offsets[1:] - 1)
    yield "sum", "segment_reduce", lambda: torch.segment_reduce(values, "sum", offsets=offsets, unsafe=True)
    yield "sum", "embedding_bag", lambda: torch.nn.functional.embedding_bag(every_row, values, offsets, mode="sum", include_last_offset=True)
    yield "sum", "nested sum", lambda: nested.sum(1)
    yield "cond", "index_select, index_copy_", cond
    yield "pad", "nested to_padded_tensor", lambda: nested.to_padded_tensor(0.0)
    yield "pad", "jagged_to_padded_dense", lambda: torch.ops.aten._jagged_to_padded_dense_forward(values, [offsets], [longest], 0)
    yield "scatter-add", "index_add", lambda: table.index_add(0, targets, values)


def seconds(method, wait):
    """Returns the mean time until the result is complete, as BenchmarkOps does. The first round warms up."""
    for length in (0.05, 0.2):
        calls, start = 0, time.perf_counter()
        while (took := time.perf_counter() - start) < length:
            method()
            wait()
            calls += 1
    return took / calls


def timings(size, wait):
    """A method that PyTorch refuses at this size must not waste the rest of the run."""
    for op, label, method in methods(*size):
        try:
            yield op, seconds(method, wait), label
        except RuntimeError as error:
            print(f"{size} {label}: {error}", file=sys.stderr)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=argparse.FileType())
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    options = parser.parse_args()
    torch.set_default_device(options.device)
    wait = getattr(torch, options.device).synchronize

    ours = {}
    for *size, op, nanoseconds, megabytes in RESULT.findall(options.log.read()):
        ours.setdefault(tuple(map(int, size)), {})[op] = float(nanoseconds) / 1e9, f"{float(megabytes) / 1e6:.2f}" if megabytes else ""

    print(f"PyTorch {torch.__version__} on {options.device}\n")
    print("| sequences, longest, width | op | µs | TB/s | PyTorch µs | its fastest method | ratio |\n|---|---|--:|--:|--:|---|--:|")
    ratios = []
    for size, results in ours.items():
        theirs = list(timings(size, wait))
        for op, (took, bandwidth) in results.items():
            best, label = min(timing[1:] for timing in theirs if timing[0] == op)
            if op != "copy":
                ratios.append(best / took)
            print(f"| {size} | {op} | {took * 1e6:.1f} | {bandwidth} | {best * 1e6:.1f} | {label} | {best / took:.2f} |", flush=True)
    print(f"\nGeometric mean, without the copies: {statistics.geometric_mean(ratios):.2f}× PyTorch.")
    print("Targets on an H100: a mean of 2×, large gathers and reorders at 2.4 TB/s, a small op in under 30 µs.")


main()
