"""A wire between the browser and the server, on loopback, that a test can cut and mend."""

import socket
import threading
from contextlib import suppress


class Relay:
    def __init__(self, port):
        self._listener, self._port = socket.create_server(("127.0.0.1", 0)), port
        self._open, self._is_cut, self.drops_answers = [], False, False
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self._is_cut = True
        while self._open:
            with suppress(OSError), self._open.pop() as end:
                end.shutdown(socket.SHUT_RDWR)

    def mend(self):
        self._is_cut = self.drops_answers = False

    def close(self):
        self.cut()
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                if self._is_cut:
                    near.close()
                    continue
                far = socket.create_connection(("127.0.0.1", self._port))
                self._open += [near, far]
                for ends in ((near, far, False), (far, near, True)):
                    threading.Thread(target=self._copy, args=ends, daemon=True).start()

    def _copy(self, source, target, is_answer):
        with suppress(OSError):
            while data := source.recv(65_536):
                if not (is_answer and self.drops_answers):
                    target.sendall(data)
            target.shutdown(socket.SHUT_WR)
