"""The DLLs that are part of Windows."""

import re
from collections.abc import Iterator

from .packages import ZIG, Packages
from .table import Table

# These come from Visual C++, DirectX and other installers. API sets are no files.
NOT_WINDOWS = (
    r"(api|ext)-ms-.*|vcruntime.*|msvc[pr]\d+.*|ucrtbased\.dll|mfc.*\d.*|d3dx\d.*|d3dcsx.*|d3dcompiler_(?!47).*"
    r"|x3daudio.*|xapofx.*|xinput1_[123]\.dll|msoledbsql\.dll|opends60\.dll|.*\.(sys|exe)"
)
# MinGW makes these import libraries from templates, or has none.
ALSO = "combase.dll kernelbase.dll msvcrt.dll msvcp_win.dll mscoree.dll win32u.dll icuin.dll icuuc.dll dbgcore.dll "
ALSO += "d3d10_1.dll sechost.dll"


def tables(packages: Packages) -> Iterator[Table]:
    def libraries(directory: str) -> set[str]:
        paths = (packages.zig_libc() / "mingw" / directory).iterdir()
        names = [name for path in paths for name in re.findall(r'^LIBRARY "?([\w.-]+)', path.read_text(), re.M)]
        return {name.lower() + ("" if "." in name else ".dll") for name in names}

    # The second list goes back to Windows XP, so of it only what Wine still has counts.
    in_wine = {path.name for path in packages.debian("libwine").glob("usr/lib/*/wine/x86_64-windows/*")}
    sources = f"MinGW-w64's import lists in zig {ZIG}, and the names of Debian 12's Wine DLLs"
    table = Table("windows-dlls", sources, "public domain and ZPL-2.1; LGPL-2.1-or-later")
    for name in libraries("lib-common") | (libraries("lib64") & in_wine) | set(ALSO.split()):
        if not re.fullmatch(NOT_WINDOWS, name):
            table.add(name)
    yield table
