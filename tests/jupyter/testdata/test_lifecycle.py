"""Starting, interrupting, restarting and ending a kernel."""

import glob
import os
import signal
import subprocess
import sys
import tempfile

from running import PATIENCE, KernelCase, ended, eventually, family

FOREVER = 'fmt.Println("started")\nfor {}'


class Lifecycle(KernelCase):
    def test_ipc(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.start(transport="ipc", ip=os.path.join(folder, "k"))
        self.shows("6 * 7", "42")
        self.assertEqual([os.stat(path).st_mode & 0o777 for path in glob.glob(f"{folder}/k-*")], [0o600] * 5)
        self.manager.restart_kernel(now=True)  # a killed kernel leaves its sockets behind
        self.until("iopub_welcome")
        self.shows("6 * 8", "48")

    def test_interrupts_keep_the_variables(self):
        self.start()
        self.shows("x := 42", "")
        for interrupt in (self.manager.interrupt_kernel, lambda: self.manager.signal_kernel(signal.SIGINT)):
            self.client.execute(FOREVER)
            self.client.execute("x = 0")
            self.until("stream")
            interrupt()
            self.assertEqual(self.reply()["ename"], "interrupted")
            self.assertEqual(self.reply()["status"], "aborted")
            self.shows("x", "42")

    def test_input_and_user_expressions(self):
        self.start()
        answer = lambda request: self.client.input(request["content"]["prompt"].upper())
        self.shows('name, _ := display.Input("é?")\nfmt.Print(name)', "É?", allow_stdin=True, stdin_hook=answer)
        self.shows('var n int\nfmt.Scan(&n)\nn', "7", allow_stdin=True, stdin_hook=lambda _: self.client.input("7"))
        values = self.execute("", user_expressions={"size": "len(name)", "bad": "missing"})[0]["user_expressions"]
        self.assertEqual((values["size"]["data"]["text/plain"], values["bad"]["status"]), ("3", "error"))

    def test_restart_forgets(self):
        self.start()
        self.shows("x := 1", "")
        old = family(self.manager.provisioner.pid)
        self.manager.restart_kernel()
        self.until("iopub_welcome")
        reply, _ = self.execute("x")
        self.assertEqual((reply["status"], reply["execution_count"]), ("error", 1))
        eventually(lambda: all(map(ended, old)))

    def test_shutdown_in_a_cell(self):
        self.start()
        self.client.execute(FOREVER)
        self.until("stream")
        processes = family(self.manager.provisioner.pid)
        reply = self.client.shutdown(reply=True, timeout=PATIENCE)
        self.assertEqual(reply["content"], {"status": "ok", "restart": False})
        self.assertEqual(self.manager.provisioner.process.wait(PATIENCE), 0)
        eventually(lambda: all(map(ended, processes)))

    def test_nothing_outlives_jupyter(self):
        script = f"""
import sys
from jupyter_client.manager import start_new_kernel
manager, client = start_new_kernel(kernel_name="tensorrepl")
client.execute({FOREVER!r})
while client.get_iopub_msg()["msg_type"] != "stream":
    pass
print(manager.provisioner.pid, flush=True)
sys.stdin.read()
"""
        with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as jupyter:
            processes = family(int(jupyter.stdout.readline()))
            jupyter.kill()
            self.assertGreater(len(processes), 1)
            eventually(lambda: all(map(ended, processes)))
