import json
import socket
import time
from http.client import HTTPConnection

import pytest

from newsdesk import limits
from newsdesk.errors import NewsdeskError
from tests.serving.running import serving


def begin(port, length, path="/predict"):
    connection = HTTPConnection("127.0.0.1", port, timeout=60)
    connection.request("POST", path, headers={"Content-Length": length})
    return connection


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_the_server_refuses_unread_finishes_on_sigterm_and_logs_nothing(folders, tmp_path):
    body = json.dumps({"texts": ["Central bank holds rates"]}).encode()
    with serving(folders["ngrams"], tmp_path) as (process, port):
        unfinished = begin(port, len(body))
        begin(port, len(body)).close()
        assert begin(port, 0, "/secret?text=secret").getresponse().status == 404
        assert begin(port, limits.REQUEST_BYTES + 1).getresponse().status == 413

        process.terminate()
        while is_open(port):
            time.sleep(0.02)
        unfinished.send(body)
        assert json.load(unfinished.getresponse())["predictions"][0]["label"] == "b"
        assert (process.stdout.read(), process.wait(60)) == ("", 0)


def test_a_port_that_is_taken_is_named(newsdesk, folders):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(NewsdeskError, match=f"in use.*{port}.*--port"):
            newsdesk("serve", folders["ngrams"], "--port", port)
