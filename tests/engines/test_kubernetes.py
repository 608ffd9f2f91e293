"""The manifests, on a real API server and controller manager.

No kubelet runs. The commands of the pods that the controllers make are run from the image instead.
"""

import base64
import json
import os
import re
import secrets
import shutil

import pytest
from containers import Network, image_settings
from sandbox import Sandbox, conda_tools, run, wait_for

pytestmark = pytest.mark.usefixtures("image")


class ControlPlane:
    def __init__(self, sandbox, folder):
        self.sandbox = sandbox
        self.tools = conda_tools("kubernetes-server", "kubernetes-client", "etcd")
        self.config = f"--kubeconfig={folder}/config"
        self.cache = f"--cache-dir={folder}/cache"
        token, key = secrets.token_hex(), folder / "accounts.key"
        (folder / "tokens").write_text(f"{token},admin,admin,system:masters\n")
        run("openssl", "genrsa", "-out", key, 2048)
        cluster = {"server": "https://127.0.0.1:6443"}
        cluster["certificate-authority"] = f"{folder}/apiserver.crt"
        config = {
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        (folder / "config").write_text(json.dumps(config))

        def start(name, *flags):
            sandbox.spawn(self.tools / name, *flags, log=folder / f"{name}.log")

        start("etcd", f"--data-dir={folder}/etcd", "--unsafe-no-fsync")
        start(
            "kube-apiserver",
            "--etcd-servers=http://127.0.0.1:2379",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--cert-dir={folder}",
            f"--token-auth-file={folder}/tokens",
            f"--service-account-key-file={key}",
            f"--service-account-signing-key-file={key}",
            "--service-account-issuer=https://kubernetes.default.svc",
        )
        wait_for(lambda: self.kubectl("get", "--raw=/readyz", status=None).stdout == "ok")
        controllers = "--controllers=deployment,job,replicaset,serviceaccount,statefulset"
        start("kube-controller-manager", self.config, controllers, "--secure-port=0")
        wait_for(lambda: self.items("serviceaccounts"))
        levels = [f"pod-security.kubernetes.io/{mode}=restricted" for mode in ("enforce", "warn")]
        self.kubectl("label", "namespace", "default", *levels)

    def kubectl(self, *args, **options):
        return self.sandbox.run(self.tools / "kubectl", self.config, self.cache, *args, **options)

    def apply(self, folder, *flags, **options):
        strict = ["--validate=strict", "--warnings-as-errors"]
        return self.kubectl("apply", *strict, "-k", folder, *flags, **options)

    def items(self, *args):
        return json.loads(self.kubectl("get", *args, "--output=json").stdout)["items"]

    def pods(self, component, count):
        label = f"--selector=app.kubernetes.io/component={component}"
        return wait_for(lambda: len(pods := self.items("pods", label)) == count and pods)


class Node:
    """Does for a pod's container what a kubelet would."""

    def __init__(self, plane, network):
        self.plane = plane
        self.network = network

    def mount(self, pod, mount):
        (volume,) = [each for each in pod["spec"]["volumes"] if each["name"] == mount["name"]]
        claim = volume.get("persistentVolumeClaim", {}).get("claimName")
        path = self.network.folder / (claim or f"{pod['metadata']['name']}-{volume['name']}")
        path.mkdir(exist_ok=True)
        if secret := volume.get("secret"):
            stored = self.plane.kubectl("get", "secret", secret["secretName"], "--output=json")
            for name, data in json.loads(stored.stdout)["data"].items():
                (path / f"..{name}").write_bytes(base64.b64decode(data))
                (path / f"..{name}").chmod(secret["defaultMode"])
                (path / name).symlink_to(f"..{name}")
        for each in [path, *(path.glob("..*"))]:
            os.chown(each, 0, pod["spec"]["securityContext"]["fsGroup"])
        path.chmod(0o2775)
        return f"{path}:{mount['mountPath']}:{'ro' if mount.get('readOnly') else 'rw'}"

    def start(self, pod, kind="containers"):
        (spec,) = pod["spec"][kind]
        # The one variable with no value of its own is the one that the Job controller adds.
        index = (
            pod["metadata"].get("annotations", {}).get("batch.kubernetes.io/job-completion-index")
        )
        variables = {each["name"]: each.get("value", index) for each in spec.get("env", [])}
        words = spec.get("command", image_settings()["Entrypoint"]) + spec.get("args", [])
        container = self.network.add([self.mount(pod, m) for m in spec["volumeMounts"]], variables)
        container.start(*(re.sub(r"\$\((\w+)\)", lambda m: variables[m[1]], w) for w in words))
        return container

    def probe(self, container, spec, probe):
        get = spec[probe]["httpGet"]
        (port,) = [each["containerPort"] for each in spec["ports"] if each["name"] == get["port"]]
        url = f"{get['scheme']}://{container.address}:{port}{get['path']}"
        # Like the kubelet, it has no token and does not check the certificate.
        curl = ["curl", "--insecure", "--fail", "--noproxy", "*", url]
        return self.network.sandbox.run(*curl, status=None).returncode == 0


@pytest.fixture(scope="module")
def plane(tmp_path_factory):
    with Sandbox() as sandbox:
        yield ControlPlane(sandbox, tmp_path_factory.mktemp("control-plane"))


@pytest.fixture(scope="module")
def manifests(sources, tmp_path_factory):
    """A copy, with the keys that the docs say to make."""
    folder = tmp_path_factory.mktemp("manifests")
    shutil.copytree(sources / "deploy/kubernetes", folder, dirs_exist_ok=True)
    os.chown(folder / "cluster", 7411, 7411)
    with Sandbox() as sandbox, Network(sandbox, folder, ["unused"]) as network:
        keys = ["keys", "--state=/cluster/keys", "--advertise=dragnet-coordinator:7411"]
        network.add([f"{folder}/cluster:/cluster"], {}).run("dragnet", *keys)
    return folder


@pytest.fixture
def node(plane, sandbox, tmp_path):
    with Network(sandbox, tmp_path, ["dragnet-coordinator"]) as network:
        yield Node(plane, network)


@pytest.mark.parametrize("name, objects", [("cluster", 6), ("shards", 4)])
def test_the_dry_run_passes(plane, manifests, name, objects):
    shown = plane.apply(manifests / name, "--dry-run=server").stdout
    assert shown.count("(server dry run)") == objects


def test_the_dry_run_would_catch_a_misspelt_field(plane, manifests, tmp_path):
    job = shutil.copytree(manifests / "shards", tmp_path / "shards") / "shards.yaml"
    job.write_text(job.read_text().replace("parallelism", "paralelism"))
    assert "paralelism" in plane.apply(job.parent, "--dry-run=server", status=1).stderr


def test_the_pods_of_the_cluster_find_4860(plane, manifests, node):
    plane.apply(manifests / "cluster")
    plane.kubectl("scale", "deployment/dragnet-worker", "--replicas=2")
    (pod,) = plane.pods("coordinator", 1)
    (service,) = plane.items("services", "--field-selector=metadata.name=dragnet-coordinator")
    assert service["spec"]["selector"].items() <= pod["metadata"]["labels"].items()
    coordinator = node.start(pod)
    for probe in ("startupProbe", "readinessProbe"):
        wait_for(lambda: node.probe(coordinator, pod["spec"]["containers"][0], probe), timeout=60)
    for worker in plane.pods("worker", 2):
        node.start(worker)
    wait_for(
        lambda: coordinator.run("dragnet", "workers", "list", "--json").stdout.count("\n") == 2
    )
    assert "4,860" in coordinator.run("dragnet", "queens", 8).stdout


def test_the_pods_of_the_shards_find_4860(plane, manifests, node):
    first = plane.apply(manifests / "shards", "--selector=app.kubernetes.io/component=files")
    assert first.stdout.count("created") == 2 and not plane.items("jobs")
    plane.apply(manifests / "shards")
    plane.kubectl("patch", "job/dragnet-shards", '--patch={"spec": {"parallelism": 8}}')
    (merge,) = plane.pods("merge", 1)
    waiting = node.start(merge, "initContainers")
    for pod in plane.pods("shards", 8):
        assert waiting.process.poll() is None
        shard = node.start(pod)
        assert shard.process.wait(120) == 0, shard.log.read_text()
    assert waiting.process.wait(60) == 0
    merging = node.start(merge)
    assert merging.process.wait(120) == 0
    assert "4,860" in merging.log.read_text()
    files = node.start(*plane.pods("files", 1))
    assert files.run("tar", "-cf", "-", "/data/results.txt").stdout.count("\n") == 4860

    count = "dragnet queens 8 --queens 5 --count-only --shard 0/1 --output 0.shard"
    files.run("sh", "-ec", f"cd /data; rm *.shard; {count}")
    counting = node.start(merge)
    assert counting.process.wait(120) == 0 and "4,860" in counting.log.read_text()
