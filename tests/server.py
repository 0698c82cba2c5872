"""An HTTP server on loopback that serves files well, or badly in the ways it is told to."""

import hashlib
import re
import threading
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Literal


@dataclass(frozen=True)
class Reply:
    """One answer. By default it is a good one, with an ETag, a length and support for Range."""

    body: bytes = b""
    status: int = 200
    headers: dict[str, str | None] = field(default_factory=dict)  # None removes a header
    framing: Literal["length", "chunked", "close"] = "length"
    ranges: Literal["honour", "ignore", "ignore If-Range"] = "honour"
    drop_after: int | None = None  # bytes of the body
    stall_after: int | None = None  # bytes of the body; the rest follows `Server.release`
    silent: bool = False  # hang up before the status line


@dataclass(frozen=True)
class Request:
    path: str
    headers: Message


class Server(ThreadingHTTPServer):
    """Use as `with Server() as server: url = server.serve("/data.csv", b"...")`."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.requests: list[Request] = []
        self.release = threading.Event()
        self.replies: dict[str, deque[Reply]] = defaultdict(lambda: deque([Reply(status=404)]))

    def serve(self, path: str, *replies: Reply | bytes) -> str:
        """Answer `path`, whatever the query, with each reply in turn and then the last again."""
        self.replies[path] = deque(Reply(r) if isinstance(r, bytes) else r for r in replies)
        return self.origin + path

    def __enter__(self) -> "Server":
        threading.Thread(target=self.serve_forever, args=(0.005,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.release.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Server

    def do_GET(self) -> None:
        self.close_connection = True
        self.server.requests.append(Request(self.path, self.headers))
        queue = self.server.replies[self.path.partition("?")[0]]
        reply = queue.popleft() if len(queue) > 1 else queue[0]
        if not reply.silent:
            with suppress(ConnectionError):
                self._send_body(reply, self._send_head(reply))

    def _send_head(self, reply: Reply) -> bytes:
        status, body = reply.status, reply.body
        headers = {"ETag": f'"{hashlib.sha256(body).hexdigest()[:16]}"', **reply.headers}
        wanted = re.fullmatch(r"bytes=(\d+)-", self.headers.get("Range", ""))
        condition = self.headers.get("If-Range")
        unchanged = condition in (None, headers["ETag"], headers.get("Last-Modified"))
        honoured = reply.ranges == "ignore If-Range" or (reply.ranges == "honour" and unchanged)
        if status == 200 and wanted and honoured:
            start, size = int(wanted[1]), len(body)
            status, part = (206, f"{start}-{size - 1}") if start < size else (416, "*")
            headers.setdefault("Content-Range", f"bytes {part}/{size}")
            body = body[start:]
        if reply.framing == "length":
            headers.setdefault("Content-Length", str(len(body)))
        elif reply.framing == "chunked":
            headers["Transfer-Encoding"] = "chunked"
        self.send_response(status)
        for name, value in {**headers, "Connection": "close"}.items():
            if value is not None:
                self.send_header(name, value)
        self.end_headers()
        return body

    def _send_body(self, reply: Reply, body: bytes) -> None:
        def send(block: bytes) -> None:
            chunked = reply.framing == "chunked"
            self.wfile.write(b"%x\r\n%b\r\n" % (len(block), block) if chunked else block)

        body = body[: reply.drop_after]
        if reply.stall_after is not None:
            if first := body[: reply.stall_after]:
                send(first)
            self.server.release.wait()
            body = body[reply.stall_after :]
        if body:
            send(body)
        if reply.drop_after is None:
            send(b"")

    def log_message(self, format: str, *args: object) -> None:
        pass
