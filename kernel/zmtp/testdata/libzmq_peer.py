"""Talks through libzmq to a router that publishes and returns each message, its publisher, and an echo."""

import sys
import time

import zmq

router, publisher, echo = sys.argv[1:]
context = zmq.Context()
context.rcvtimeo = 60_000
context.linger = 0


def connect(kind, address, **options):
    socket = context.socket(kind)
    for name, value in options.items():
        setattr(socket, name, value)
    socket.connect(f"tcp://{address}")
    return socket


subscriber = connect(zmq.SUB, publisher, subscribe=b"news")
assert subscriber.recv_multipart() == [b"news", b"welcome"]

dealer = connect(zmq.DEALER, router, identity=b"me", heartbeat_ivl=5, heartbeat_timeout=30_000)
for size in (0, 1, 255, 256, 3_000_001):
    for topic in (b"other", b"newspaper"):
        message = [topic, b"", bytes([size % 251]) * size]
        dealer.send_multipart(message)
        assert dealer.recv_multipart() == [*message, b"me"], size
    assert subscriber.recv_multipart() == message, size
    time.sleep(0.01)  # lets PINGs fall between the messages

request = connect(zmq.REQ, router)
request.send(b"plain")
assert request.recv_multipart() == [b"plain", b""]

heart = connect(zmq.REQ, echo)
for beat in (b"ping", b"again"):
    heart.send(beat)
    assert heart.recv() == beat
