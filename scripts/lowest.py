"""Print each dependency pinned at its lower bound, as requirements for `make test-lowest`."""

import re
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
TEST_TOOLS = ("pytest", "hypothesis")


def at_lower_bound(requirement: str) -> str:
    """An exact pin, so that a bound which cannot even be installed fails too."""
    found = re.match(r"([^<>=!~;]+)[^;]*?>=\s*([^,;\s]+)[^;]*(;.*)?", requirement)
    if not found:
        sys.exit(f"{requirement} has no lower bound in pyproject.toml.")
    return f"{found[1].strip()}=={found[2]}{found[3] or ''}"


def main() -> None:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        print(*map(at_lower_bound, group), sep="\n")
    tools = (ROOT / "requirements-dev.txt").read_text(encoding="utf-8").splitlines()
    print(*(line for line in tools if line.partition("==")[0] in TEST_TOOLS), sep="\n")


if __name__ == "__main__":
    main()
