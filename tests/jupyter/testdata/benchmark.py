"""Times tensorrepl beside ipykernel, through jupyter_client with its default settings."""

import shutil
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager

import psutil
from jupyter_client.manager import KernelManager

LAUNCHES = 15
BLOCKS, REPEATS = 5, 60

# The same work in each language: a set-up cell, a cell that gives 42, and code to complete with one of its matches.
KERNELS = {
    "tensorrepl": ('import "strings"\nx := 41', "x + 1", "strings.Re", "Replace"),
    "python3": ("import math\nx = 41", "x + 1", "math.lo", "log"),
}


@contextmanager
def launched(name, copy_into=None):
    manager = KernelManager(kernel_name=name)
    if copy_into:
        manager.kernel_spec.argv[0] = shutil.copy(manager.kernel_spec.argv[0], copy_into)
    manager.start_kernel(stderr=subprocess.DEVNULL)
    client = manager.client()
    client.start_channels()
    try:
        # wait_for_ready() ends with a fixed 200 ms sleep. The welcome is protocol 5.5's way to know.
        client.get_iopub_msg(timeout=30)
        yield manager, client
    finally:
        client.stop_channels()
        manager.shutdown_kernel()


def until_idle(client, request):
    """Returns the reply to a request, and its result if it has one."""
    result = None
    while True:
        message = client.iopub_channel.get_msg(timeout=30)
        if message["parent_header"].get("msg_id") != request:
            continue
        if message["msg_type"] == "execute_result":
            result = message["content"]["data"]["text/plain"]
        if message["content"].get("execution_state") == "idle":
            reply = client.shell_channel.get_msg(timeout=30)["content"]
            assert reply["status"] == "ok", reply
            return reply, result


def milliseconds_since(start):
    return (time.perf_counter() - start) * 1000


def launch(name):
    start = time.perf_counter()
    with launched(name) as (_, client):
        assert until_idle(client, client.execute("6 * 7"))[1] == "42"
        return milliseconds_since(start)


def idle_memory(manager, client, setup):
    until_idle(client, client.execute(setup))
    time.sleep(1)
    kernel = psutil.Process(manager.provisioner.pid)
    return sum(p.memory_full_info().pss for p in [kernel, *kernel.children(recursive=True)]) / 2**20


def idle_memory_of_a_copy():
    """Linux may cache a file that the linker has just written in 2 MiB pieces, and then maps nearly all of it."""
    with tempfile.TemporaryDirectory() as folder, launched("tensorrepl", folder) as (manager, client):
        return idle_memory(manager, client, KERNELS["tensorrepl"][0])


def work(name):
    setup, cell, draft, match = KERNELS[name]
    trips, completions = [], []
    with launched(name) as (manager, client):
        memory = idle_memory(manager, client, setup)
        for _ in range(REPEATS):
            start = time.perf_counter()
            assert until_idle(client, client.execute(cell))[1] == "42"
            trips.append(milliseconds_since(start))
        for _ in range(REPEATS):
            start = time.perf_counter()
            assert match in until_idle(client, client.complete(draft))[0]["matches"]
            completions.append(milliseconds_since(start))
    return statistics.median(trips), statistics.median(completions), memory


def alternating(measure, rounds):
    """Returns each kernel's samples. Taking turns spreads the machine's noise over both."""
    return zip(*[[measure(name) for name in KERNELS] for _ in range(rounds)])


def report(label, ours, theirs):
    a, b = statistics.median(ours), statistics.median(theirs)
    print(f"{label:28}{a:8.2f} ({min(ours):6.2f} to {max(ours):6.2f}){b:9.2f} ({min(theirs):6.2f} to {max(theirs):6.2f}){b / a:7.1f}×")


print(f"{'median (range)':28}{'tensorrepl':>27}{'ipykernel':>28}{'ratio':>8}")
report("launch to first result, ms", *alternating(launch, LAUNCHES))
ours, theirs = (list(zip(*samples)) for samples in alternating(work, BLOCKS))
for label, a, b in zip(["cell round trip, ms", "completion, ms", "idle memory (PSS), MiB"], ours, theirs):
    report(label, a, b)
report("the same, binary copied", [idle_memory_of_a_copy() for _ in range(BLOCKS)], theirs[-1])
