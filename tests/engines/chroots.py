"""Clean Debian 12 trees."""

import os
import shlex
import shutil

from sandbox import CACHE, ROOT, cached, run

# Every build is in /src, so that the image can reuse what the same commands compiled in a chroot.
COMPILER_CACHE = {"CMAKE_CXX_COMPILER_LAUNCHER": "/ccache/launch", "CCACHE_DIR": "/ccache"}


def cache_folder(name):
    (CACHE / name).mkdir(exist_ok=True)
    return CACHE / name


def compiler_cache(name):
    """A folder for /ccache. DRAGNET_ENGINES_CXXFLAGS=-O0 there makes a trial run much quicker."""
    launch = cache_folder(name) / "launch"
    flags = shlex.join(os.environ.get("DRAGNET_ENGINES_CXXFLAGS", "").split())
    launch.write_text(f'#!/bin/sh\nexec ccache "$@" {flags}\n')
    launch.chmod(0o755)
    return launch.parent


def minimal_tree():
    def make(path):
        run("debootstrap", "--variant=minbase", "bookworm", path)
        Chroot(path).run("apt-get clean; rm -r /var/lib/apt/lists/*")

    return cached("base", make)


def tree_with_git():
    """The same with git and ccache, and still no compiler or library."""

    def make(path):
        tree = Chroot.copy_of(minimal_tree(), path)
        tree.run("apt-get update; apt-get install -y --no-install-recommends ccache git")
        tree.run("apt-get clean; rm -r /var/lib/apt/lists/*")

    return cached("base-with-git", make)


class Chroot:
    def __init__(self, path):
        self.path = path
        self.mounts = {"/dev": "/dev"}
        self.environment = {"PATH": "/usr/local/bin:/usr/sbin:/usr/bin", "HOME": "/root"}

    @classmethod
    def copy_of(cls, tree, path):
        shutil.rmtree(path, ignore_errors=True)
        run("cp", "-a", tree, path)
        for name in ("etc/hosts", "etc/resolv.conf"):
            shutil.copy(f"/{name}", path / name)
        return cls(path)

    def add_repository(self, ccache, owner="root"):
        """Puts this checkout's HEAD at file:///dragnet.git, and makes an empty /src."""
        run("git", "init", "--bare", "--initial-branch=main", self.path / "dragnet.git")
        run("git", "-C", ROOT, "push", self.path / "dragnet.git", "HEAD:refs/heads/main")
        self.mounts["/ccache"] = compiler_cache(ccache)
        self.environment.update(COMPILER_CACHE)
        self.run(f"mkdir /src; chown -R {owner}: /src /dragnet.git /ccache")

    def run(self, script, user="root", offline=False, **options):
        """Runs bash. Its mounts and processes end with it."""
        steps = [["mount", "-t", "proc", "proc", self.path / "proc"]]
        for inside, outside in self.mounts.items():
            target = self.path / inside.lstrip("/")
            target.mkdir(exist_ok=True)
            steps.append(["mount", "--rbind", outside, target])
        if offline:
            steps.append(["ip", "link", "set", "lo", "up"])
        variables = [f"{name}={value}" for name, value in self.environment.items()]
        shell = ["env", "-i", *variables, "bash", "-eo", "pipefail", "-c", script]
        # Not exec: a process that changes its user no longer dies with its parent.
        steps += [["chroot", f"--userspec={user}", self.path, *shell], ["exit"]]
        joined = "; ".join(shlex.join(map(str, step)) for step in steps)
        spaces = ["--mount", "--pid", "--kill-child", *(["--net"] if offline else [])]
        return run("unshare", *spaces, "sh", "-ec", joined, **options)
