"""A table, and the text that the verifier searches in place."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import groupby


def numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.split("."))


@dataclass
class Table:
    name: str
    sources: str
    licence: str
    cpus: frozenset[str] = frozenset()
    # (symbol, releases, ELF version) -> the CPUs that have it
    rows: dict[tuple[str, str, str], set[str]] = field(default_factory=lambda: defaultdict(set))

    def add(self, symbol: str, releases: str = "", version: str = "", cpu: str = "") -> None:
        self.rows[symbol, releases, version].add(cpu)

    def cover(self, first: str, last: str, cpu: str = "") -> None:
        self.add("@covers", f"{first}-{last}", cpu=cpu)

    def add_releases(self, exports: Mapping[str, Iterable[str]]) -> None:
        """Takes the names of each release, oldest first. A name in the last has no end."""
        releases = list(exports)
        sets = {release: set(names) for release, names in exports.items()}
        self.cover(releases[0], releases[-1])
        for release in releases:
            self.add("@release", release)
        for symbol in set().union(*sets.values()):
            having = [(symbol in sets[release], release) for release in releases]
            for has, pairs in groupby(having, key=lambda pair: pair[0]):
                run = [release for _, release in pairs]
                if has:
                    self.add(symbol, run[0] if run[-1] == releases[-1] else f"{run[0]}-{run[-1]}")

    def text(self) -> str:
        lines = []
        for key, cpus in self.rows.items():
            where = "" if "" in cpus or cpus == self.cpus else " ".join(sorted(cpus))
            lines.append("\t".join((*key, where)).rstrip("\t"))
        if self.cpus:
            lines.append("@cpus\t\t\t" + " ".join(sorted(self.cpus)))
        head = [f"# Made by scripts/make-tables from {self.sources}.", f"# Licence of the source: {self.licence}."]
        return "\n".join(head + sorted(lines)) + "\n"
