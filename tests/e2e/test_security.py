"""TLS, tokens and roles."""

import json
import stat
import subprocess
from pathlib import Path

import grpc
import pytest
from harness import answer, dragnet, wait_for
from rpc import NO_PROXY, protocol, secure_channel

Code = grpc.StatusCode
REFLECTION = "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
HEALTH = "/grpc.health.v1.Health/"


@pytest.fixture
def secured(stopped_cluster):
    stopped_cluster.start_coordinator("--secure", stderr=Path("coordinator.log").open("w"))
    return stopped_cluster


def access(cluster, role):
    return json.loads((cluster.state / f"{role}.access").read_text())


def altered(cluster, role, **fields):
    Path("altered.access").write_text(json.dumps({**access(cluster, role), **fields}))
    return ["--access", "altered.access"]


def another_certificate():
    dragnet("keys", "--state", "another")
    return json.loads(Path("another/client.access").read_text())["certificate"]


def outcome(channel, method, token):
    """How a call with one empty message ends."""
    metadata = [("authorization", f"Bearer {token}")] if token is not None else []
    replies = channel.stream_stream(method)(iter([b""]), metadata=metadata, timeout=60)
    try:
        list(replies)
    except grpc.RpcError as error:
        return error.code()
    return Code.OK


def test_every_rpc_refuses_all_but_its_own_roles_token(secured):
    tokens = {role: access(secured, role)["token"] for role in ("client", "worker")}
    methods = [*protocol().methods, REFLECTION]
    assert len(methods) >= 18
    with secure_channel(secured.state / "client.access") as channel:
        for method in methods:
            right, other = ("worker", "client") if ".Workers/" in method else ("client", "worker")
            token = tokens[right]
            for wrong in (None, "", "0" * len(token), token[:-1], token + "0"):
                assert outcome(channel, method, wrong) == Code.UNAUTHENTICATED, method
            assert outcome(channel, method, tokens[other]) == Code.PERMISSION_DENIED, method
            refusals = (Code.UNAUTHENTICATED, Code.PERMISSION_DENIED, Code.UNAVAILABLE)
            assert outcome(channel, method, token) not in refusals, method
        assert outcome(channel, HEALTH + "Check", None) == Code.OK
        assert outcome(channel, HEALTH + "Watch", None) == Code.UNAUTHENTICATED


def test_every_rpc_fails_with_a_wrong_certificate_or_without_tls(secured):
    for channel in (
        secure_channel(secured.state / "client.access", another_certificate()),
        grpc.insecure_channel(secured.address, NO_PROXY),
    ):
        with channel:
            for method in [*protocol().methods, REFLECTION, HEALTH + "Check"]:
                token = access(secured, "worker" if ".Workers/" in method else "client")["token"]
                assert outcome(channel, method, token) == Code.UNAVAILABLE, method


@pytest.mark.parametrize("role, command", [("client", ["queens", 8]), ("worker", ["worker"])])
def test_a_refused_command_exits_1_and_says_why(secured, role, command):
    other = "worker" if role == "client" else "client"
    for fields, reason in [
        ({"token": "0" * 64}, "token is wrong"),
        ({"token": access(secured, other)["token"]}, f"use {role}.access"),
        ({"certificate": another_certificate()}, "does not have the certificate"),
    ]:
        assert reason in dragnet(*command, *altered(secured, role, **fields), status=1).stderr
    assert (
        secured.workers() == {} and dragnet("jobs", "list", "--json", *secured.flags).stdout == ""
    )


def test_a_client_without_the_access_file_is_told_to_use_it(secured):
    assert "--access" in dragnet("jobs", "list", "--coordinator", secured.address, status=1).stderr


def test_keys_are_private_lasting_and_never_shown(secured, monkeypatch):
    monkeypatch.setenv("SPDLOG_LEVEL", "debug")
    before = access(secured, "client")
    secured.coordinator.kill()
    secured.coordinator.wait()
    secured.start_coordinator("--secure", stderr=Path("coordinator.log").open("a"))
    assert access(secured, "client") == before
    worker = secured.start_worker(stderr=Path("worker.log").open("w"))
    # Dialled by address, though the certificate is for a name.
    done = dragnet("queens", 8, *secured.flags, "--coordinator", secured.address)
    assert "4,860" in done.stdout
    seen = done.stdout + done.stderr + dragnet("keys", "--state", secured.state).stdout
    seen += Path("coordinator.log").read_text() + Path("worker.log").read_text()
    for process in (worker, secured.coordinator):
        seen += Path(f"/proc/{process.pid}/cmdline").read_text()
    for role in ("client", "worker"):
        assert access(secured, role)["token"] not in seen
        assert "PRIVATE KEY" not in (secured.state / f"{role}.access").read_text()
    for name in ("client.access", "worker.access", "keys.json"):
        assert stat.S_IMODE((secured.state / name).stat().st_mode) == 0o600


def test_a_replaced_token_stops_working_at_once(stopped_cluster):
    cluster = stopped_cluster
    cluster.start_coordinator("--secure", "--lease", 4)
    stale = cluster.start_worker(*altered(cluster, "worker"))
    current = cluster.start_worker()
    client_token = access(cluster, "client")["token"]
    dragnet("keys", "--state", cluster.state, "--replace", "worker")
    wait_for(lambda: list(cluster.workers()) == [current.name])
    assert answer("queens", 8, *cluster.flags)["workers"] == 1
    assert stale.name not in cluster.workers()

    dragnet("keys", "--state", cluster.state, "--replace", "client")
    old = altered(cluster, "client", token=client_token)
    assert "replaced" in dragnet("jobs", "list", *old, status=1).stderr
    assert cluster.show(1)["state"] == "done"
    assert (
        "Stop it" in dragnet("keys", "--state", cluster.state, "--replace", "all", status=1).stderr
    )


def openssl(*args):
    subprocess.run(["openssl", *args], check=True, capture_output=True)


def test_a_certificate_of_ones_own(stopped_cluster):
    new = ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes"]
    openssl(*new, "-subj", "/CN=Lab authority", "-keyout", "lab.key", "-out", "lab.pem")
    signed = ["-CA", "lab.pem", "-CAkey", "lab.key", "-addext", "subjectAltName=DNS:*.lab.test"]
    openssl(*new, "-subj", "/CN=head", *signed, "-keyout", "head.key", "-out", "head.pem")
    own = ["--certificate", "head.pem", "--key", "head.key"]

    refused = ["coordinator", "--state", "unused", "--listen", "127.0.0.1:0", "--http", "off"]
    assert "--authority" in dragnet(*refused, *own, status=2).stderr
    assert "does not belong" in dragnet(*refused, *own[:3], "lab.key", status=2).stderr

    # As Windows saves it, and with the authority's key left in the same file.
    both = Path("lab.pem").read_text() + Path("lab.key").read_text()
    Path("both.pem").write_text(both, encoding="utf-8-sig", newline="\r\n")
    stopped_cluster.start_coordinator(*own, "--authority", "both.pem")
    stopped_cluster.start_worker()
    assert answer("queens", 8, *stopped_cluster.flags)["solutions"] == 4860
    assert access(stopped_cluster, "client")["certificate"] == Path("lab.pem").read_text()


def test_keys_made_beforehand_serve_from_a_file_of_their_own(stopped_cluster):
    dragnet("keys", "--state", "secret")
    stopped_cluster.start_coordinator("--keys", "secret/keys.json", "--access-dir", "shared")
    made = ["--access", "secret/client.access", "--coordinator", stopped_cluster.address]
    stopped_cluster.start_worker("--access", "shared/worker/worker.access")
    assert answer("queens", 8, *made)["solutions"] == 4860


def test_damaged_keys_are_refused_and_left_alone():
    dragnet("keys", "--state", "state")
    damaged = Path("state/keys.json").read_text()[:-50]
    Path("state/keys.json").write_text(damaged)
    start = ["coordinator", "--state", "state", "--listen", "127.0.0.1:0", "--http", "off"]
    assert "keys.json" in dragnet(*start, "--secure", status=2).stderr
    assert Path("state/keys.json").read_text() == damaged
