"""CPython: what each release exports, with and without the GIL, and what the stable ABI promises."""

from collections.abc import Iterator
from pathlib import Path

from .exports import elf_names, identifiers, macho_names, output, pe_names
from .packages import Packages, only
from .table import Table, numbers

LICENCE = "PSF-2.0"
BUILDS = {build.rpartition(".")[0]: build for build in "3.8.20 3.9.23 3.10.20 3.11.16 3.12.14 3.13.13 3.14.7".split()}
FREE_THREADED = {"3.13": "3.13.12", "3.14": "3.14.3"}


def api(names: set[str]) -> set[str]:
    """An interpreter exports its own internals too, which differ from build to build."""
    return {name for name in names if name.lstrip("_").lower().startswith("py")}


def with_gil(packages: Packages, build: str, platform: str = "linux-64") -> Path:
    tag = "cpython" if numbers(build) < (3, 13) else "cp3" + build.split(".")[1]
    return packages.conda(f"python={build}=*_{tag}", platform=platform)


def limited_api(prefix: Path, release: str) -> set[str]:
    """What the headers in a prefix declare to a module for the stable ABI of a release."""
    include = only(prefix, "include/python3*/Python.h").parent
    flag = f"-DPy_LIMITED_API=0x03{numbers(release)[1]:02x}0000"
    source = "".join(f"#include <{header}.h>\n" for header in ("Python", "structmember", "pythread"))
    return identifiers(output("clang-19", "-E", "-P", "-w", flag, "-I", include, "-x", "c", "-", text=source))


def tables(packages: Packages) -> Iterator[Table]:
    linux = {release: with_gil(packages, build) for release, build in BUILDS.items()}
    exports, of_dll = {}, {}
    for release, build in BUILDS.items():
        windows = with_gil(packages, build, "win-64")
        exports[release] = api(
            elf_names(linux[release] / f"bin/python{release}")
            | macho_names(with_gil(packages, build, "osx-arm64") / f"bin/python{release}")
        )
        of_dll[release] = pe_names(windows / "python3.dll")
    table = Table("python", "conda-forge's CPython for Linux and macOS", LICENCE)
    table.add_releases(exports)
    yield table

    # python3.dll is the stable ABI, but it lacks the names that are not for Windows, and got some late.
    # Old headers declared too much, so they count only for what the newest still promise.
    newest = list(BUILDS)[-1]
    ever = of_dll[newest] | limited_api(linux[newest], newest)
    stable = {}
    for release in BUILDS:
        declared = limited_api(linux[newest], release) | (limited_api(linux[release], release) & ever)
        stable[release] = of_dll[release] | (declared & exports[release])
    promised: set[str] = set()
    table = Table("python-abi3", "conda-forge's CPython: python3.dll, and the headers' Py_LIMITED_API", LICENCE)
    table.add_releases({release: (promised := promised | (names & ever)) for release, names in stable.items()})
    yield table

    table = Table("python-free-threaded", "conda-forge's free-threaded CPython for Linux", LICENCE)
    table.add_releases(
        {
            release: api(elf_names(packages.conda(f"python={build}=*t") / f"bin/python{release}t"))
            for release, build in FREE_THREADED.items()
        }
    )
    yield table
