"""The server's metrics. No label's value comes from a request."""

from collections import Counter as Tally
from collections.abc import Iterable

from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from starlette.responses import Response

SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Monitor:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "newsdesk_requests", "Requests to /predict, by HTTP code", ["code"], registry=registry
        )
        self.seconds = Histogram(
            "newsdesk_request_seconds", "Time to answer one", buckets=SECONDS, registry=registry
        )
        self.rows = Counter("newsdesk_rows", "Rows, by status", ["status"], registry=registry)

    def count_request(self, code: int, seconds: float) -> None:
        self.requests.labels(code).inc()
        self.seconds.observe(seconds)

    def count_rows(self, statuses: Iterable[str]) -> None:
        for status, count in Tally(statuses).items():
            self.rows.labels(status).inc(count)

    def page(self) -> Response:
        return Response(generate_latest(self.registry), media_type=CONTENT_TYPE_LATEST)
