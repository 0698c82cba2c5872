"""The ASGI application."""

import time
from collections.abc import Callable

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from newsdesk.cells import Table
from newsdesk.model.description import describe
from newsdesk.model.json_lines import json_lines
from newsdesk.model.model import Model
from newsdesk.model.replies import reply
from newsdesk.model.specimen import specimen_rows
from newsdesk.serving.batches import Batcher
from newsdesk.serving.bodies import read_body, rows_in
from newsdesk.serving.monitoring import Monitor
from newsdesk.serving.openapi import openapi

BATCH_ROWS = 64


def application(model: Model, top: int = 0, min_confidence: float = 0.0) -> Starlette:
    reply(model, specimen_rows(model), top, min_confidence)  # it is ready before /health says so
    monitor, description, schema = Monitor(), describe(model), openapi(model, top)

    def answer(rows: Table) -> list[str]:
        replies = reply(model, rows, top, min_confidence)
        monitor.count_rows(replies.outputs[-1].values)
        return json_lines(replies)

    # A column's cells together decide its decimal mark, so requests with numbers stay apart.
    batcher = Batcher(answer, 0 if model.featurizer.reads.numeric else BATCH_ROWS)

    async def predict(request: Request) -> Response:
        start, code = time.perf_counter(), 500
        try:
            rows = rows_in(await read_body(request), model.featurizer)
            lines, code = await batcher(rows) if len(rows) else [], 200
        except HTTPException as refusal:
            code = refusal.status_code
            raise
        finally:
            monitor.count_request(code, time.perf_counter() - start)
        return Response(f'{{"predictions": [{", ".join(lines)}]}}', media_type="application/json")

    routes = [
        Route("/predict", predict, methods=["POST"]),
        _page("/health", lambda: JSONResponse({"status": "ok"})),
        _page("/model", lambda: JSONResponse(description)),
        _page("/metrics", monitor.page),
        _page("/openapi.json", lambda: JSONResponse(schema)),
    ]
    return Starlette(routes=routes, exception_handlers={HTTPException: _refuse})


def _page(path: str, make: Callable[[], Response]) -> Route:
    async def get(_: Request) -> Response:
        return make()

    return Route(path, get)


async def _refuse(_: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    return JSONResponse({"error": error.detail}, error.status_code, error.headers)
