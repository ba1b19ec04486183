"""Ways to watch and hold up a real server."""

import http.client
import shutil
import socket
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

SMALL = {"text": "Owls hunt."}
PLAIN = {"Content-Type": "text/plain"}


def program(name):
    """A program beside this Python, where CI unpacks it, or on the path. Without it the test is skipped."""
    return (
        shutil.which(name, path=Path(sys.executable).parent)
        or shutil.which(name)
        or pytest.skip(f"needs {name}")
    )


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def scrape(client):
    """Each sample by its name and label values."""
    families = text_string_to_metric_families(client.get("/metrics").text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def metric(client, *key):
    return scrape(client)[key]


def processed(client):
    return sum(value for key, value in scrape(client).items() if key[0] == "ccg_sentences_total")


def error_of(reply, status):
    assert reply.status_code == status
    (error,) = reply.json().values()
    assert error.keys() == {"code", "message", "field"}
    return error


@contextmanager
def stopped_workers(server):
    workers = server.children()
    for worker in workers:
        worker.suspend()
    try:
        yield workers
    finally:
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                worker.resume()


def open_post(client, path, *headers):
    """A socket that has sent a request's head, for what an HTTP library will not do."""
    connection = socket.create_connection((client.base_url.host, client.base_url.port), timeout=60)
    keys = [f"Authorization: {key}" for key in client.headers.get_list("authorization")]
    connection.sendall("\r\n".join([f"POST {path} HTTP/1.1", "Host: test", *keys, *headers, "", ""]).encode())
    return connection


def reply_on(connection):
    reply = http.client.HTTPResponse(connection)
    reply.begin()
    return reply


def chunk(data):
    return b"%x\r\n%b\r\n" % (len(data), data)
