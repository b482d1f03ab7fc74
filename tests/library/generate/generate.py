"""Writes peers.jsonl and jobs.json in ../testdata. Run it with a Python that has the peers, as tests/peers/run installs."""

from pathlib import Path

import cases
import jobs
import of_awkward
import of_manuals
import of_pytorch
import of_tensorflow

for peer in (of_awkward, of_tensorflow, of_pytorch, of_manuals):
    peer.record()
suite = Path(__file__).resolve().parent.parent
cases.write(suite / "testdata" / "peers.jsonl")
data = suite.parents[2] / "shared" / "data"
if data.is_dir():
    jobs.write(data, suite / "testdata" / "jobs.json")
else:
    print(f"jobs.json is left as it was: it needs the third-party data in {data}")
