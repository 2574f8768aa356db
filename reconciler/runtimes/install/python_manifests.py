# Reads pyproject.toml and uv.toml for the install steps.
from __future__ import annotations

import glob
import json
import os
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any


def read_toml(path: Path) -> dict[str, Any]:
    try:
        import tomllib

        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (ImportError, OSError):
        return {}
    except ValueError as error:  # going on would lose its indexes
        sys.exit(f"ERROR: {path.name} is not TOML 1.0, which the install reads: {error}")


def at(value: Any, keys: str, kind: type = dict) -> Any:
    for key in keys.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, kind) else kind()


def as_toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{as_toml(key)}={as_toml(value[key])}" for key in value) + "}"
    if isinstance(value, list):
        return f"[{','.join(map(as_toml, value))}]"
    return json.dumps(value, ensure_ascii=False)


def name_of(manifest: dict[str, Any]) -> str:
    return normalised(at(manifest, "project.name", str) or at(manifest, "tool.poetry.name", str))


def names_in(requirements: list[str]) -> set[str]:
    return {normalised(re.split(r"[^\w.-]", each.strip())[0]) for each in requirements}


def normalised(name: str) -> str:
    return re.sub(r"[-_.]+", "_", name).lower()


def folders_from(folder: Path) -> list[Path]:
    # It and those above it, up to the source's root.
    return [each for each in (folder, *folder.parents) if each not in Path.cwd().parents]


def members_of(root: Path) -> set[Path]:
    def matching(key: str) -> set[Path]:
        patterns = (os.path.normpath(f"{glob.escape(str(root))}/{each}") for each in workspace[key])
        return {Path(path) for each in patterns for path in glob.glob(each, recursive=True)}  # noqa: PTH207

    workspace: dict[str, list[str]] = {"members": [], "exclude": []}
    with suppress(SystemExit):  # it may belong to nothing that is installed
        workspace.update(at(read_toml(root / "pyproject.toml"), "tool.uv.workspace"))
    inside = {each for each in matching("members") if Path.cwd() in each.parents}
    return inside - matching("exclude")


def indexes_of(manifests: list[dict[str, Any]], tool: str, key: str) -> list[str]:
    tables = (manifest.get("tool", {}).get(tool, {}) for manifest in manifests)
    return list(
        {each["url"]: 0 for table in tables for each in table.get(key, []) if "url" in each}
    )


def uv_settings_of(folder: Path) -> dict[str, Any]:
    return {**at(read_toml(folder / "pyproject.toml"), "tool.uv"), **read_toml(folder / "uv.toml")}


def uv_indexes_of(folder: Path) -> list[dict[str, Any]]:
    # In all the ways that uv has of naming one. A folder becomes a URL.
    settings = uv_settings_of(folder)
    indexes = [*at(settings, "index", list)]
    indexes += at(read_toml(folder / "pyproject.toml"), "tool.uv.index", list)
    indexes += [{"url": url} for url in at(settings, "extra-index-url", list)]
    indexes += [{"url": url, "format": "flat"} for url in at(settings, "find-links", list)]
    indexes.append({"url": at(settings, "index-url", str), "default": True})
    return [
        each | {"url": url if "://" in url else (folder / url).resolve().as_uri()}
        for each in indexes
        if (url := at(each, "url", str)) and ("://" in url or (folder / url).exists())
    ]
