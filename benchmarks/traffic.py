"""Starting a server on loopback, and loading it."""

import asyncio
import os
import re
import socket
import subprocess
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import psutil

from benchmarks.measure import ROOT

CLIENTS = 16
_HEAD = b"POST /predict HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
_LENGTH = re.compile(rb"content-length: (\d+)")


@dataclass(frozen=True)
class Traffic:
    seconds: float
    cpu_seconds: float  # the server's
    waits: list[float]
    codes: Counter[int]


@dataclass(frozen=True)
class Server:
    process: psutil.Process
    port: int

    def send(self, bodies: Iterable[bytes], seconds: float) -> Traffic:
        """Until they end or the time is up. A client library would cost more than the server."""
        waits: list[float] = []
        codes: Counter[int] = Counter()
        waiting, start, cpu = iter(bodies), time.perf_counter(), self._cpu()

        async def client() -> None:
            reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
            for body in waiting:
                if (sent := time.perf_counter()) - start > seconds:
                    break
                writer.write(b"%sContent-Length: %d\r\n\r\n%s" % (_HEAD, len(body), body))
                head = await reader.readuntil(b"\r\n\r\n")
                await reader.readexactly(int(_LENGTH.findall(head)[0]))
                waits.append(time.perf_counter() - sent)
                codes[int(head.split()[1])] += 1
            writer.close()

        async def clients() -> None:
            await asyncio.gather(*(client() for _ in range(CLIENTS)))

        asyncio.run(clients())
        return Traffic(time.perf_counter() - start, self._cpu() - cpu, waits, codes)

    def _cpu(self) -> float:
        return sum(self.process.cpu_times()[:2])


@contextmanager
def started(*words: object, **more: str) -> Iterator[Server]:
    """The command gets a free port as its last word."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with subprocess.Popen(list(map(str, (*words, port))), cwd=ROOT, env=os.environ | more) as child:
        try:
            while not _is_open(port):
                if child.poll() is not None:
                    raise RuntimeError(f"{words} ended before it listened")
                time.sleep(0.1)
            yield Server(psutil.Process(child.pid), port)
        finally:
            child.terminate()


def _is_open(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
