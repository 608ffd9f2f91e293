"""The image, run with the commands, volumes and health checks that Compose resolves."""

import json
import signal
from pathlib import Path

import pytest
from containers import BUILDAH, IMAGE, Network, image_settings
from sandbox import conda_tools, run, wait_for

pytestmark = pytest.mark.usefixtures("image")


@pytest.fixture(scope="module")
def services(sources):
    compose = conda_tools("docker-compose") / "docker-compose"
    resolved = run(compose, "--profile=client", "config", "--format=json", cwd=sources)
    assert resolved.stderr == ""
    return json.loads(resolved.stdout)["services"]


class Stack:
    """Does for each service what `docker compose up` would."""

    def __init__(self, network, services):
        self.network = network
        self.services = services
        self.entrypoint = image_settings()["Entrypoint"]

    def volume(self, mount):
        """As in Docker, a new volume starts as the image's folder, with its owner and mode."""
        path = self.network.folder / mount["source"]
        if not path.exists():
            container = run(*BUILDAH, "from", "--pull=never", IMAGE).stdout.strip()
            run(
                "cp", "-a", run(*BUILDAH, "mount", container).stdout.strip() + mount["target"], path
            )
            run(*BUILDAH, "rm", container)
        return f"{path}:{mount['target']}:{'ro' if mount.get('read_only') else 'rw'}"

    def create(self, name):
        service = self.services[name]
        container = self.network.add(
            map(self.volume, service["volumes"]), service.get("environment", {})
        )
        container.service = service
        return container

    def start(self, container):
        container.start(*self.entrypoint, *container.service["command"])
        wait_for(lambda: self.healthy(container), timeout=90)
        return container

    def healthy(self, container):
        kind, *command = container.service["healthcheck"]["test"]
        assert kind == "CMD"
        return container.run(*command, status=None).returncode == 0


@pytest.fixture
def stack(sandbox, services, tmp_path):
    with Network(sandbox, tmp_path, ["coordinator"]) as network:
        stack = Stack(network, services)
        stack.coordinator = stack.start(stack.create("coordinator"))
        stack.workers = [stack.start(stack.create("worker")) for _ in range(2)]
        client = stack.create("client")
        stack.dragnet = lambda *args, **options: client.run(*stack.entrypoint, *args, **options)
        yield stack


def test_compose_builds_the_image_that_is_tested_here(services, sources):
    build = {"context": str(sources), "dockerfile": "deploy/docker/Dockerfile"}
    assert services["coordinator"]["build"] == build
    assert {f"localhost/{service['image']}" for service in services.values()} == {IMAGE}


def test_a_coordinator_and_two_workers_find_4860(stack):
    wait_for(lambda: len(stack.dragnet("workers", "list", "--json").stdout.splitlines()) == 2)
    assert "4,860" in stack.dragnet("queens", 8).stdout
    for container in [stack.coordinator, *stack.workers]:
        assert "Uid:\t7411\t7411" in Path(f"/proc/{container.pid()}/status").read_text()
    worker = stack.workers[0]
    assert worker.run("find", "/access", "/state", "-type", "f").stdout.split() == [
        "/access/worker/worker.access"
    ]
    worker.run("sh", "-c", "command -v g++ cmake", status=127)
    # TLS is on: a client that speaks plain gRPC gets nowhere.
    plain = ["--coordinator=coordinator:7411", "--insecure"]
    worker.run("dragnet", "jobs", "list", *plain, status=1)


def test_health_and_state_follow_a_restart(stack):
    job = json.loads(stack.dragnet("queens", 8, "--json").stdout)["job"]
    assert stack.coordinator.stop(signal.SIGTERM) == 0
    assert not stack.healthy(stack.coordinator)
    wait_for(lambda: not any(map(stack.healthy, stack.workers)), timeout=60)
    stack.start(stack.coordinator)
    wait_for(lambda: all(map(stack.healthy, stack.workers)), timeout=60)
    assert "4,860" in stack.dragnet("jobs", "watch", job).stdout
    assert stack.workers[0].stop(signal.SIGTERM) == 0
