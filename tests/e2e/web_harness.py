"""Starts a coordinator with its dashboard, and talks HTTP to it."""

import http.client
import json
import re
import ssl
import subprocess
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

from harness import DRAGNET, ROOT, wait_for

EIGHTEENS = ROOT / "examples/sudoku/18-clues.txt"
ENDLESS = ("queens", 14, "--queens", 8, "--method", "brute", "--count-only")
MARKUP = '<img src=x onerror="alert(1)"><script>alert(2)</script>\\"&amp;'
# Dragnet with one problem that the page has never heard of.
TOY_DRAGNET = Path(DRAGNET).parent / "tests/web/toy_dragnet"


class Site:
    def __init__(self, url):
        self.url = url
        self.port = urlsplit(url).port
        self.tls = None
        self.headers = {}

    def request(self, method, path, body=None, headers=None):
        if self.tls:
            link = http.client.HTTPSConnection("127.0.0.1", self.port, timeout=60, context=self.tls)
        else:
            link = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        body = json.dumps(body) if isinstance(body, dict) else body
        link.request(method, path, body, {**self.headers, **(headers or {})})
        with link.getresponse() as reply:
            return SimpleNamespace(status=reply.status, headers=reply.headers, body=reply.read())

    def call(self, method, path, body=None, status=200, headers=None):
        reply = self.request(method, path, body, headers)
        assert reply.status == status, reply.body
        return json.loads(reply.body)

    def get(self, path, **options):
        return self.call("GET", path, **options)

    def post(self, path, body=None, **options):
        return self.call("POST", path, body, **options)

    def page(self, path):
        """A page of results, once it is ready."""
        return wait_for(lambda: (page := self.get(path))["ready"] and page)

    def finished(self, job):
        return wait_for(lambda: (now := self.get(f"/api/jobs/{job}"))["state"] == "done" and now)


def start_site(cluster, *args, http="127.0.0.1:0"):
    """Starts the cluster's coordinator, or starts it again, with a dashboard."""
    log = cluster.state.with_name("coordinator.log")
    with log.open("w") as file:
        where = ["--state", cluster.state, "--listen", cluster.address, "--http", http]
        cluster.coordinator = cluster.spawn("coordinator", *where, *args, stderr=file)
    wait_for(lambda: "listening on" in log.read_text() or cluster.coordinator.poll() is not None)
    found = re.search(r"dashboard is at (\S+)", log.read_text())
    assert found, log.read_text()
    access = json.loads((cluster.state / "client.access").read_text())
    cluster.address = access["address"]
    site = Site(found[1])
    site.log = log
    site.token = access.get("token")
    if site.url.startswith("https"):
        site.tls = ssl.create_default_context(cadata=access["certificate"])
        site.tls.check_hostname = False
    return site


def start_ui(cluster, *args, program=DRAGNET):
    """Starts `dragnet ui` as one of the cluster's processes."""
    process = subprocess.Popen([program, "ui", *map(str, args)], stdout=subprocess.PIPE, text=True)
    cluster.processes.append(process)
    site = Site(process.stdout.readline().strip())
    site.process = process
    site.token = site.url.partition("?token=")[2]
    site.headers = {"Authorization": f"Bearer {site.token}"}
    return site


def submission(problem, **options):
    kind = f"type.googleapis.com/dragnet.v1.{problem.capitalize()}Options"
    return {"problem": problem, "options": {"@type": kind, **options}}
