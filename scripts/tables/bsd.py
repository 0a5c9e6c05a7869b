"""The C libraries of FreeBSD and NetBSD, as one list of names."""

from collections.abc import Iterator

from .glibc import read_abilists
from .packages import ZIG, Packages
from .table import Table


def tables(packages: Packages) -> Iterator[Table]:
    table = Table("bsd", f"zig {ZIG}'s abilists for FreeBSD and NetBSD", "BSD licences")
    for system in ("freebsd", "netbsd"):
        data = (packages.zig_libc() / system / "abilists").read_bytes()
        for _, symbol, _, _ in read_abilists(data, {"x86_64": f"x86_64-{system}-none"}):
            table.add(symbol)
    yield table
