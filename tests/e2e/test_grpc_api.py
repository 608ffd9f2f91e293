"""A client written from the .proto files alone."""

import hashlib

import grpc
import pytest
from rpc import NO_PROXY, call, protocol

api = protocol()
DONE = api.JobStatus.DESCRIPTOR.fields_by_name["state"].enum_type.values_by_name["JOB_STATE_DONE"]


@pytest.fixture
def channel(cluster):
    with grpc.insecure_channel(cluster.address, NO_PROXY) as opened:
        yield opened


def submission(problem="queens", **options):
    request = api.SubmitJobRequest(problem=problem)
    request.options.Pack(api.QueensOptions(**options))
    return request


def test_submit_watch_and_read(channel, cluster):
    cluster.start_worker()
    (job,) = call(channel, "SubmitJob", submission(rows=8, columns=8), api.JobStatus)
    last = call(channel, "WatchJob", api.WatchJobRequest(id=job.id), api.JobStatus)[-1]
    found = api.QueensAnswer()
    assert last.state == DONE.number and last.answer.Unpack(found)
    assert (found.queens, found.solutions, found.classes) == (5, 4860, 638)
    batches = call(channel, "ReadResults", api.ReadResultsRequest(id=job.id), api.ResultBatch)
    assert sum(len(batch.lines) for batch in batches) == 4860


def test_bad_jobs_are_refused_and_harm_nothing(channel):
    garbled = submission()
    garbled.options.value = b"\xff"
    for request in (
        garbled,
        api.SubmitJobRequest(problem="queens"),
        submission("knights", rows=8, columns=8),
        submission(rows=8),
        submission(rows=2**32 - 1, columns=8),
        submission(rows=8, columns=8, queens=2**31),
        submission(rows=8, columns=8, method=77),
    ):
        with pytest.raises(grpc.RpcError) as refusal:
            call(channel, "SubmitJob", request, api.JobStatus)
        assert refusal.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert call(channel, "ListJobs", api.ListJobsRequest(), api.JobStatus) == []


def test_a_block_is_named_by_its_hash(channel):
    data = bytes(3 << 20)
    request = api.PutBlockRequest(data=data)
    (stored,) = call(channel, "PutBlock", request, api.PutBlockResponse)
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
