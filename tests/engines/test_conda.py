"""./run as a user with no root, in a tree with no compiler and no library."""

import shutil
import ssl

import pytest
from chroots import Chroot, cache_folder, tree_with_git
from sandbox import CACHE

SEARCH = "queens 8 --local-workers 2"


@pytest.fixture(scope="module")
def tree():
    tree = Chroot.copy_of(tree_with_git(), CACHE / "conda")
    tree.run("useradd --create-home user")
    tree.add_repository("ccache-conda", owner="user")
    shutil.copy(shutil.which("micromamba"), tree.path / "usr/local/bin")
    shutil.copy(ssl.get_default_verify_paths().cafile, tree.path / "etc/authorities.pem")
    tree.mounts["/downloads"] = cache_folder("conda-downloads")
    tree.run("chown user: /downloads")
    tree.environment.update(
        HOME="/home/user",
        CONDA_PKGS_DIRS="/downloads",
        MAMBA_SSL_VERIFY="/etc/authorities.pem",
        CCACHE_COMPILERCHECK="content",
        # The C library of RHEL 7, the oldest that a cluster is likely to have.
        CONDA_OVERRIDE_GLIBC="2.17",
    )
    tree.first_run = tree.run(f"git clone file:///dragnet.git /src; /src/run {SEARCH}", user="user")
    return tree


def test_run_turns_to_conda_forge(tree):
    assert "conda-forge" in tree.first_run.stderr
    assert "4,860" in tree.first_run.stdout


def test_a_second_run_needs_no_network_and_builds_nothing(tree):
    again = tree.run("/src/run", user="user", offline=True)
    assert "4,860" in again.stdout
    assert "Building" not in again.stderr


def test_the_installed_program_needs_no_active_environment(tree):
    tree.run("/src/build/conda/bin/cmake --install /src/build/release --prefix ~/.local", "user")
    script = f"cd; .local/bin/dragnet {SEARCH}"
    assert "4,860" in tree.run(script, user="user", offline=True).stdout


def test_tls_and_http_work_with_these_libraries(tree):
    script = """cd; dragnet=/src/build/release/dragnet
        $dragnet coordinator --state state --secure --listen 127.0.0.1:0 --http 127.0.0.1:7412 &
        timeout 60 sh -c 'until [ -e state/client.access ]; do sleep 0.2; done'
        $dragnet worker --access state/worker.access &
        timeout 120 $dragnet queens 8 --access state/client.access
        exec 3<>/dev/tcp/127.0.0.1/7412
        printf 'GET /healthz HTTP/1.1\r\nHost: 127.0.0.1:7412\r\n\r\n' >&3
        head -1 <&3"""
    shown = tree.run(script, user="user", offline=True).stdout
    assert "4,860" in shown and "200 OK" in shown
