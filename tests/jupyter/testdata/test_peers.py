"""What other connections to a kernel's own ports do must not reach its client."""

import socket
import struct

import zmq
from jupyter_client.session import Session

from running import PATIENCE, KernelCase

GREETING = b"\xff" + bytes(8) + b"\x7f\x03\x00NULL" + bytes(48)


def opening(socket_type):
    ready = b"\x05READY\x0bSocket-Type" + struct.pack(">I", len(socket_type)) + socket_type
    return GREETING + bytes([4, len(ready)]) + ready


class Peers(KernelCase):
    def setUp(self):
        self.start()
        self.shows("x := 1", "")

    def raw(self, port, data=b""):
        connection = self.enterContext(socket.create_connection((self.manager.ip, port), PATIENCE))
        connection.sendall(data)
        return connection

    def assert_dropped(self, connection):
        try:
            while connection.recv(1 << 16):
                pass
        except ConnectionResetError:
            pass

    def test_bad_signatures_and_replays_run_nothing(self):
        shell = self.enterContext(self.manager.connect_shell(identity=b"other"))
        shell.rcvtimeo = PATIENCE * 1000
        genuine = Session(key=self.manager.session.key)
        frames = lambda session, code: session.serialize(session.msg("execute_request", {"code": code}))
        once = frames(genuine, "x++")
        for message in (once, once, frames(Session(key=b"wrong"), "x = 9"), frames(Session(key=b""), "x = 9"), [b"junk"]):
            shell.send_multipart(message)
        genuine.send(shell, "kernel_info_request", {})
        replies = [genuine.recv(shell, mode=0)[1]["msg_type"] for _ in range(2)]
        self.assertEqual(replies, ["execute_reply", "kernel_info_reply"])
        self.shows("x", "2")

    def test_malformed_and_oversized(self):
        for port in self.manager.ports:
            partner = b"SUB" if port == self.manager.iopub_port else b"DEALER"
            for data in (b"GET / HTTP/1.1\r\n\r\n", GREETING + b"\x04\x08\x05READY\x0bS", opening(partner) + b"\x02" + struct.pack(">Q", 1 << 40)):
                self.assert_dropped(self.raw(port, data))
        self.shows("x", "1")

    def test_stalled(self):
        for port in self.manager.ports:
            self.raw(port)
            self.raw(port, GREETING[:20])
        self.raw(self.manager.shell_port, opening(b"DEALER") + b"\x02" + struct.pack(">Q", 1 << 20) + b"half")
        self.raw(self.manager.iopub_port, opening(b"SUB") + b"\x00\x01\x01")
        for _ in range(30):  # more than the system will buffer for the subscriber that never reads
            reply, text = self.execute('fmt.Printf("%500000d", x)')
            self.assertEqual((reply["status"], len(text)), ("ok", 500000))
        heart = self.enterContext(self.manager.connect_hb())
        heart.send(b"beat")
        self.assertEqual((heart.poll(PATIENCE * 1000), heart.recv()), (zmq.POLLIN, b"beat"))
