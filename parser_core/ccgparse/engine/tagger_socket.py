"""How workers get a connection to whichever tagger process is running.

A worker makes a socket pair and posts one end through the tagger socket. That is itself a socket pair,
which the front end keeps open and its children inherit, so no other program can reach it.
"""

import socket

from ccgparse.engine.channel import socket_pair


class TaggerSocket:
    def __init__(self) -> None:
        self._ends = socket.socketpair(type=socket.SOCK_DGRAM)
        self.for_workers, self.for_tagger = (end.fileno() for end in self._ends)

    def close(self) -> None:
        for end in self._ends:
            end.close()


def connect(tagger_socket: socket.socket) -> socket.socket:
    ours, theirs = socket_pair()
    with theirs:
        socket.send_fds(tagger_socket, [b"."], [theirs.fileno()])
    return ours


def accept(tagger_socket: socket.socket) -> socket.socket:
    _, (descriptor,), _, _ = socket.recv_fds(tagger_socket, 1, 1)
    return socket.socket(fileno=descriptor)
