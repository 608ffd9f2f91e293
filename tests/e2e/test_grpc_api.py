"""A client written from the .proto files alone."""

import hashlib
import importlib
import subprocess
import sys
from types import SimpleNamespace

import grpc
import pytest
from harness import ROOT


@pytest.fixture(scope="module")
def protos(tmp_path_factory):
    out = tmp_path_factory.mktemp("protos")
    files = [f"dragnet/v1/{name}.proto" for name in ("jobs", "queens")]
    subprocess.run(["protoc", f"--python_out={out}", *files], cwd=ROOT / "proto", check=True)
    sys.path.insert(0, str(out))
    return SimpleNamespace(
        jobs=importlib.import_module("dragnet.v1.jobs_pb2"),
        queens=importlib.import_module("dragnet.v1.queens_pb2"),
    )


@pytest.fixture
def channel(cluster):
    with grpc.insecure_channel(cluster.address, [("grpc.enable_http_proxy", 0)]) as opened:
        yield opened


def call(channel, method, request, response):
    """Every reply, as a list: a unary call is a stream of one."""
    rpc = channel.unary_stream(
        f"/dragnet.v1.Jobs/{method}", type(request).SerializeToString, response.FromString
    )
    return list(rpc(request, timeout=60))


def submission(protos, problem="queens", **options):
    request = protos.jobs.SubmitJobRequest(problem=problem)
    request.options.Pack(protos.queens.QueensOptions(**options))
    return request


def test_submit_watch_and_read(protos, channel, cluster):
    jobs = protos.jobs
    cluster.start_worker()
    (job,) = call(channel, "SubmitJob", submission(protos, rows=8, columns=8), jobs.JobStatus)
    last = call(channel, "WatchJob", jobs.WatchJobRequest(id=job.id), jobs.JobStatus)[-1]
    found = protos.queens.QueensAnswer()
    assert last.state == jobs.JOB_STATE_DONE and last.answer.Unpack(found)
    assert (found.queens, found.solutions, found.classes) == (5, 4860, 638)
    batches = call(channel, "ReadResults", jobs.ReadResultsRequest(id=job.id), jobs.ResultBatch)
    assert sum(len(batch.lines) for batch in batches) == 4860


def test_bad_jobs_are_refused_and_harm_nothing(protos, channel):
    garbled = submission(protos)
    garbled.options.value = b"\xff"
    for request in (
        garbled,
        protos.jobs.SubmitJobRequest(problem="queens"),
        submission(protos, "knights", rows=8, columns=8),
        submission(protos, rows=8),
        submission(protos, rows=2**32 - 1, columns=8),
        submission(protos, rows=8, columns=8, queens=2**31),
        submission(protos, rows=8, columns=8, method=77),
    ):
        with pytest.raises(grpc.RpcError) as refusal:
            call(channel, "SubmitJob", request, protos.jobs.JobStatus)
        assert refusal.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert call(channel, "ListJobs", protos.jobs.ListJobsRequest(), protos.jobs.JobStatus) == []


def test_a_block_is_named_by_its_hash(protos, channel):
    data = bytes(3 << 20)
    request = protos.jobs.PutBlockRequest(data=data)
    (stored,) = call(channel, "PutBlock", request, protos.jobs.PutBlockResponse)
    assert stored.name == hashlib.sha256(data).hexdigest()


def test_health_and_reflection_are_on(channel):
    serving = b"\x08\x01"
    assert channel.unary_unary("/grpc.health.v1.Health/Check")(b"", timeout=60) == serving
    reflect = channel.stream_stream(
        "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo"
    )
    symbol = b"dragnet.v1.QueensOptions"
    list_services, file_containing_symbol = b"\x3a\x00", b"\x22%c%s" % (len(symbol), symbol)
    services, file = reflect(iter([list_services, file_containing_symbol]), timeout=60)
    assert b"dragnet.v1.Jobs" in services and b"dragnet/v1/queens.proto" in file
