"""Usage: python3 -m tables CACHE_DIR OUTPUT_DIR"""

import sys
from pathlib import Path

from . import apple, bsd, glibc, hosts, linux, node, python, windows
from .packages import Packages


def main() -> None:
    cache, output = (Path(argument).resolve() for argument in sys.argv[1:])
    packages = Packages(cache)
    for maker in (glibc, linux, bsd, apple, windows, python, node, hosts):
        for table in maker.tables(packages):
            (output / f"{table.name}.txt").write_text(table.text())
            print(f"{table.name}: {len(table.rows)} names", flush=True)


main()
