"""macOS and iOS: libSystem, libobjc and libc++. Nothing comes from Apple's SDK."""

import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from .exports import demangled, elf_names, macho_names
from .packages import ZIG, Packages, only
from .table import Table, numbers

CPUS = frozenset({"arm64", "x86_64"})
FIRST = {"macos": "10.13", "ios": "12.0"}
LAST = {"macos": "15.5", "ios": "18.5"}
APSL = "APSL-2.0 and BSD licences"
LLVM_LICENCE = "Apache-2.0 with the LLVM exception"

LIBCXX_BUILDS = ("9.0.1", "10.0.1", "11.1.0", "12.0.1", "13.0.1", "14.0.6", "15.0.7", "16.0.6", "17.0.6", "18.1.8",
                 "19.1.7", "20.1.8")  # fmt: skip
# The first system with the libc++ of each LLVM, from its availability.h. That has 12.3 and 15.3 for LLVM 12,
# but files that were built for 12.0 use its symbols, and are known to fail only on 11.
SYSTEM_OF_LLVM = {
    "macos": {9: "10.15", 10: "11.0", 11: "11.0", 12: "12.0", 13: "13.0", 14: "13.3", 15: "13.3", 16: "14.0",
              17: "14.4", 18: "15.0", 19: "15.4", 20: "26.0", 21: "26.1"},
    "ios": {9: "13.0", 10: "14.0", 11: "14.0", 12: "15.0", 13: "16.0", 14: "16.3", 15: "16.3", 16: "17.0",
            17: "17.4", 18: "18.0", 19: "18.4", 20: "26.0", 21: "26.1"},
}  # fmt: skip
LAST_MAPPED = 20  # the release of the next only marks its names as later

# What compilers call, and no public header declares: the first macOS and iOS of each, from Clang's ObjCRuntime.
OBJC_FOR_COMPILERS = {
    ("", ""): "objc_alloc objc_allocWithZone objc_begin_catch objc_end_catch objc_ehtype_vtable objc_getProperty "
    "objc_exception_throw objc_exception_rethrow objc_setProperty objc_setProperty_atomic objc_copyStruct "
    "objc_setProperty_atomic_copy objc_setProperty_nonatomic objc_setProperty_nonatomic_copy objc_terminate "
    "objc_msgSendSuper2 _objc_empty_cache __objc_personality_v0 OBJC_CLASS_$_NSObject OBJC_METACLASS_$_NSObject "
    "OBJC_EHTYPE_id objc_autorelease objc_autoreleasePoolPop objc_autoreleasePoolPush objc_autoreleaseReturnValue "
    "objc_copyWeak objc_destroyWeak objc_initWeak objc_loadWeakRetained objc_moveWeak objc_release objc_retain "
    "objc_retainAutorelease objc_retainAutoreleaseReturnValue objc_retainAutoreleasedReturnValue objc_retainBlock "
    "objc_storeStrong objc_sync_enter objc_sync_exit objc_unsafeClaimAutoreleasedReturnValue",
    ("10.14.4", "12.2"): "objc_alloc_init",
    ("10.15", "13.0"): "objc_opt_class objc_opt_isKindOfClass objc_opt_new objc_opt_respondsToSelector objc_opt_self",
}

# The stubs of older releases, by the zig that ships each. The first is for Intel alone.
STUBS = {
    "10.15.4": ("0.9.1", "libSystem.10.tbd"),
    "11.3": ("0.9.1", "libSystem.11.tbd"),
    "12.0": ("0.9.1", "libSystem.12.tbd"),
    "14.0": ("0.13.0", "libSystem.tbd"),
    "15.1": ("0.14.1", "libSystem.tbd"),
}
# Public calls that came between two of those, and that zig's headers do not date.
DOCUMENTED = {
    "os_sync_wait_on_address os_sync_wait_on_address_with_deadline os_sync_wait_on_address_with_timeout "
    "os_sync_wake_by_address_all os_sync_wake_by_address_any": {"macos": "14.4", "ios": "17.4"},
    "at_quick_exit quick_exit": {"macos": "15.0", "ios": "18.0"},
}

Availability = dict[str, dict[str, str]]  # by symbol, then by system


def stub_exports(path: Path) -> Iterator[tuple[str, str]]:
    """Each name and CPU in a .tbd file of version 4."""
    cpus: set[str] = set()
    for key, items in re.findall(r"([\w-]+): +\[([^\]]*)\]", path.read_text()):
        names = [item.strip(" \n'") for item in items.split(",")]
        if key == "targets":
            cpus = {name.split("-")[0].removesuffix("e") for name in names if name.endswith("-macos")} & CPUS
        elif key == "objc-classes":
            yield from (
                (f"OBJC_{kind}_$_{name}", cpu) for name in names for kind in ("CLASS", "METACLASS") for cpu in cpus
            )
        elif key.endswith("symbols"):
            yield from ((name.removeprefix("_"), cpu) for name in names if name[0] != "$" for cpu in cpus)


def declarations(include: Path, headers: list[str]) -> Availability:
    """Every function and variable that the headers declare, by Clang's dump of them."""
    found: Availability = defaultdict(dict)
    source = "".join(f"#include <{header}>\n" for header in ["sys/types.h", "stdio.h", *headers])
    for cpu in sorted(CPUS):
        command = ["clang-19", f"--target={cpu}-apple-macos15.5", "-nostdlibinc", "-isystem", str(include)]
        command += ["-fblocks", "-ferror-limit=0", "-fsyntax-only", "-Xclang", "-ast-dump", "-x", "c", "-"]
        # Some headers are not meant to be included by themselves. The dump has the rest all the same.
        dump = subprocess.run(command, input=source, capture_output=True, text=True, check=False).stdout
        for block in re.split(r"\n[|`]-", dump):
            if name := re.match(r"(?:Function|Var)Decl .*?(\w+) '", block):
                label = re.search(r'AsmLabelAttr .*"_(.*)"', block)
                systems = found[label[1] if label else name[1]]
                systems.update(re.findall(r"^[| ] [|`]-AvailabilityAttr .* (macos|ios) ([\d._]+) ", block, re.M))
    return found


def since(system: str, release: str) -> str:
    release = release.replace("_", ".")
    release += "" if "." in release or not release else ".0"
    if system == "macos" and release == "10.16":
        return "11.0"
    known = release and numbers(FIRST[system]) < numbers(release) <= numbers(LAST[system])
    return release if known else ""


def new_table(system: str, library: str, sources: str, licence: str, last: str = "") -> Table:
    table = Table(f"{system}-{library}", sources, licence, CPUS)
    table.cover(FIRST[system], last or LAST[system])
    if library == "libobjc" or (system, library) == ("ios", "libsystem"):
        table.add("@partial")
    return table


def stub_dates(packages: Packages, newest: set[str]) -> dict[str, tuple[str, str]]:
    """For each name that the oldest stub lacks: the last release known to lack it, and the one it is laid to."""
    stubs = {
        release: {name for name, _ in stub_exports(packages.conda(f"zig={zig}") / "lib/zig/libc/darwin" / stub)}
        for release, (zig, stub) in STUBS.items()
    } | {LAST["macos"]: newest}
    dates: dict[str, tuple[str, str]] = {}
    seen = set(next(iter(stubs.values())))
    for before, release in pairwise(stubs):
        # Nearly all names come with a major release, so 11.3's stub speaks for 11.0.
        major = numbers(release)[0]
        first = release if numbers(before)[0] == major else f"{major}.0"
        dates |= dict.fromkeys(stubs[release] - seen, (before, first))
        seen |= stubs[release]
    return dates


def on_system(system: str, macos: str) -> str:
    """The release that came out with one of macOS."""
    major, minor, *update = numbers(macos)
    if system == "macos":
        return macos
    return f"{minor - 2}.{update[0]}" if major == 10 else f"{major + 3}.{minor}"


def c_libraries(packages: Packages) -> Iterator[Table]:
    include = packages.zig_libc() / "include/any-macos-any"
    headers = sorted(str(path.relative_to(include)) for path in include.rglob("*.h"))
    declared = declarations(include, [header for header in headers if not header.startswith("objc/")])
    exports = set(stub_exports(packages.zig_libc() / "darwin/libSystem.tbd"))
    objc = declarations(include, ["objc/runtime.h", "objc/message.h"])
    objc = {
        name: systems for name, systems in objc.items() if re.match("_?[a-z]+_|object_", name) and name not in declared
    }
    dates = stub_dates(packages, {name for name, _ in exports})
    for names, systems in DOCUMENTED.items():
        declared.update(dict.fromkeys(names.split(), systems))
    for (macos, ios), names in OBJC_FOR_COMPILERS.items():
        objc.update({name: {"macos": macos, "ios": ios} for name in names.split()})

    for system in FIRST:
        table = new_table(system, "libsystem", f"the libSystem stubs of zig 0.9.1 to {ZIG}, and its headers", APSL)
        for name, cpu in exports:
            if system != "macos" and name not in declared and name != "dyld_stub_binder":
                continue
            release = declared.get(name, {}).get(system, "")
            if not declared.get(name) and name in dates:
                lacked_by, release = (on_system(system, date) for date in dates[name])
                table.add(f"@after:{name}", lacked_by)
            table.add(name, since(system, release), cpu=cpu)
        yield table
        table = new_table(system, "libobjc", f"zig {ZIG}'s headers, and the calls that Clang emits", APSL)
        for name, systems in objc.items():
            table.add(name, since(system, systems.get(system, "")))
        yield table


def shape(text: str) -> str:
    """A demangled name without what differs between Linux and a Mac."""
    return text.replace("long long", "long").replace("__sFILE", "_IO_FILE")


def libcxx(packages: Packages) -> Iterator[Table]:
    first_llvm: dict[str, int] = {}
    for build in (*LIBCXX_BUILDS, "22.1.0"):
        llvm = numbers(build)[0]
        names = elf_names(only(packages.conda(f"libcxx={build}"), "lib/libc++.so.1"))
        names |= elf_names(only(packages.conda(f"libcxxabi={build}"), "lib/libc++abi.so.1"))
        for text in demangled(names).values():
            # Before 12, a build for Linux exported the file streams that it happened to use itself.
            if llvm >= 12 or not re.search(r"basic_(filebuf|[io]fstream)<", text):
                first_llvm.setdefault(shape(text), llvm)
                first_llvm.setdefault(text.partition("(")[0], llvm)

    on_mac: dict[str, int] = {}
    for build in ("16.0.6", "22.1.0"):
        for platform in ("osx-arm64", "osx-64"):
            for path in sorted(packages.conda(f"libcxx={build}", platform=platform).glob("lib/libc++*.1.dylib")):
                for name in macho_names(path):
                    on_mac.setdefault(name, numbers(build)[0])

    # A Mac's libc++abi has calls for libc++ itself, which libc++ does not pass on.
    on_mac |= {name: 16 for name in first_llvm if name.startswith("__cxa_") and name not in on_mac}

    for system, releases in SYSTEM_OF_LLVM.items():
        table = new_table(system, "libcxx", "conda-forge's libc++ 9 to 22", LLVM_LICENCE, releases[LAST_MAPPED])
        for name, text in demangled(on_mac).items():
            # What no build for Linux has is Apple's own and old, or else came with the newest build.
            otherwise = 22 if on_mac[name] == 22 and "std::__1::" in text else 9
            llvm = first_llvm.get(shape(text), first_llvm.get(text.partition("(")[0], otherwise))
            # Of what the oldest build has, only <filesystem> is newer than the table's first system.
            is_old = llvm == 9 and "__fs::filesystem" not in text
            table.add(name, "" if is_old else releases[min(llvm, LAST_MAPPED + 1)])
        yield table


def tables(packages: Packages) -> Iterator[Table]:
    yield from c_libraries(packages)
    yield from libcxx(packages)
