import base64
import gzip
import hashlib
import io
import logging
import random
import resource
import socket
import subprocess
import sys
import time
import zipfile
from email.utils import formatdate
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import pytest
import requests
import urllib3

from newsdesk import limits, progress
from newsdesk.downloads import checksums, transfer
from newsdesk.downloads.cache import fetch
from newsdesk.downloads.urls import has_secret, redact
from newsdesk.errors import NewsdeskError
from tests.server import Reply, Server

DATA = random.Random(0).randbytes(50_000)
OTHER = random.Random(1).randbytes(50_000)
MD5 = hashlib.md5(DATA).hexdigest()
SHA256 = hashlib.sha256(DATA).hexdigest()
GZIP = gzip.compress(DATA)
CUT = Reply(DATA, drop_after=20_000)
HTML = b"<!DOCTYPE html><html><body>Sign in</body></html>"
LFS = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n"
SECRET = "hunter2secret"


def zipped(data, compression=zipfile.ZIP_STORED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        archive.writestr("table.csv", data)
    return buffer.getvalue()


ZIP = zipped(DATA)
DAMAGED_ZIP = ZIP[:1000] + b"damage" + ZIP[1006:]


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    folder = tmp_path / "cache"
    folder.mkdir()
    monkeypatch.setenv("NEWSDESK_CACHE", str(folder))
    monkeypatch.setenv("no_proxy", "*")
    return folder


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses between attempts, recorded and not slept."""
    seconds = []
    monkeypatch.setattr(
        urllib3.util.retry, "time", SimpleNamespace(sleep=seconds.append, time=time.time)
    )
    return seconds


@pytest.fixture
def server():
    with Server() as server:
        yield server


@pytest.fixture
def dead_origin():
    """A port of our own on which nothing listens."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


def refusal(url, **expected):
    with pytest.raises(NewsdeskError) as caught:
        fetch(url, **expected)
    return str(caught.value)


def ranges(server):
    return [request.headers["Range"] for request in server.requests]


def stored(folder):
    return [path for path in folder.rglob("*") if path.is_file() and path.name != ".lock"]


def start_fetch(url, then=""):
    code = f"import sys; from newsdesk.downloads.cache import fetch; print(fetch({url!r})); {then}"
    pipe, root = subprocess.PIPE, Path(__file__).parents[2]
    return subprocess.Popen(
        [sys.executable, "-c", code], stdout=pipe, stderr=pipe, text=True, cwd=root
    )


def wait_for_bytes(cache, size):
    deadline = time.monotonic() + 30
    while not any(path.stat().st_size == size for path in cache.rglob(".received")):
        assert time.monotonic() < deadline
        time.sleep(0.01)


class TestCache:
    def test_a_file_is_downloaded_once(self, server, cache):
        url = server.serve("/news+aggregator.zip", ZIP)
        path = fetch(url)
        assert (path.name, path.read_bytes()) == ("news+aggregator.zip", ZIP)
        assert path.is_relative_to(cache)
        assert fetch(url) == path
        assert len(server.requests) == 1

    def test_a_hand_placed_file_needs_neither_network_nor_requests(self, cache, dead_origin):
        (cache / "a+b.zip").write_bytes(ZIP)
        process = start_fetch(f"{dead_origin}/a+b.zip", "print('requests' in sys.modules)")
        assert process.communicate()[0].splitlines() == [str(cache / "a+b.zip"), "False"]

    def test_a_read_only_cache_is_read_and_never_written(self, server, cache):
        (cache / "data").write_bytes(DATA)
        cache.chmod(0o555)
        assert fetch(f"{server.origin}/data", md5=MD5) == cache / "data"
        assert "read-only. Set NEWSDESK_CACHE" in refusal(server.serve("/other", OTHER))
        assert list(cache.iterdir()) == [cache / "data"]
        assert not server.requests

    def test_a_check_is_remembered_until_the_file_changes(self, cache, dead_origin, monkeypatch):
        url = f"{dead_origin}/data"
        (cache / "data").write_bytes(DATA)
        fetch(url, md5=MD5)
        with monkeypatch.context() as patch:
            patch.delattr(checksums, "hashlib")
            fetch(url, md5=MD5)
        assert "its md5 is" in refusal(url, md5="0" * 32)
        time.sleep(0.02)  # a tick of the file system's clock
        (cache / "data").write_bytes(OTHER)
        assert "its md5 is" in refusal(url, md5=MD5)

    @pytest.mark.parametrize("junk", [b"", b"[]", b'{"a": 1}', b"\xff"])
    def test_a_damaged_receipt_only_costs_another_check(self, server, cache, junk):
        path = fetch(url := server.serve("/data", DATA))
        next(cache.rglob("*.checked")).write_bytes(junk)
        assert fetch(url) == path

    @pytest.mark.parametrize("other", ["/b/data.csv", "/a/data.csv?key=b"])
    def test_urls_that_end_alike_never_share_a_download(self, server, other):
        first = server.serve("/a/data.csv", DATA, OTHER)
        server.serve("/b/data.csv", OTHER)
        for _ in range(2):
            assert fetch(first).read_bytes() == DATA
            assert fetch(server.origin + other).read_bytes() == OTHER

    def test_a_hand_placed_file_serves_a_second_url_only_by_checksum(self, server, cache):
        (cache / "data").write_bytes(DATA)
        assert fetch(f"{server.origin}/first/data") == cache / "data"
        assert fetch(f"{server.origin}/mirror/data", md5=MD5) == cache / "data"
        message = refusal(url := f"{server.origin}/second/data")
        Path(message.splitlines()[1].partition(" goes at ")[2]).write_bytes(OTHER)
        assert fetch(url).read_bytes() == OTHER
        assert (cache / "data").read_bytes() == DATA

    def test_a_new_checksum_replaces_an_earlier_download(self, server):
        fetch(url := server.serve("/data", OTHER, DATA))
        assert fetch(url, sha256=SHA256.upper()).read_bytes() == DATA

    @pytest.mark.parametrize(
        "segment", ["..%2F..%2F..%2Fout", "..%5Cout", "%2Ftmp%2Fout", "a%2F..", "a%00", "x" * 300]
    )
    def test_no_name_leads_out_of_the_cache(self, server, cache, segment):
        path = fetch(server.serve(f"/{segment}", DATA))
        assert path.resolve().parents[2] == cache.resolve()
        assert list(cache.parent.iterdir()) == [cache]

    def test_two_processes_share_one_download(self, server, cache):
        url = server.serve("/data", Reply(DATA, stall_after=20_000))
        first = start_fetch(url)
        wait_for_bytes(cache, 20_000)
        second = start_fetch(url)
        assert "waiting for a process" in second.stderr.readline()
        server.release.set()
        for process in (first, second):
            assert Path(process.communicate()[0].strip()).read_bytes() == DATA
        assert len(server.requests) == 1

    def test_a_full_disk_is_an_error_and_the_next_run_resumes(self, server, cache):
        url = server.serve("/data", large := DATA * 40)
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1_500_000, before[1]))
        try:
            message = refusal(url)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
        assert f"{cache}: File too large. Make room" in message
        assert not list(cache.rglob("data"))
        assert fetch(url).read_bytes() == large
        assert ranges(server) == [None, "bytes=1499999-"]


@pytest.mark.parametrize(
    ("name", "body", "expected", "cause"),
    [
        ("data", OTHER, {"md5": MD5}, f"instead of {MD5}"),
        ("data", OTHER, {"md5": hashlib.md5(OTHER).hexdigest(), "sha256": SHA256}, "its sha256"),
        ("data", DATA, {"size": 60_000}, "50,000 bytes instead of 60,000"),
        ("data", b"", {}, "empty"),
        ("data.gz", HTML, {"md5": MD5, "size": 50_000}, "an HTML page"),
        ("data.zip", LFS, {}, "a Git LFS pointer"),
        ("data.zip", ZIP[:-30], {}, "not a whole zip"),
        ("data.zip", DAMAGED_ZIP, {}, "CRC"),
        ("data.gz", DATA, {}, "not a whole zip or gzip"),
    ],
    ids=["md5", "sha256", "size", "empty", "html", "lfs", "cut zip", "zip crc", "not gzip"],
)
class TestWrongFile:
    def test_a_download_is_refused_and_leaves_nothing(
        self, server, cache, name, body, expected, cause
    ):
        assert cause in refusal(server.serve(f"/{name}", body), **expected)
        assert not stored(cache)
        assert len(server.requests) == 1

    def test_a_hand_placed_one_is_refused_and_kept(
        self, cache, dead_origin, name, body, expected, cause
    ):
        (cache / name).write_bytes(body)
        message = refusal(f"{dead_origin}/{name}", **expected)
        assert cause in message
        assert str(cache / name) in message
        assert (cache / name).read_bytes() == body


class TestResume:
    @pytest.mark.parametrize("framing", ["length", "chunked"])
    def test_a_dropped_connection_resumes_where_it_stopped(self, server, framing):
        url = server.serve("/data", Reply(DATA, framing=framing, drop_after=20_000), DATA)
        assert fetch(url).read_bytes() == DATA
        assert ranges(server) == [None, "bytes=19999-"]
        assert server.requests[1].headers["If-Range"] == f'"{SHA256[:16]}"'

    def test_a_stall_times_out_and_resumes(self, server, monkeypatch):
        monkeypatch.setattr(transfer, "TIMEOUTS", (5, 0.3))
        url = server.serve("/data", Reply(DATA, stall_after=20_000), DATA)
        assert fetch(url).read_bytes() == DATA
        assert ranges(server)[-1] == "bytes=19999-"

    def test_a_killed_download_resumes_in_the_next_run(self, server, cache):
        url = server.serve("/data", Reply(DATA, stall_after=1000), DATA)
        process = start_fetch(url)
        wait_for_bytes(cache, 1000)
        process.kill()
        process.communicate()
        assert not list(cache.rglob("data"))
        assert fetch(url).read_bytes() == DATA
        assert ranges(server) == [None, "bytes=999-"]

    def test_a_run_interrupted_while_checking_keeps_the_download(self, server, monkeypatch):
        def interrupt(*_, **__):
            raise KeyboardInterrupt

        url = server.serve("/data", DATA)
        with monkeypatch.context() as patch:
            patch.setattr(transfer, "verify", interrupt)
            with pytest.raises(KeyboardInterrupt):
                fetch(url, md5=MD5)
        assert fetch(url, md5=MD5).read_bytes() == DATA
        assert ranges(server) == [None, "bytes=49999-"]

    def test_an_old_modification_date_allows_a_resume(self, server):
        dated = {"ETag": None, "Last-Modified": formatdate(1e9, usegmt=True)}
        url = server.serve("/data", Reply(DATA, headers=dated, drop_after=30_000))
        assert fetch(url).read_bytes() == DATA
        assert ranges(server) == [None, "bytes=29999-"]

    @pytest.mark.parametrize(
        "answer",
        [
            Reply(DATA, ranges="ignore"),
            Reply(status=416),
            Reply(DATA, headers={"Content-Range": "bytes 10-49999/50000"}),
            Reply(DATA, headers={"Content-Range": "bytes 20000-59999/60000"}),
            Reply(DATA, headers={"Content-Range": None}),
        ],
        ids=["range ignored", "416", "wrong start", "wrong length", "no range"],
    )
    def test_a_bad_answer_to_range_starts_the_file_again(self, server, answer):
        assert fetch(server.serve("/data", CUT, answer, DATA)).read_bytes() == DATA
        assert ranges(server)[2:] in ([], [None])

    @pytest.mark.parametrize("mode", ["honour", "ignore If-Range"])
    @pytest.mark.parametrize(
        "headers",
        [
            {},
            {"ETag": None},
            {"ETag": 'W/"same"'},
            {"ETag": None, "Last-Modified": formatdate(time.time() + 3600, usegmt=True)},
        ],
        ids=["etag", "no validator", "weak etag", "recent date"],
    )
    def test_a_file_that_changed_is_never_spliced(self, server, headers, mode):
        old = Reply(DATA, headers=headers, drop_after=20_000)
        url = server.serve("/data", old, Reply(OTHER, headers=headers, ranges=mode))
        assert fetch(url).read_bytes() == OTHER

    def test_damaged_earlier_bytes_are_fetched_again(self, server, cache):
        refusal(url := server.serve("/data", CUT, Reply(status=404), DATA))
        next(cache.rglob(".received")).write_bytes(bytes(20_000))
        assert fetch(url, md5=MD5).read_bytes() == DATA


class TestRetries:
    def test_404_is_not_tried_again(self, server):
        assert "404 Not Found" in refusal(f"{server.origin}/data")
        assert len(server.requests) == 1

    def test_503_is_tried_five_times_with_backoff(self, server, waits):
        assert "503 Service Unavailable" in refusal(server.serve("/data", Reply(status=503)))
        assert (len(server.requests), waits) == (5, [2, 4, 8])

    def test_a_hang_up_before_any_answer_is_tried_again(self, server):
        assert fetch(server.serve("/data", Reply(silent=True), DATA)).read_bytes() == DATA

    def test_retry_after_is_obeyed_up_to_a_cap(self, server, waits):
        values = ["7", formatdate(time.time() + 60, usegmt=True), "86400"]
        replies = [Reply(status=429, headers={"Retry-After": value}) for value in values]
        assert fetch(server.serve("/data", *replies, DATA)).read_bytes() == DATA
        assert waits == [7, pytest.approx(60, abs=5), 120]

    def test_attempts_that_make_headway_are_not_counted(self, server, monkeypatch):
        url = server.serve("/data", Reply(DATA, drop_after=3000))
        assert "kept dropping" in refusal(url)
        assert len(server.requests) == 5
        monkeypatch.setattr(transfer, "HEADWAY_BYTES", 2000)
        assert fetch(url).read_bytes() == DATA

    def test_no_network_fails_at_once_with_the_ways_out(self, cache, dead_origin, waits):
        message = refusal(url := f"{dead_origin}/news+aggregator.zip")
        for part in (url, "cannot be reached", str(cache / "news+aggregator.zip"), "make demo"):
            assert part in message
        assert not waits

    def test_a_connect_timeout_is_not_tried_again(self, dead_origin, waits, monkeypatch):
        def time_out(address, timeout, **_):
            assert timeout <= 5
            raise TimeoutError

        monkeypatch.setattr(urllib3.util.connection, "create_connection", time_out)
        assert "cannot be reached" in refusal(f"{dead_origin}/data")
        assert not waits

    def test_a_failed_tls_handshake_is_named(self, server):
        assert "TLS" in refusal(server.origin.replace("http", "https") + "/data")


class TestBodies:
    def test_a_redirect_is_followed_and_resumed_under_the_first_name(self, server):
        moved = Reply(status=302, headers={"Location": server.serve("/blob", CUT, DATA)})
        path = fetch(server.serve("/data", moved))
        assert (path.name, path.read_bytes()) == ("data", DATA)
        assert ranges(server)[-1] == "bytes=19999-"

    @pytest.mark.parametrize(
        ("location", "cause"),
        [("/data", "in a loop"), ("file:///data", "not valid"), ("http://[", "not valid")],
    )
    def test_a_bad_redirect_is_refused(self, server, location, cause):
        moved = Reply(status=302, headers={"Location": location})
        assert cause in refusal(server.serve("/data", moved))

    @pytest.mark.parametrize(
        ("name", "body", "expected"),
        [("a.zip", ZIP, {}), ("a.gz", GZIP, {}), ("a", DATA, {"size": 50_000})],
        ids=["zip", "gzip", "size"],
    )
    def test_a_cut_is_noticed_without_content_length(self, server, cache, name, body, expected):
        cut = Reply(body, framing="close", drop_after=len(body) - 4)
        url = server.serve(f"/{name}", cut, Reply(body, framing="close"))
        assert "the file was refused" in refusal(url, **expected)
        assert not stored(cache)
        assert fetch(url, **expected).read_bytes() == body

    @pytest.mark.parametrize(
        ("name", "sent", "file"),
        [
            ("a.csv", GZIP, DATA),
            ("a.gz", GZIP, GZIP),
        ],
        ids=["packed on the way", "label of a .gz"],
    )
    def test_a_gzip_content_encoding_gives_the_file_itself(self, server, name, sent, file):
        labelled = {"Content-Encoding": "gzip"}
        replies = Reply(sent, headers=labelled, drop_after=30_000), Reply(sent, headers=labelled)
        assert fetch(server.serve(f"/{name}", *replies), size=len(file)).read_bytes() == file
        assert server.requests[0].headers["Accept-Encoding"] == "identity"

    @pytest.mark.parametrize("encoding", ["br", "gzip"])
    def test_a_content_encoding_that_cannot_be_unpacked_is_refused(self, server, encoding):
        reply = Reply(DATA, headers={"Content-Encoding": encoding})
        assert "Content-Encoding cannot be unpacked" in refusal(server.serve("/data", reply))

    @pytest.mark.parametrize(
        "reply",
        [
            Reply(DATA, stall_after=0),
            Reply(DATA, framing="chunked"),
            Reply(gzip.compress(bytes(50_000)), headers={"Content-Encoding": "gzip"}),
            Reply(zipped(bytes(50_000), zipfile.ZIP_DEFLATED)),
        ],
        ids=["announced", "unannounced", "gzip", "zip"],
    )
    def test_a_file_past_the_limit_is_refused(self, server, cache, monkeypatch, reply):
        monkeypatch.setattr(limits, "DOWNLOAD_BYTES", 10_000)
        assert "limit of 10,000 bytes" in refusal(server.serve("/data", reply))
        assert not stored(cache)

    @pytest.mark.parametrize("framing", ["length", "chunked"])
    def test_a_large_file_of_the_wrong_size_is_refused_before_its_end(self, server, framing):
        reply = Reply(DATA * 40, framing=framing, stall_after=1_500_000)
        assert "50,000" in refusal(server.serve("/data", reply), size=50_000)
        assert len(server.requests) == 1

    @pytest.mark.parametrize("place", [2, 10, 5000, -6])
    def test_a_damaged_gzip_file_is_refused(self, server, place):
        body = bytearray(GZIP)
        body[place] = 0xFF
        assert "not a whole" in refusal(server.serve("/a.gz", Reply(bytes(body), framing="close")))

    def test_progress_is_reported(self, server, monkeypatch, capsys):
        monkeypatch.setattr(progress, "SECONDS_BETWEEN_LINES", 0)
        fetch(server.serve("/data", DATA))
        assert "data: 100% 0.1 MB" in capsys.readouterr().err


class TestUrls:
    @pytest.mark.parametrize(
        "url", ["file:///data", "ftp://127.0.0.1/data", "data", "", "http://", "http://[/data"]
    )
    def test_only_http_and_https_are_fetched(self, url, monkeypatch):
        monkeypatch.delattr(requests, "Session")
        assert "not a valid http:// or https:// URL" in refusal(url)

    def test_variables_reach_the_server_unchanged(self, server, monkeypatch):
        monkeypatch.setenv("TOKEN", token := "a/b+c@d#e&f=")
        url = server.serve("/data", DATA).replace("//", "//me:${TOKEN}@")
        fetch(url + "?token=${TOKEN}")
        (request,) = server.requests
        assert parse_qs(urlsplit(request.path).query) == {"token": [token]}
        credentials = base64.b64decode(request.headers["Authorization"].split()[1])
        assert credentials.decode() == f"me:{token}"

    def test_a_missing_variable_is_named(self, dead_origin, monkeypatch):
        monkeypatch.delenv("TOKEN", raising=False)
        assert "Set TOKEN in the environment" in refusal(dead_origin + "/data?token=${TOKEN}")

    def test_a_whole_url_in_a_variable_keeps_its_format(self, server, monkeypatch):
        monkeypatch.setenv("LINK", server.serve(f"/{SECRET}.csv.gz", GZIP) + "?sig=1")
        assert fetch("${LINK}").name == "LINK.csv.gz"

    @pytest.mark.parametrize(
        "fault", ["none", "dropped", "403", "unreachable", "bad redirect", "bad header"]
    )
    def test_no_secret_is_shown_or_stored(
        self, server, cache, dead_origin, monkeypatch, caplog, capsys, fault
    ):
        def redirect(origin):
            return Reply(status=302, headers={"Location": f"{origin}/blob?sig={SECRET}"})

        replies = {
            "none": Reply(DATA),
            "dropped": Reply(DATA, drop_after=10),
            "403": Reply(status=403),
            "unreachable": redirect(dead_origin),
            "bad redirect": redirect("nothing://127.0.0.1"),
            "bad header": Reply(DATA, headers={"not a\tname": "x"}),
        }
        caplog.set_level(logging.DEBUG)
        caplog.set_level(logging.DEBUG, "urllib3")
        monkeypatch.setenv("TOKEN", SECRET)
        server.serve(f"/{SECRET}", replies[fault])
        url = server.origin.replace("//", f"//me:{SECRET}@") + "/${TOKEN}?token=" + SECRET
        try:
            outcome = fetch(url)
        except NewsdeskError as error:
            outcome = error
        assert server.requests
        assert getattr(outcome, "__context__", None) is None
        seen = [outcome, caplog.text, capsys.readouterr(), *cache.rglob("*")]
        assert SECRET not in repr(seen + [path.read_bytes() for path in stored(cache)])

    @pytest.mark.parametrize(
        ("url", "secret", "shown"),
        [
            ("https://h/a+b.zip", False, "https://h/a+b.zip"),
            ("https://h:8/p@1/a#top", False, "https://h:8/p@1/a"),
            ("https://h:8?to=a@b", False, "https://h:8?to=***"),
            ("https://[::1]:8/p@1", False, "https://[::1]:8/p@1"),
            ("https://h/a?author=me&keyword=x", False, "https://h/a?author=***&keyword=***"),
            ("https://me:${PASSWORD}@h/a", False, "https://h/a"),
            ("https://${TOKEN}@h/a?sig=${SIG}", False, "https://h/a?sig=***"),
            ("https://h/a?c2VjcmV0==", False, "https://h/a?***"),
            ("https://me:pw@h/a", True, "https://h/a"),
            ("https://${USER}:p@w@h/a", True, "https://h/a"),
            ("https://me:p/w#?@h/a", True, "https://h/a"),
            ("https://token@h/a", True, "https://h/a"),
            ("https://token:@h/a", True, "https://h/a"),
            ("me:pw@h/a", True, "h/a"),
            ("https://h/a?v=1&access_token=t", True, "https://h/a?v=***&access_token=***"),
            ("https://h/a?X-Amz-Signature=s", True, "https://h/a?X-Amz-Signature=***"),
            ("https://h/a?apiKey=k", True, "https://h/a?apiKey=***"),
        ],
    )
    def test_literal_secrets_are_recognized_and_redacted(self, url, secret, shown):
        assert (has_secret(url), redact(url)) == (secret, shown)
