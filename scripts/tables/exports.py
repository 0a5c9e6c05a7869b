"""What a binary exports or a header declares, by LLVM's tools."""

import re
import subprocess
from collections.abc import Iterable
from pathlib import Path

# Every linker defines these in every file.
LINKERS_OWN = {"_init", "_fini", "_edata", "_end", "__bss_start", "_start", "_IO_stdin_used", "__data_start"}
LINKERS_OWN |= {"data_start", "main", "_mh_execute_header", "__libc_csu_init", "__libc_csu_fini", "_fp_hw"}


def output(*command: str | Path, text: str = "") -> str:
    return subprocess.run(command, check=True, input=text, stdout=subprocess.PIPE, text=True).stdout


def elf_symbols(path: Path) -> set[tuple[str, str]]:
    """Each name with its version. A version's own marker is left out."""
    found = set()
    for line in output("llvm-nm-19", "-D", "--defined-only", "--extern-only", "-j", path).splitlines():
        name, _, version = line.replace("@@", "@").partition("@")
        if name != version and name not in LINKERS_OWN:
            found.add((name, version))
    return found


def needs_its_version(paths: Iterable[Path]) -> set[str]:
    """The names that glibc binds no unversioned import to: no library has a default version of them, or its first."""
    hidden: set[str] = set()
    bound: set[str] = set()
    for path in paths:
        first = re.findall(r"Index: 2 +Cnt: \d+ +Name: (\S+)", output("llvm-readelf-19", "-V", path))
        for line in output("llvm-nm-19", "-D", "--defined-only", "--extern-only", "-j", path).splitlines():
            name, _, version = line.partition("@")
            (hidden if version and version[0] != "@" and version not in first else bound).add(name)
    return hidden - bound


def elf_versions(path: Path) -> set[str]:
    return set(re.findall(r"Flags: none .* Cnt: \d+ +Name: (\S+)", output("llvm-readelf-19", "-V", path)))


def elf_names(*paths: Path) -> set[str]:
    return {name for path in paths for name, _ in elf_symbols(path)}


def macho_names(path: Path) -> set[str]:
    trie = output("llvm-objdump-19", "--macho", "--exports-trie", path)
    return set(re.findall(r"^(?:0x\w+|\[re-export\]) +_(\S+)", trie, re.M)) - LINKERS_OWN


def pe_names(path: Path) -> set[str]:
    return set(re.findall(r"Name: (\S+)", output("llvm-readobj-19", "--coff-exports", path)))


def demangled(names: Iterable[str]) -> dict[str, str]:
    ordered = sorted(names)
    return dict(zip(ordered, output("llvm-cxxfilt-19", text="\n".join(ordered)).splitlines(), strict=True))


def identifiers(text: str) -> set[str]:
    return set(re.findall(r"[A-Za-z_]\w*", text))
