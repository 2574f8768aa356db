"""The steps of a Node.js start line that build. The server leaves them to the build."""

import re
from collections.abc import Iterator
from itertools import islice

from reconciler.projects.project_files import Table, table_at

_LONGEST_SCRIPT = 4096
_MOST_STEPS = 16
_SCRIPT = re.compile(r"(?:npm|yarn|pnpm)(?: run)? ([\w][-\w:.]{0,63})")
_BUILD_SCRIPT = re.compile(r"(pre|post)?(build|compile|clean)\b")
# No assignment and no quotes, since a step goes into status and might hold a secret.
_BUILD_PROGRAM = re.compile(
    r"(?:npx )?(?:tsc|tsc-alias|tsup|swc|babel|webpack|rollup|esbuild|[-\w]{1,32} build)"
    r"(?: (?:[-\w./* ]|(?<=[a-z])=(?=[-a-z./]+(?: |$))){1,200})?"
)


def build_steps(line: str, package: Table | None) -> tuple[str, ...] | None:
    """As one command. None if there is a build script, which takes their place."""
    scripts = table_at(package, "scripts")
    steps = [] if "build" in scripts else [*islice(_steps(line, scripts, set()), _MOST_STEPS)]
    return ("sh", "-c", " && ".join(steps)) if steps else None


def _steps(line: str, scripts: Table, seen: set[str]) -> Iterator[str]:
    for step in map(str.strip, re.split("&&|;", line[:_LONGEST_SCRIPT])):
        name = found[1] if (found := _SCRIPT.fullmatch(step)) and found[1] in scripts else ""
        if _BUILD_SCRIPT.match(name):
            yield f"npm run {name}"
        elif name and name not in seen and len(seen) < _MOST_STEPS:
            seen.add(name)
            yield from _steps(f"{scripts.get(f'pre{name}', '')}; {scripts[name]}", scripts, seen)
        elif _BUILD_PROGRAM.fullmatch(step):
            yield step
