"""Runs the peers' methods for the Go driver. A request is a line of JSON: a function's name, and then its arguments."""

import functools
import json
import os
import sys
import time
import warnings

import pyarrow as pa

import agreement
import with_arrow
import with_awkward
import with_numpy
import with_pytorch
import with_tensorflow

PEERS = {"NumPy": with_numpy, "PyTorch": with_pytorch, "Arrow": with_arrow, "TensorFlow": with_tensorflow, "Awkward": with_awkward}
LOOP = "def loop(calls):\n    for _ in range(calls - 1):\n        {0}\n    return {0}"
expected, loops = None, {}
warnings.simplefilter("ignore")


def read(path):
    return pa.ipc.open_file(pa.OSFile(path)).read_all()["x"].combine_chunks()


@functools.lru_cache(maxsize=24)
def operand(peer, path):
    array = read(path)
    if agreement.is_text(array) and len(array) == 1 and os.path.isfile(array[0].as_py()):
        return array[0].as_py()
    return PEERS[peer].convert(array)


def versions():
    return ", ".join(f"{name} {peer.VERSION}" for name, peer in PEERS.items())


def expect(path):
    """Starts a case, whose result is in a file unless it goes unchecked."""
    global expected
    expected = agreement.Result(read(path)) if path else None
    loops.clear()


def prepare(key, peer, code, operands, gradient):
    """Runs a method once. It answers with the time, or with why the method does not count on this input."""
    names = dict(vars(PEERS[peer]))
    try:
        for name, path, own in operands:
            names[name] = eval(own, names) if own else operand(peer, path)
        exec(LOOP.format(f"gradient(lambda x: {code}, x, cotangent)" if gradient else code), names)
        start = time.perf_counter()
        result = names["loop"](1)
        took = time.perf_counter() - start
        if expected:
            expected.check(PEERS[peer].plain(result[0] if isinstance(result, tuple) else result))
    except Exception as error:
        return json.dumps({"Refusal": f"{type(error).__name__}: {' '.join(str(error).split())[:160]}"})
    loops[key] = names["loop"]
    return json.dumps({"Seconds": took})


def seconds(key, calls):
    start = time.perf_counter()
    loops[key](calls)
    return time.perf_counter() - start


def rest():
    """Waits for the thread pools, which spin for a while after their last job."""
    for _ in range(100):
        before = time.process_time()
        time.sleep(0.005)
        if time.process_time() - before < 0.001:
            return


for request in sys.stdin:
    function, *arguments = json.loads(request)
    print(globals()[function](*arguments), flush=True)
