"""Times loads beside PyArrow and NumPy, each in a fresh process, and measures their peak memory.

Usage: benchmark.py FOLDER TEST_BINARY [NAME...], where the binary comes from go test -c ./tests/files.
The files, of 100 MB or more, are made in the folder unless they are there.
"""

import json
import os
import subprocess
import sys

import numpy as np
import pyarrow as pa
import pyarrow.csv
import pyarrow.feather
import pyarrow.parquet as pq

ROUNDS = 5
random = np.random.default_rng(8)


def lists(values, mean):
    offsets = np.cumsum(np.append(0, random.poisson(mean, len(values) // mean)))
    return pa.ListArray.from_arrays(offsets[offsets <= len(values)].astype("int32"), values)


def words(n):
    return pa.array([f"w{i:x}" for i in range(30_000)]).take(random.zipf(1.2, n) % 30_000)


def flat(n):
    return pa.table({"id": np.arange(n), "word": words(n), "x": random.normal(size=n), "price": random.integers(0, 99_999, n) / 100,
                     "count": pa.array(random.integers(0, 500, n), mask=random.random(n) < 0.1)})


def short(n):
    return pa.table({"word": words(n), "lat": random.integers(-900, 900, n) / 10} | {f"n{k}": random.integers(0, 10**k, n) for k in range(1, 6)})


def events(n):
    muons = pa.StructArray.from_arrays([random.normal(size=n).round(5), random.normal(size=n), random.integers(-1, 2, n)], ["pt", "eta", "charge"])
    return pa.table({"muons": lists(muons, 3)})


def tokens(n):
    return pa.table({"tokens": lists(words(n), 20)})


def write_lines(table, path):
    with open(path, "w") as file:
        file.writelines(json.dumps(row) + "\n" for row in table.to_pylist())


makers = {
    "events.jsonl": lambda path: write_lines(events(1_800_000), path),
    "tokens.jsonl": lambda path: write_lines(tokens(14_000_000), path),
    "flat.csv": lambda path: pa.csv.write_csv(flat(2_400_000), path),
    "short.csv": lambda path: pa.csv.write_csv(short(4_000_000), path, pa.csv.WriteOptions(quoting_style="none")),
    "dense.npy": lambda path: np.save(path, random.random((400_000, 128), "float32")),
    "events.arrow": lambda path: pa.feather.write_feather(events(8_000_000), path, compression="uncompressed", chunksize=1 << 30),
    "batches.arrow": lambda path: pa.feather.write_feather(flat(5_000_000), path, compression="uncompressed"),
    "lz4.arrow": lambda path: pa.feather.write_feather(flat(5_000_000), path),
    "flat.parquet": lambda path: pq.write_table(flat(6_000_000), path),
    "events.parquet": lambda path: pq.write_table(events(8_000_000), path),
    "tokens.parquet": lambda path: pq.write_table(tokens(60_000_000), path),
}
peers = {".jsonl": "pyarrow.json.read_json(path)", ".csv": "pyarrow.csv.read_csv(path)", ".npy": "numpy.load(path)",
         ".arrow": "pyarrow.ipc.open_file(pyarrow.OSFile(path)).read_all()", ".parquet": "pyarrow.parquet.ParquetFile(path).read()"}
PEER = """import numpy, pyarrow.csv, pyarrow.json, pyarrow.parquet, sys, time
path, start = sys.argv[1], time.perf_counter()
x = %s
print(time.perf_counter() - start)"""


def run(*command, **environment):
    return [float(word) for word in subprocess.check_output(command, env=os.environ | environment).split()]


folder, binary, *names = sys.argv[1:]
os.makedirs(folder, exist_ok=True)
print("| File | MB | tensorio, ms | Peer, ms | Ratio | Peak memory / result |\n|---|---|---|---|---|---|")
for name in names or makers:
    path = os.path.join(folder, name)
    if not os.path.exists(path):
        makers[name](path)
    peer = sys.executable, "-c", PEER % peers[os.path.splitext(name)[1]], path
    rounds = [(run(binary, MEASURE_LOAD=path), run(*peer)) for _ in range(ROUNDS)]
    (ours, result, peak), (theirs,) = map(min, zip(*rounds))
    print(f"| `{name}` | {os.path.getsize(path) / 1e6:.0f} | {ours * 1e3:.0f} | {theirs * 1e3:.0f} | {ours / theirs:.2f} | {peak / result:.1f} |", flush=True)
