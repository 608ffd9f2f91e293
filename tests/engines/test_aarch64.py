"""The problems' tests, cross-built and run under qemu-user."""

import hashlib
import os
import shutil

import pytest
from sandbox import CACHE, ROOT, cached, committed_sources, run

TESTS = {
    "queens_test": "queens",
    "queens_lines_test": "queens/lines",
    "sudoku_test": "sudoku",
    "mnk_test": "mnk",
}


def unpack_arm64(path, packages):
    """apt gets a state of its own, so this machine's dpkg never hears of arm64."""
    state = path / "apt"
    for folder in ("lists/partial", "archives/partial"):
        (state / folder).mkdir(parents=True)
    (state / "status").touch()
    settings = [f"Dir::State={state}", f"Dir::State::status={state}/status", f"Dir::Cache={state}"]
    settings += ["APT::Architecture=arm64", "APT::Architectures=arm64"]
    apt = ["apt-get", *(f"-o{setting}" for setting in settings)]
    run(*apt, "update")
    run(*apt, "install", "-y", "--download-only", "--no-install-recommends", *packages)
    for package in state.glob("archives/*.deb"):
        run("dpkg-deb", "--extract", package, path)
    for link in (path / "usr/lib").rglob("*"):
        if link.is_symlink() and (target := os.readlink(link)).startswith("/"):
            link.unlink()
            link.symlink_to(path / target[1:])


@pytest.fixture(scope="module")
def build():
    listing = 'source scripts/set-up.sh; echo "${build_packages[@]}"'
    needed = run("bash", "-c", listing, cwd=ROOT).stdout.split()
    packages = [name for name in needed if name.endswith("-dev")]
    packages += ["libbenchmark-dev", "libgmock-dev", "libgomp1", "librapidcheck-dev"]
    packages += ["protobuf-compiler-grpc"]  # gRPC's CMake package insists that it is there
    name = "arm64-" + hashlib.sha256(" ".join(packages).encode()).hexdigest()[:8]
    sysroot = cached(name, lambda path: unpack_arm64(path, packages))
    # Always the same place, which the compiler cache needs.
    sources = CACHE / "aarch64/dragnet"
    shutil.rmtree(sources.parent, ignore_errors=True)
    sources.mkdir(parents=True)
    committed_sources(sources)
    (sources.parent / "shared").symlink_to(ROOT.parent / "shared")
    options = ["--toolchain", "cmake/aarch64-linux-gnu.cmake", f"-DCMAKE_SYSROOT={sysroot}"]
    options += ["-DDRAGNET_TESTS=ON", "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache"]
    run("cmake", "--preset", "release", *options, cwd=sources)
    return sources / "build/release", sysroot


@pytest.mark.parametrize("name", TESTS)
def test_a_problem(build, name):
    folder, sysroot = build
    cache = {**os.environ, "CCACHE_DIR": str(CACHE / "ccache-aarch64")}
    run("cmake", "--build", folder, "--target", name, "--parallel", os.cpu_count(), env=cache)
    program = folder / "tests/problems" / TESTS[name] / name
    assert "AArch64" in run("readelf", "--file-header", program).stdout
    seeded = {**os.environ, "RC_PARAMS": "seed=1"}
    shown = run("qemu-aarch64", "-L", sysroot, program, "--gtest_brief=1", env=seeded).stdout
    print(shown)
    assert "[  PASSED  ]" in shown and "[  PASSED  ] 0" not in shown
