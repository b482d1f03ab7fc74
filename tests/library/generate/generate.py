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
jobs.write(suite.parents[2] / "shared" / "data", suite / "testdata" / "jobs.json")
