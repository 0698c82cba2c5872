"""Running a model away from the event loop, on all the requests that are waiting at once."""

import asyncio
from collections import deque
from collections.abc import Callable
from itertools import islice

from newsdesk.cells import Table, concatenate

THREADS = 2  # so that one long request does not hold up the others

Waiting = tuple[Table, asyncio.Future[list[str]]]


class Batcher:
    """A call to a model costs about the same for one row as for fifty. None waits for company."""

    def __init__(self, answer: Callable[[Table], list[str]], most_rows: int) -> None:
        self.answer, self.most_rows = answer, most_rows
        self.waiting: deque[Waiting] = deque()
        self.workers: set[asyncio.Task[None]] = set()

    async def __call__(self, rows: Table) -> list[str]:
        """A line for each row."""
        lines = asyncio.get_running_loop().create_future()
        self.waiting.append((rows, lines))
        self.workers = {worker for worker in self.workers if not worker.done()}
        if len(self.workers) < THREADS:
            self.workers.add(asyncio.create_task(self._work()))
        return await asyncio.shield(lines)

    async def _work(self) -> None:
        while self.waiting:
            batch = self._next_batch()
            try:
                table = concatenate(rows for rows, _ in batch)
                found = iter(await asyncio.to_thread(self.answer, table))
            except Exception as error:
                for _, lines in batch:
                    lines.set_exception(error)
            else:
                for rows, lines in batch:
                    lines.set_result(list(islice(found, len(rows))))

    def _next_batch(self) -> list[Waiting]:
        batch = [self.waiting.popleft()]
        size = len(batch[0][0])
        while self.waiting and (size := size + len(self.waiting[0][0])) < self.most_rows:
            batch.append(self.waiting.popleft())
        return batch
