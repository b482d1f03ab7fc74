"""A test case with a kernel of its own."""

import time
import unittest

import psutil
from jupyter_client.manager import KernelManager

PATIENCE = 60  # seconds; only a failure takes that long


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def family(pid):
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


def ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class KernelCase(unittest.TestCase):
    def start(self, **options):
        self.manager = KernelManager(kernel_name="tensorrepl", **options)
        self.manager.start_kernel()
        self.addCleanup(lambda: self.manager.has_kernel and self.manager.shutdown_kernel())
        self.client = self.manager.client()
        self.client.start_channels()
        self.addCleanup(self.client.stop_channels)
        self.until("iopub_welcome")

    def until(self, kind):
        """Skips what is published up to a message of a kind."""
        while (message := self.client.get_iopub_msg(timeout=PATIENCE))["msg_type"] != kind:
            pass
        return message["content"]

    def reply(self):
        return self.client.get_shell_msg(timeout=PATIENCE)["content"]

    def execute(self, code, **options):
        """Returns the reply, and the text that the cell printed and gave."""
        text = []

        def collect(message):
            content = message["content"]
            text.append(content.get("text", "") + content.get("data", {}).get("text/plain", ""))

        reply = self.client.execute_interactive(code, output_hook=collect, timeout=PATIENCE, **options)
        return reply["content"], "".join(text)

    def shows(self, code, want, **options):
        reply, text = self.execute(code, **options)
        self.assertEqual((reply["status"], text), ("ok", want), reply)
