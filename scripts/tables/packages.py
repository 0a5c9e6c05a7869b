"""Unpacks conda-forge's and Debian's packages into a cache. Nothing in them is run."""

import json
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

from .exports import output

ZIG = "0.15.2"


def only(directory: Path, pattern: str) -> Path:
    """The one real file that a pattern leads to."""
    found = {path.resolve() for path in directory.glob(pattern) if path.is_file()}
    if len(found) != 1:
        raise SystemExit(f"{directory}: {len(found)} files match {pattern}")
    return found.pop()


class Packages:
    def __init__(self, cache: Path) -> None:
        self.cache = cache

    def conda(self, spec: str, platform: str = "linux-64") -> Path:
        """One package alone. It is named by its address, so that its dependencies need not exist."""

        def install(prefix: Path) -> None:
            search = ["micromamba", "search", "--json", "-c", "conda-forge", "--platform", platform, spec]
            builds = json.loads(output(*search))["result"]["pkgs"]
            if not builds:
                raise SystemExit(f"conda-forge has no {spec} for {platform}")
            newest = max(builds, key=lambda build: (build["build_number"], build["build"]))
            output("micromamba", "create", "-qy", "--platform", platform, "-p", prefix, newest["url"])

        return self._once(f"{platform}-{spec}".replace("*", "").replace("=", "-"), install)

    def debian(self, name: str) -> Path:
        def install(root: Path) -> None:
            root.mkdir()
            command = ["apt-get", "download", "-qq", "-o", "APT::Sandbox::User=root", name]
            subprocess.run(command, check=True, cwd=root)
            subprocess.run(["dpkg-deb", "-x", only(root, "*.deb"), root], check=True)

        return self._once(f"debian-{name}", install)

    def zig_libc(self) -> Path:
        return self.conda(f"zig_impl_linux-64={ZIG}") / "lib/zig/libc"

    def _once(self, name: str, install: Callable[[Path], None]) -> Path:
        directory, stamp = self.cache / name, self.cache / f"{name}.done"
        if not stamp.exists():
            self.cache.mkdir(parents=True, exist_ok=True)
            shutil.rmtree(directory, ignore_errors=True)
            install(directory)
            stamp.touch()
        return directory
