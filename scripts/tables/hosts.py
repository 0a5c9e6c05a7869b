"""The hosts that Debian has, and the sanitizers' runtimes, which an executable brings."""

from collections.abc import Iterator

from .exports import elf_names
from .packages import Packages, only
from .table import Table

# The table, the licence, and each package with its file.
HOSTS = (
    ("lua", "MIT", {f"liblua5.{minor}-0": f"liblua5.{minor}.so.0" for minor in range(1, 5)}
     | {"libluajit-5.1-2": "libluajit-5.1.so.2"}),
    ("ruby", "BSD-2-Clause or Ruby", {"libruby3.1": "libruby-3.1.so.3.1"}),
    ("r", "GPL-2.0-or-later", {"r-base-core": "R/lib/libR.so"}),
    ("postgres", "PostgreSQL", {"postgresql-15": "bin/postgres"}),
    ("java", "GPL-2.0 with the Classpath exception", {"openjdk-17-jre-headless": "server/libjvm.so"}),
)  # fmt: skip


def sanitizers(packages: Packages) -> Table:
    clang = packages.debian("libclang-rt-19-dev")
    names = {line.strip(" ;") for path in clang.rglob("*x86_64.a.syms") for line in path.read_text().splitlines()}
    names |= elf_names(*clang.rglob("*san*x86_64.so"))
    for package in ("libasan8", "libtsan2", "libubsan1", "liblsan0"):
        names |= elf_names(only(packages.debian(package), "**/lib*san.so.[0-9]"))
    runtimes = tuple(f"__{name}_" for name in "asan hwasan lsan msan tsan ubsan dfsan sanitizer sancov".split())
    table = Table("sanitizers", "Debian 12's runtimes for Clang 19 and GCC 12", "Apache-2.0 with the LLVM exception")
    for name in names:
        if name.startswith(runtimes) and "*" not in name:
            table.add(name)
    return table


def tables(packages: Packages) -> Iterator[Table]:
    for host, licence, files in HOSTS:
        table = Table(host, f"Debian 12's {', '.join(files)}", licence)
        for name in elf_names(*(only(packages.debian(package), f"**/{file}") for package, file in files.items())):
            table.add(name)
        yield table
    yield sanitizers(packages)
