"""Node: its own API and V8's, and the libuv, OpenSSL and zlib that an official build exports."""

import re
from collections.abc import Iterator
from pathlib import Path

from .exports import demangled, elf_names, identifiers, macho_names
from .packages import Packages, only
from .table import Table

# conda-forge links the three as shared libraries, so each Node gets the releases that it bundles upstream.
BUILDS = {
    "16": ("16.20.2", "libuv=1.44.2", "openssl=1.1.1w"),
    "18": ("18.20.5", "libuv=1.44.2", "openssl=3.0.8"),
    "20": ("20.20.2", "libuv=1.46.0", "openssl=3.0.8"),
    "22": ("22.22.3", "libuv=1.51.0", "openssl=3.5.4"),
    "24": ("24.16.0", "libuv=1.51.0", "openssl=3.5.4"),
    "25": ("25.8.2", "libuv=1.51.0", "openssl=3.5.4"),
    "26": ("26.10.0", "libuv=1.52.1", "openssl=3.5.4"),
}
ZLIB = "libzlib=1.3.1"
FOR_MAC = "20.18.1"
NAMESPACES = ("v8", "node", "cppgc")
# Node installs no header for V8's inspector, fast calls or clocks, so addons bring their own copy.
COPIED = (
    r"v8_inspector::(V8(Inspector(Session|Client)?|StackTrace(Id)?|ContextInfo|DebuggerId)|StringBuffer)(::\w+)*"
    r"|v8::(CFunction|CFunctionInfo|base::Time|base::TimeTicks|base::TimeDelta|base::ThreadTicks)::\w+"
)


def words_in_headers(prefix: Path) -> set[str]:
    paths = [path for path in prefix.glob("include/node/**/*.h") if "openssl" not in path.parts]
    return set().union(*(identifiers(path.read_text(errors="replace")) for path in paths))


def qualified_name(text: str) -> list[str]:
    """The scopes and base of a demangled name, without template arguments."""
    text = re.sub(r"\boperator\b.*|\[abi:\w+\]|^(vtable|typeinfo|typeinfo name|VTT) for ", "", text)
    while (plain := re.sub(r"<[^<>]*>", "", text)) != text:
        text = plain
    return [part.lstrip("~") for part in text.split("(")[0].split(" ")[-1].split("::") if part]


def public(names: set[str], words: set[str]) -> set[str]:
    """Node exports all of its insides. An addon can name only what the headers of some release do."""

    def is_public(name: str, text: str) -> bool:
        if name == text:
            return name in words and name.lstrip("_").startswith(("napi_", "node_", "v8_"))
        parts = qualified_name(text)
        if re.fullmatch(COPIED, "::".join(parts)):
            return True
        is_ours = bool(parts) and (parts[0] in NAMESPACES or parts[0].startswith("V8_"))
        return is_ours and words.issuperset(parts)

    return {name for name, text in demangled(names).items() if is_public(name, text)}


def tables(packages: Packages) -> Iterator[Table]:
    sources = "conda-forge's Node, libuv, OpenSSL and zlib"
    table = Table("node", sources, "MIT, BSD-3-Clause, Apache-2.0 and Zlib")
    bundled = Table("node-bundled", sources, "Apache-2.0 and Zlib")
    own, others = {}, {}
    words = set().union(*(words_in_headers(packages.conda(f"nodejs={builds[0]}")) for builds in BUILDS.values()))
    for release, (build, libuv, openssl) in BUILDS.items():
        prefix = packages.conda(f"nodejs={build}")
        own[release] = public(elf_names(only(prefix, "lib/libnode.so.*")), words)
        own[release] |= elf_names(only(packages.conda(libuv), "lib/libuv.so.1"))
        others[release] = elf_names(
            *(only(packages.conda(openssl), f"lib/lib{name}.so") for name in ("crypto", "ssl")),
            only(packages.conda(ZLIB), "lib/libz.so.1"),
        )
        table.add(f"@abi{only(prefix, 'lib/libnode.so.*').suffix[1:]}", release)
    table.add_releases(own)
    bundled.add_releases(others)
    yield table
    yield bundled

    # A name with a type of the standard library in it differs on a Mac.
    prefix = packages.conda(f"nodejs={FOR_MAC}", platform="osx-arm64")
    table = Table("node-macos", f"conda-forge's Node {FOR_MAC} for macOS", "MIT and BSD-3-Clause")
    on_linux = set().union(*own.values())
    for name in public(macho_names(only(prefix, "lib/libnode.*.dylib")), words) - on_linux:
        table.add(name)
    yield table
