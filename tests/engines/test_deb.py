"""A clone, `cmake --install` and the .deb, each in a clean Debian 12 tree."""

import configparser
import shutil

import pytest
from chroots import Chroot, minimal_tree, tree_with_git
from sandbox import CACHE, run

SEARCH = "queens 8 --local-workers 2"


@pytest.fixture(scope="module")
def clone():
    tree = Chroot.copy_of(tree_with_git(), CACHE / "clone")
    tree.add_repository("ccache-debian")
    tree.first_run = tree.run(f"git clone file:///dragnet.git /src; /src/run {SEARCH}")
    return tree


@pytest.fixture(scope="module")
def installed(clone):
    clone.run("/src/deploy/debian/build")
    (package,) = clone.path.glob("src/build/release/dragnet_*.deb")
    tree = Chroot.copy_of(minimal_tree(), CACHE / "installed")
    shutil.copy(package, tree.path / "dragnet.deb")
    tree.run("apt-get update; apt-get install -y --no-install-recommends /dragnet.deb")
    return tree


def test_run_installs_what_a_clone_needs(clone):
    assert "Installing: cmake" in clone.first_run.stderr
    assert "4,860" in clone.first_run.stdout
    assert "4,860" in clone.run("/src/run", offline=True).stdout


def test_cmake_install_needs_no_checkout(clone):
    clone.run("cmake --install /src/build/release")
    script = f"mount -t tmpfs tmpfs /src; cd /tmp; dragnet {SEARCH}"
    assert "4,860" in clone.run(script, offline=True).stdout
    assert ".SS dragnet queens" in (clone.path / "usr/local/share/man/man1/dragnet.1").read_text()


def test_the_package_brings_all_that_it_needs_and_no_more(installed):
    assert "4,860" in installed.run(f"dragnet {SEARCH}", user="nobody", offline=True).stdout
    packages = installed.run("dpkg-query -W -f '${Package} '").stdout.split()
    assert not [name for name in packages if name.endswith("-dev") or name == "g++"]


def test_the_package_holds_the_manual_completion_and_scripts(installed):
    assert ".SS dragnet queens" in installed.run("zcat /usr/share/man/man1/dragnet.1.gz").stdout
    script = """source /usr/share/bash-completion/completions/dragnet
                COMP_WORDS=(dragnet que) COMP_CWORD=1; _dragnet dragnet; echo "${COMPREPLY[@]}" """
    assert installed.run(script).stdout == "queens\n"
    assert "#compdef" in (installed.path / "usr/share/zsh/vendor-completions/_dragnet").read_text()
    assert "Usage" in installed.run("/usr/share/dragnet/slurm/shards.sh --help").stdout


def unit_path(tree, role):
    return tree.path / f"usr/lib/systemd/system/dragnet-{role}.service"


def unit_command(tree, role):
    """A line of shell that does what the unit's Environment and ExecStart do."""
    unit = configparser.ConfigParser(interpolation=None)
    unit.read(unit_path(tree, role))
    service = unit["Service"]
    return f"(export {service.get('Environment', 'UNUSED=')}; exec {service['ExecStart']})"


def test_systemd_accepts_the_units(installed):
    units = [unit_path(installed, role) for role in ("coordinator", "worker")]
    flags = [f"--root={installed.path}", "--man=no", "--recursive-errors=no"]
    assert run("systemd-analyze", "verify", *flags, *units).stderr == ""


def test_the_commands_of_the_units_make_a_cluster(installed):
    installed.run("install -d -o nobody -m 700 /var/lib/dragnet")
    script = f"""
        {unit_command(installed, "coordinator")} &
        timeout 60 sh -c 'until [ -e /var/lib/dragnet/client.access ]; do sleep 0.2; done'
        export CREDENTIALS_DIRECTORY=$(mktemp -d)
        install -m 400 /var/lib/dragnet/worker.access $CREDENTIALS_DIRECTORY
        {unit_command(installed, "worker")} &
        timeout 120 dragnet queens 8 --access /var/lib/dragnet/client.access"""
    host = run("hostname").stdout.strip()
    (installed.path / "etc/hosts").write_text(f"127.0.0.1 localhost {host}\n")
    assert "4,860" in installed.run(script, user="nobody", offline=True).stdout


def test_removal_leaves_only_the_state(installed):
    files = installed.run("dpkg -L dragnet").stdout.split()
    installed.run("mkdir -p /var/lib/dragnet; touch /var/lib/dragnet/kept; dpkg --purge dragnet")
    left = [name for name in files if (installed.path / name[1:]).exists()]
    assert not [name for name in left if "dragnet" in name]
    assert (installed.path / "var/lib/dragnet/kept").exists()
