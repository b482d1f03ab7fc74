"""Prints a table of each op's time from a cell beside the fastest peer's, having checked that their results agree."""

import argparse
import statistics
import tempfile
import time

import numpy as np

import methods
import prompt
import workloads


def python_seconds(method, calls):
    start = time.perf_counter()
    for _ in range(calls):
        method()
    return time.perf_counter() - start


def per_call(seconds, batch, rival=float("inf")):
    """Returns the median over five batches of the mean time of a call, so that memory management counts."""
    calls = 1
    while (took := seconds(calls)) < batch / 4:
        calls *= 4
    took = min(took, seconds(calls))
    if took / calls > 3 * rival:
        return took / calls
    calls = max(round(calls * batch / took), 1)
    return statistics.median(seconds(calls) / calls for _ in range(5))


def duration(seconds):
    return f"{seconds * 1e6:.3g} µs" if seconds < 1e-3 else f"{seconds * 1e3:.3g} ms"


def compare(cells, op, candidates, batch):
    """Returns our time, the fastest peer's, and that peer's method."""
    expression = methods.CELLS[op]
    expected, best, fastest = cells.values(expression), float("inf"), None
    for label, method in candidates:
        if not np.allclose(methods.flat(method()), expected, rtol=1e-4):
            raise AssertionError(f"{op}: {label} gives other values")
        took = per_call(lambda calls: python_seconds(method, calls), batch, best)
        if took < best:
            best, fastest = took, label
    time.sleep(0.25)  # the peers' thread pools spin for a while after their last job
    return per_call(lambda calls: cells.seconds(expression, calls), batch), best, fastest


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--seed", type=int, default=int(time.time()), help="for the sizes and the values (default: the clock)")
    parser.add_argument("--ops", nargs="+", choices=methods.CELLS, default=list(methods.CELLS))
    parser.add_argument("--inputs", nargs="+", choices=workloads.SIZES, default=list(workloads.SIZES))
    parser.add_argument("--batch", type=float, default=0.15, help="seconds in each timed batch")
    options = parser.parse_args()

    versions = ", ".join(f"{name} {module.__version__}" for name, (module, _) in methods.PEERS.items())
    print(f"Seed {options.seed}; {versions}.\n")
    print("| input | op | tensorrepl | fastest peer | its method | ratio |\n|---|---|--:|--:|---|--:|")
    rng, ratios = np.random.default_rng(options.seed), []
    with tempfile.TemporaryDirectory() as folder:
        cells = prompt.Prompt(options.binary, folder)
        for name in options.inputs:
            workload = workloads.generate(name, rng)
            cells.load(workload)
            known = [(op, f"{peer} {label}", method) for peer, (_, each) in methods.PEERS.items() for op, label, method in each(workload)]
            for op in options.ops:
                ours, theirs, label = compare(cells, op, [(label, method) for of, label, method in known if of == op], options.batch)
                ratios.append(theirs / ours)
                print(f"| {name} | {op} | {duration(ours)} | {duration(theirs)} | {label} | {ratios[-1]:.1f}× |", flush=True)
        cells.close()
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.2f}×, lowest {min(ratios):.2f}×.")


if __name__ == "__main__":
    main()
