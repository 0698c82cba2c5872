import asyncio
import json
import threading
from dataclasses import replace

import httpx2
import pytest
from starlette.testclient import TestClient

from newsdesk import TextClassifier, limits, load
from newsdesk.cells import Table
from newsdesk.errors import NewsdeskError
from newsdesk.model.abstention import Abstention
from newsdesk.model.model import Model
from newsdesk.serving.routes import application
from tests.encoders import tiny_encoder
from tests.models import KINDS, trained

SECRET = "hunter2"
ROWS = [
    {"text": "Central bank holds rates", "words": 4, "case": "sentence"},
    {"text": 'A "new" film\nopens \ud83d', "words": 5.125, "case": "title"},
    {"text": "🙂", "words": None, "case": None},
]
TYPES = {str: "string", float: "number", type(None): "null", list: "array"}


def post(model, body, **options):
    content = body if isinstance(body, bytes) else json.dumps(body)
    return TestClient(application(model, **options)).post("/predict", content=content)


@pytest.mark.parametrize("kind", [*KINDS, "tags", "encoder"])
def test_answers_are_the_lines_of_predict_and_follow_the_schema(
    newsdesk, folders, table, tmp_path, kind
):
    if kind not in folders:
        encoder = tiny_encoder(tmp_path / "tiny") if kind == "encoder" else None
        tags = list(map(list, zip(table["desk"], table["case"], strict=True)))
        TextClassifier(encoder=encoder).fit(table["text"][:100], tags[:100]).save(tmp_path / kind)
        folders = {kind: tmp_path / kind}
    (file := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, ROWS)))
    lines = newsdesk("predict", folders[kind], "--input", file, "--format=jsonl").splitlines()
    client = TestClient(application(load(folders[kind])))
    answer = client.post("/predict", content=json.dumps({"rows": ROWS}))
    assert answer.text == f'{{"predictions": [{", ".join(lines)}]}}'

    found = client.get("/openapi.json").json()["paths"]["/predict"]["post"]["responses"]["200"]
    schema = found["content"]["application/json"]["schema"]["properties"]["predictions"]["items"]
    for line in answer.json()["predictions"]:
        assert list(line) == schema["required"]
        assert all(TYPES[type(line[key])] in schema["properties"][key]["type"] for key in line)


def test_options_and_a_stored_threshold_apply(models):
    body, model = {"texts": ["Central bank holds rates"]}, models["ngrams"]
    [line] = post(model, body, top=2).json()["predictions"]
    assert (line["label"], line["status"], "label_2" in line) == ("b", "ok", True)
    [line] = post(model.abstaining(Abstention(0.9, None, 1.0)), body).json()["predictions"]
    assert (line["label"], line["status"]) == (None, "unsure")
    assert post(model, {"texts": []}).json() == {"predictions": []}
    with pytest.raises(NewsdeskError, match="--top does not apply"):
        application(models["regression"], top=2)


def test_a_json_number_keeps_its_value_for_a_model_of_decimal_commas(table):
    typed = [f"{int(cell)}.000,5" for cell in table["words"]]
    model = trained("regression", Table(table.columns | {"words": typed}))
    rows = [{"words": each, "case": "title"} for each in (5.125, "5,125", "5.125")]
    found = [line["letters"] for line in post(model, {"rows": rows}).json()["predictions"]]
    assert found[0] == found[1] != found[2]


@pytest.mark.parametrize(
    ("kind", "body", "code", "cause"),
    [
        ("ngrams", b"", 400, "not JSON"),
        ("ngrams", f'{{"texts": [{SECRET}]}}'.encode(), 400, "column 12"),
        ("ngrams", b"\xff", 400, "UTF-8"),
        pytest.param("ngrams", b"[" * 100_000, 400, "nested", id="deep"),
        ("ngrams", [SECRET], 422, '"texts", a list of strings'),
        ("ngrams", {"texts": SECRET}, 422, '"texts", a list of strings'),
        ("ngrams", {"texts": [], SECRET: 1}, 422, "one key"),
        ("ngrams", {"texts": [SECRET, 1]}, 422, "texts[1] is not a string"),
        ("ngrams", {"rows": [SECRET]}, 422, "rows[0] is not an object"),
        ("ngrams", {"rows": [{SECRET: ""}]}, 422, 'rows[0] needs one "text"'),
        ("ngrams", {"rows": [{"TEXT": [SECRET]}]}, 422, "not a string, a number or null"),
        ("ngrams", {"texts": [SECRET] * (limits.REQUEST_ROWS + 1)}, 413, "limit is 1,000"),
        ("hybrid", {"texts": [SECRET]}, 422, "each have text, words, case"),
        ("hybrid", {"rows": [ROWS[0] | {"words": SECRET}]}, 422, '"words" is not a finite'),
        ("hybrid", {"rows": [ROWS[0] | {"words": float("inf")}]}, 422, '"words" is not a finite'),
    ],
)
def test_a_refusal_names_the_cause_and_quotes_nothing(models, kind, body, code, cause):
    answer = post(models[kind], body)
    assert answer.status_code == code
    assert cause in answer.json()["error"]
    assert SECRET not in answer.text


def test_the_pages_describe_the_model_and_count_without_text(models):
    client = TestClient(application(replace(models["ngrams"], about={"commit": "abc"})))
    client.post("/predict", json={"texts": [f"Bank {SECRET}", "Film", "🙂"]})
    client.post("/predict", content=SECRET)
    assert client.get(f"/{SECRET}").json() == {"error": "Not Found"}
    described, metrics = client.get("/model").json(), client.get("/metrics").text
    assert (described["outputs"], described["commit"]) == (["b", "e", "m", "t"], "abc")
    assert {
        'newsdesk_requests_total{code="200"} 1.0',
        'newsdesk_requests_total{code="400"} 1.0',
        'newsdesk_rows_total{status="ok"} 2.0',
        'newsdesk_rows_total{status="unknown"} 1.0',
        "newsdesk_request_seconds_count 2.0",
    } <= set(metrics.splitlines())
    assert SECRET not in metrics


def converse(app, talk):
    async def run():
        transport = httpx2.ASGITransport(app, raise_app_exceptions=False)
        async with httpx2.AsyncClient(transport=transport, base_url="http://model") as client:
            return await asyncio.wait_for(talk(client), 60)

    return asyncio.run(run())


def test_a_busy_model_blocks_no_health_check_and_then_takes_all_that_waited(
    models, headlines, monkeypatch
):
    model, texts, sizes = models["ngrams"], headlines[0][:40], []
    expected, app = model.predict(texts).tolist(), application(model)
    run, go_on = Model.run, threading.Event()

    def held_up(self, rows):
        sizes.append(len(rows))
        assert go_on.wait(60)
        return run(self, rows)

    async def talk(client):
        asked = asyncio.gather(*(client.post("/predict", json={"texts": [t]}) for t in texts))
        while not sizes:
            await asyncio.sleep(0.01)
        assert (await client.get("/health")).json() == {"status": "ok"}
        go_on.set()
        return [answer.json()["predictions"][0] for answer in await asked]

    monkeypatch.setattr(Model, "run", held_up)
    lines = converse(app, talk)
    assert [line["text"] for line in lines] == texts
    assert [line["label"] for line in lines] == expected
    assert len(sizes) < len(texts) / 2


def test_a_body_that_never_ends_or_stalls_is_cut_off(models, monkeypatch):
    async def endless():
        while True:
            yield b" " * 2**16

    async def stalled():
        yield b"{"
        await asyncio.sleep(60)

    async def talk(client):
        first = await client.post("/predict", content=endless())
        monkeypatch.setattr(limits, "REQUEST_SECONDS", 0.01)
        return first.status_code, (await client.post("/predict", content=stalled())).status_code

    assert converse(application(models["ngrams"]), talk) == (413, 408)


def test_a_failure_of_the_model_ends_only_its_own_requests(models, monkeypatch):
    async def talk(client):
        with monkeypatch.context() as patch:
            patch.setattr(Model, "run", None)
            first = await client.post("/predict", json={"texts": ["Bank"]})
        second = await client.post("/predict", json={"texts": ["Bank"]})
        return first.status_code, second.status_code

    assert converse(application(models["ngrams"]), talk) == (500, 200)
