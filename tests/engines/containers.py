"""Builds the image, and runs containers from it with no daemon: each has its own address."""

import json
import os
import signal

from chroots import COMPILER_CACHE, compiler_cache, minimal_tree, tree_with_git
from sandbox import CACHE, cached, descendants, run

IMAGE = "localhost/dragnet:local"
BUILDAH = ["buildah", f"--root={CACHE}/images", f"--runroot={CACHE}/images-run"]
BUILDAH += ["--storage-driver=overlay", "--cgroup-manager=cgroupfs"]


def import_tree(name, tree, environment):
    def make(_):
        container = run(*BUILDAH, "from", "scratch").stdout.strip()
        run(*BUILDAH, "add", container, tree, "/")
        for variable, value in {"PATH": "/usr/sbin:/usr/bin", **environment}.items():
            run(*BUILDAH, "config", f"--env={variable}={value}", container)
        run(*BUILDAH, "commit", "--rm", container, f"localhost/{name}")

    cached(f"image-{name}", make)
    return f"localhost/{name}"


def build_image(context, dockerfile="deploy/docker/Dockerfile"):
    """No registry is asked: debootstrap's trees stand in for debian:12-slim."""
    base = import_tree("base", minimal_tree(), {})
    build_base = import_tree("build-base", tree_with_git(), COMPILER_CACHE)
    options = ["--isolation=chroot", "--pull=never", "--layers", f"--tag={IMAGE}"]
    options += [f"--build-arg=BASE={base}", f"--build-arg=BUILD_BASE={build_base}"]
    options += [f"--volume={compiler_cache('ccache-debian')}:/ccache"]
    run(*BUILDAH, "build", *options, f"--file={context / dockerfile}", context)


def image_settings():
    return json.loads(run(*BUILDAH, "inspect", "--type=image", IMAGE).stdout)["OCIv1"]["config"]


class Network:
    """A bridge within a sandbox. `names` resolve to the first container that joins."""

    def __init__(self, sandbox, folder, names):
        self.sandbox = sandbox
        self.folder = folder
        self.containers = []
        (folder / "hosts").write_text(f"127.0.0.1 localhost\n192.0.2.2 {' '.join(names)}\n")
        script = "ip link add name switch up type bridge; ip addr add 192.0.2.1/24 dev switch"
        sandbox.run("sh", "-ec", script)

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        for container in self.containers:
            container.stop(signal.SIGKILL)
            self.sandbox.run(*BUILDAH, "rm", container.name)

    def add(self, volumes, environment):
        self.containers.append(Container(self, len(self.containers) + 2, volumes, environment))
        return self.containers[-1]


class Container:
    def __init__(self, network, number, volumes, environment):
        self.sandbox = network.sandbox
        self.address = f"192.0.2.{number}"
        self.log = network.folder / f"container-{number}.log"
        self.process = None
        self.name = self.sandbox.run(*BUILDAH, "from", "--pull=never", IMAGE).stdout.strip()
        script = f"""ip netns add c{number}
            ip link add v{number} type veth peer eth0 netns c{number}
            ip link set v{number} master switch up
            ip -n c{number} addr add {self.address}/24 dev eth0
            ip -n c{number} link set eth0 up
            ip -n c{number} link set lo up"""
        self.sandbox.run("sh", "-ec", script)
        self.sandbox.run(*BUILDAH, "copy", self.name, network.folder / "hosts", "/etc/hosts")
        self.enter = ["nsenter", f"--net=/run/netns/c{number}", *BUILDAH, "run", "--no-hosts"]
        self.enter += ["--isolation=chroot", "--cap-drop=all", f"--hostname=container-{number}"]
        self.enter += [f"--volume={mount}" for mount in volumes]
        self.enter += [f"--env={name}={value}" for name, value in environment.items()]
        self.enter += [self.name, "--"]

    def run(self, *command, **options):
        return self.sandbox.run(*self.enter, *command, timeout=300, **options)

    def start(self, *command):
        self.command = list(command)
        self.process = self.sandbox.spawn(*self.enter, *command, log=self.log)

    def pid(self):
        below = descendants(self.process.pid) if self.process else {}
        # buildah puts the whole path in place of the first word.
        return next((pid for pid, words in below.items() if words[1:] == self.command[1:]), None)

    def stop(self, number):
        """Signals the container's command, and returns its exit status."""
        if pid := self.pid():
            os.kill(pid, number)
        return self.process and self.process.wait(60)
