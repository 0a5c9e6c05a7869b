"""glibc: zig's digest of upstream's ABI lists, filled out from real builds."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

from .exports import elf_symbols, needs_its_version
from .packages import ZIG, Packages
from .table import Table, numbers

# The manylinux CPUs: our name, zig's, and Debian's.
CPUS = {
    "x86_64": ("x86_64-linux-gnu", "amd64"),
    "i386": ("x86-linux-gnu", "i386"),
    "arm64": ("aarch64-linux-gnu", "arm64"),
    "arm": ("arm-linux-gnueabihf", "armhf"),
    "ppc64le": ("powerpc64le-linux-gnu", "ppc64el"),
    "ppc64": ("powerpc64-linux-gnu", "ppc64"),
    "s390x": ("s390x-linux-gnu", "s390x"),
    "riscv64": ("riscv64-linux-gnu", "riscv64"),
    "loongarch64": ("loongarch64-linux-gnu", ""),
}
LIBRARIES = ("c", "m", "pthread", "dl", "rt", "ld", "util", "resolv", "nsl", "anl", "mvec")
SYSROOTS = ("2.17", "2.28", "2.34", "2.39")
# Versions that mark a feature of the loader, and hold no symbol.
MARKERS = {"GLIBC_ABI_DT_RELR": "2.36", "GLIBC_ABI_GNU2_TLS": "2.42", "GLIBC_ABI_DT_X86_64_PLT": "2.42"}

Export = tuple[str, str, str, str]  # library, symbol, version number, CPU


def read_abilists(data: bytes, cpus: dict[str, str]) -> Iterator[Export]:
    """Lists of libraries, versions and targets, then functions and objects, each with its places."""
    stream = io.BytesIO(data)

    def byte() -> int:
        return stream.read(1)[0]

    def string() -> str:
        return bytes(iter(byte, 0)).decode()

    def leb128() -> int:
        low = byte()
        return low if low < 0x80 else low & 0x7F | leb128() << 7

    def flagged_list() -> Iterator[int]:
        while (value := byte()) < 0x80:
            yield value
        yield value & 0x7F

    libraries = [string() for _ in range(byte())]
    versions = [f"{byte()}.{byte()}.{byte()}".removesuffix(".0") for _ in range(byte())]
    targets = [string() for _ in range(byte())]
    for has_size in (False, True):
        symbol = ""
        for _ in range(int.from_bytes(stream.read(2), "little")):
            symbol = symbol or string()
            mask = leb128()
            if has_size:
                leb128()
            library = byte()
            for index in flagged_list():
                for cpu, target in cpus.items():
                    if mask >> targets.index(target) & 1:
                        yield libraries[library & 0x1F], symbol, versions[index], cpu
            if library & 0x80:
                symbol = ""


def real_builds(packages: Packages) -> Iterator[tuple[str, str, dict[str, Path]]]:
    """Each real build's release, CPU and libraries, oldest first."""
    roots = [(release, "x86_64", packages.conda(f"sysroot_linux-64={release}")) for release in SYSROOTS]
    roots += [("2.36", cpu, packages.debian(f"libc6-{name}-cross")) for cpu, (_, name) in CPUS.items() if name]
    for release, cpu, root in sorted(roots):
        files = {}
        for library in LIBRARIES:
            pattern = "ld*.so.[0-9]" if library == "ld" else f"lib{library}.so.[0-9]"
            for path in sorted(path for path in root.rglob(pattern) if path.is_file())[:1]:
                files[library] = path
        yield release, cpu, files


def real_exports(packages: Packages) -> Iterator[tuple[str, Export]]:
    """Each export of a real build, with that build's release, oldest first."""
    for release, cpu, files in real_builds(packages):
        for library, path in files.items():
            for symbol, version in elf_symbols(path):
                if number := re.fullmatch(r"GLIBC_([\d.]+)", version):
                    yield release, (library, symbol, number[1], cpu)


def tables(packages: Packages) -> Iterator[Table]:
    listed = set(
        read_abilists(
            (packages.zig_libc() / "glibc/abilists").read_bytes(), {cpu: names[0] for cpu, names in CPUS.items()}
        )
    )
    since = {export: export[2] for export in listed}
    homes = {export[1:] for export in listed}
    for release, export in real_exports(packages):
        # A symbol that moved into libc keeps its old version there, which libc itself did not have then.
        moved = export[1:] in homes and export[0] == "c" and release != SYSROOTS[0]
        since.setdefault(export, min(release, "2.34") if moved else export[2])

    newest = {cpu: files for _, cpu, files in real_builds(packages)}
    hidden = {cpu: needs_its_version(files.values()) for cpu, files in newest.items()}
    last = max((export[2] for export in listed), key=numbers)
    sources = f"zig {ZIG}'s abilists, conda-forge's sysroots and Debian 12's libc6 for each CPU"
    for library in LIBRARIES:
        own = {export: release for export, release in since.items() if export[0] == library}
        table = Table(f"glibc-{library}", sources, "LGPL-2.1-or-later", frozenset(export[3] for export in own))
        table.cover("2.0", last if any(export[0] == library for export in listed) else "2.36")
        for (_, symbol, number, cpu), release in own.items():
            table.add(symbol, release, f"GLIBC_{number}", cpu)
            table.add(f"@GLIBC_{number}", number)
            if symbol in hidden.get(cpu, ()):
                table.add(f"@hidden:{symbol}", cpu=cpu)
        for marker, release in MARKERS.items() if library == "c" else ():
            table.add(f"@{marker}", release)
        yield table
