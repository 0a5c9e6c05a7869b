"""CPython: what each release exports, with and without the GIL, and what the stable ABI promises."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path

from .exports import elf_names, identifiers, macho_names, output, pe_names
from .packages import Packages, only
from .table import Table, numbers

LICENCE = "PSF-2.0"
PATCHES = ("3.8.20", "3.9.23", "3.10.20", "3.11.16", "3.12.14", "3.13.13", "3.14.7", "3.15.1")
BUILDS = {build.rpartition(".")[0]: build for build in PATCHES}
FREE_THREADED = {"3.13": "3.13.12", "3.14": "3.14.3"}
# Only their builds for Linux with the GIL are used. The rest follows from the headers and the release before.
LINUX_ONLY = ("3.15",)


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


def declared_exports(prefix: Path, *flags: str) -> set[str]:
    """The functions and variables that the headers in a prefix mark for export, the internal ones included."""
    include = only(prefix, "include/python3*/Python.h").parent
    headers = [path.name for path in sorted(include.glob("internal/*.h"))]
    source = "".join(f"#include <{header}>\n" for header in ("Python.h", *headers))
    command = ["clang-19", "-E", "-P", "-w", "-DPy_BUILD_CORE", *flags, "-x", "c", "-"]
    command += [f"-I{include / directory}" for directory in (".", "internal", "internal/mimalloc")]
    # Some headers are not meant to be included by themselves, or on Linux. The output has the rest all the same.
    text = subprocess.run(command, input=source, capture_output=True, text=True, check=False).stdout
    return api(set(re.findall(r'visibility \("default"\)\)\)[^;({]*?(\w+)\s*[(;\[]', text)))


def without_gil(prefix: Path, release: str) -> set[str]:
    """What a free-threaded build exports, by the headers and the exports of the build with the GIL."""
    plain, free = declared_exports(prefix), declared_exports(prefix, "-DPy_GIL_DISABLED")
    return (api(elf_names(prefix / f"bin/python{release}")) - (plain - free)) | (free - plain)


def tables(packages: Packages) -> Iterator[Table]:
    linux = {release: with_gil(packages, build) for release, build in BUILDS.items()}
    exports: dict[str, set[str]] = {}
    of_dll: dict[str, set[str]] = {}
    only_on_mac: set[str] = set()
    in_dll: set[str] = set()
    for release, build in BUILDS.items():
        on_linux = api(elf_names(linux[release] / f"bin/python{release}"))
        if release not in LINUX_ONLY:
            only_on_mac = api(macho_names(with_gil(packages, build, "osx-arm64") / f"bin/python{release}")) - on_linux
            in_dll = pe_names(with_gil(packages, build, "win-64") / "python3.dll")
        exports[release], of_dll[release] = on_linux | only_on_mac, in_dll
    table = Table("python", "conda-forge's CPython for Linux and macOS", LICENCE)
    table.add_releases(exports)
    yield table

    # python3.dll is the stable ABI, but it lacks the names that are not for Windows, and got some late.
    # Old headers declared too much, so they count only for what the newest still promise.
    newest = [release for release in BUILDS if release not in LINUX_ONLY][-1]
    ever = of_dll[newest] | limited_api(linux[newest], newest)
    stable = {}
    for release in BUILDS:
        declared = limited_api(linux[release], release)
        if release not in LINUX_ONLY:
            declared = (limited_api(linux[newest], release) | declared) & ever
        stable[release] = (of_dll[release] & ever) | (declared & exports[release])
    promised: set[str] = set()
    # abi3t has the same names as abi3.
    table = Table("python-abi3", "conda-forge's CPython: python3.dll, and the headers' Py_LIMITED_API", LICENCE)
    table.add_releases({release: (promised := promised | names) for release, names in stable.items()})
    yield table

    built = {
        release: api(elf_names(packages.conda(f"python={build}=*t") / f"bin/python{release}t"))
        for release, build in FREE_THREADED.items()
    }
    table = Table("python-free-threaded", "conda-forge's free-threaded CPython for Linux, and 3.15's headers", LICENCE)
    table.add_releases(built | {release: without_gil(linux[release], release) for release in LINUX_ONLY})
    yield table
