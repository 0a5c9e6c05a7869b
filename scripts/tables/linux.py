"""The rest of a Linux system: GCC's runtimes, musl, and the libraries that manylinux allows."""

import re
from collections.abc import Iterator
from pathlib import Path

from .exports import elf_names, elf_symbols, elf_versions, needs_its_version, output
from .glibc import CPUS
from .packages import ZIG, Packages, only
from .table import Table, numbers

GCC_LICENCE = "GPL-3.0-or-later with the GCC Runtime Library Exception"
GCC_BUILDS = ("7.3.0", "8.5.0", "9.2.0", "10.3.0", "11.1.0", "12.1.0", "13.1.0", "14.1.0", "15.1.0", "16.1.0",
              "16.2.0")  # fmt: skip
# A release of GCC's runtimes is known by the GLIBCXX number that came with it.
GLIBCXX_OF_GCC = {
    "3.0": "3.4", "4.0": "3.4.4", "4.1": "3.4.7", "4.2": "3.4.8", "4.3": "3.4.10", "4.4": "3.4.11", "4.5": "3.4.14",
    "4.6": "3.4.15", "4.7": "3.4.17", "4.8": "3.4.18", "4.9": "3.4.20", "5.0": "3.4.21", "6.0": "3.4.22",
    "7.0": "3.4.23", "8.0": "3.4.25", "9.0": "3.4.26", "10.0": "3.4.28", "11.0": "3.4.29", "12.0": "3.4.30",
    "13.0": "3.4.31", "14.0": "3.4.33", "15.0": "3.4.34", "16.0": "3.4.35", "16.2": "3.4.36",
}  # fmt: skip
# The versions that are older than the oldest build at hand, each with its GCC.
GCC_OF_OLD_VERSION = {
    "CXXABI_1.3": "3.4", "CXXABI_1.3.1": "4.0", "CXXABI_1.3.2": "4.3", "CXXABI_1.3.3": "4.4", "CXXABI_1.3.4": "4.5",
    "CXXABI_1.3.5": "4.6", "CXXABI_1.3.6": "4.7", "CXXABI_TM_1": "4.7", "CXXABI_1.3.7": "4.8", "CXXABI_1.3.8": "4.9",
    "CXXABI_1.3.9": "5.0", "CXXABI_FLOAT128": "5.0", "CXXABI_1.3.10": "6.0",
}  # fmt: skip

MUSL_FLAGS = {
    "x86_64": "PTR64", "arm64": "PTR64", "ppc64le": "PTR64", "s390x": "PTR64", "riscv64": "PTR64",
    "loongarch64": "PTR64", "i386": "TIME32", "arm": "TIME32",
}  # fmt: skip
MUSL_CPUS = {"arm64": "aarch64", "ppc64le": "powerpc64"}
# From musl's release notes. No package at hand has this release.
MUSL_1_2_6 = ("posix_getdents", "renameat2")

# The table, Debian's package, and the licence.
OTHERS = (
    ("z", "zlib1g", "Zlib"),
    ("expat", "libexpat1", "MIT"),
    ("atomic", "libatomic1", GCC_LICENCE),
    ("X11", "libx11-6", "MIT"),
    ("Xext", "libxext6", "MIT"),
    ("Xrender", "libxrender1", "MIT"),
    ("ICE", "libice6", "MIT"),
    ("SM", "libsm6", "MIT"),
    ("GL", "libgl1", "MIT"),
    ("glib-2.0", "libglib2.0-0", "LGPL-2.1-or-later"),
    ("gobject-2.0", "libglib2.0-0", "LGPL-2.1-or-later"),
    ("gthread-2.0", "libglib2.0-0", "LGPL-2.1-or-later"),
)


def glibcxx_of(gcc: str) -> str:
    reached = (known for known in GLIBCXX_OF_GCC if numbers(known) <= numbers(gcc))
    return GLIBCXX_OF_GCC[max(reached, key=numbers)]


def release_of(version: str, first_gcc: dict[str, str]) -> str:
    """The GLIBCXX number of the first GCC that has a symbol version."""
    version = re.sub(r"_(LDBL|IEEE128|ARM)(?=_)", "", version)
    family, _, number = version.rpartition("_")
    if family == "GLIBCXX":
        return number
    if family == "GCC":
        return glibcxx_of(number)
    return glibcxx_of((first_gcc | GCC_OF_OLD_VERSION).get(version, "3.0"))


def gcc_build(packages: Packages, library: str, gcc: str, platform: str = "linux-64") -> Path:
    name = "libstdcxx" if library == "libstdc++" else "libgcc"
    spec = f"{name}{'' if numbers(gcc) >= (14,) else '-ng'}={gcc}"
    return only(packages.conda(spec, platform=platform), f"lib/{library}.so.[0-9]")


def gcc_runtime(packages: Packages, library: str, package: str) -> Table:
    first_gcc: dict[str, str] = {}
    for gcc in GCC_BUILDS:
        for version in elf_versions(gcc_build(packages, "libstdc++", gcc)):
            first_gcc.setdefault(version, gcc)
    builds = {
        cpu: ("12.2.0", only(packages.debian(f"{package}-{name}-cross"), f"usr/*/lib/{library}.so.[0-9]"))
        for cpu, (_, name) in CPUS.items()
        if name
    }
    builds["x86_64"] = (GCC_BUILDS[-1], gcc_build(packages, library, GCC_BUILDS[-1]))
    builds["arm64"] = (GCC_BUILDS[-1], gcc_build(packages, library, GCC_BUILDS[-1], "linux-aarch64"))

    sources = "conda-forge's builds of GCC 7 to 16, and Debian 12's for the other CPUs"
    table = Table(library.replace("+", "x"), sources, GCC_LICENCE, frozenset(builds))
    for cpu, (gcc, path) in builds.items():
        table.cover("3.4", glibcxx_of(gcc), cpu)
        for version in elf_versions(path):
            table.add(f"@{version}", release_of(version, first_gcc))
        for symbol, version in elf_symbols(path):
            table.add(symbol, release_of(version, first_gcc), version, cpu)
        for symbol in needs_its_version([path]):
            table.add(f"@hidden:{symbol}", cpu=cpu)
    return table


def musl(packages: Packages) -> Table:
    def names(cpu: str) -> set[str]:
        name = MUSL_CPUS.get(cpu, cpu)
        family = "x86" if cpu in ("x86_64", "i386") else name.removesuffix("64")
        flags = (f"-D{MUSL_FLAGS[cpu]}", f"-DARCH_{name}", f"-DFAMILY_{family}")
        text = output("clang-19", "-E", "-P", *flags, packages.zig_libc() / "musl/libc.S")
        return set(re.findall(r"^(\w+):", text, re.M))

    older = elf_names(only(packages.debian("musl"), "**/libc.so"))
    added = (
        names("x86_64") - older - {"_init", "_fini", "crypt", "crypt_r", "encrypt", "setkey"}
    )  # Debian's lacks these
    table = Table("musl", f"Debian 12's musl 1.2.3, and zig {ZIG}'s list for 1.2.5", "MIT", frozenset(MUSL_FLAGS))
    table.cover("1.2.3", "1.2.5")
    for cpu in MUSL_FLAGS:
        for symbol in names(cpu):
            table.add(symbol, "1.2.5" if symbol in added else "", cpu=cpu)
    # From 1.2.4 these are no symbols, and the loader binds each to the function without "64".
    for symbol in older - names("x86_64"):
        if "64" in symbol:
            table.add(symbol)
    for symbol in MUSL_1_2_6:
        table.add(symbol, "1.2.6")
    return table


def tables(packages: Packages) -> Iterator[Table]:
    yield gcc_runtime(packages, "libstdc++", "libstdc++6")
    yield gcc_runtime(packages, "libgcc_s", "libgcc-s1")
    yield musl(packages)
    for library, package, licence in OTHERS:
        table = Table(f"lib{library}", f"Debian 12's {package}", licence)
        table.add("@partial")
        for symbol in elf_names(only(packages.debian(package), f"**/lib{library}.so.[0-9]")):
            table.add(symbol)
        yield table
