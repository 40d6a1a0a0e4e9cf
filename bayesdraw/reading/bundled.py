"""The scenarios that come with the package."""

from __future__ import annotations

import os
from pathlib import Path

from ..errors import InputError, Place
from ..model.labels import suggestion


def paths() -> dict[str, Path]:
    package = Path(__file__).parent.parent
    # A wheel has them inside the package; a checkout has them beside it.
    folder = package / "scenarios" if (package / "scenarios").is_dir() else package.parent / "scenarios"
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


def named(name: str) -> Path:
    found, stem = paths(), name.removesuffix(".yaml")
    if stem not in found:
        hint = f"{suggestion(stem, found)} `bayesdraw list` shows the bundled ones.".lstrip()
        raise InputError("there is no such file, and no bundled scenario of that name", hint, Place(name))
    return found[stem]


def find(name: str) -> tuple[str, list[str]]:
    """The path to read, with a note if it is a bundled scenario's."""
    if (
        name == "-"
        or os.path.dirname(name)
        or (os.path.lexists(name) and not (os.path.isdir(name) and name in paths()))
    ):
        return name, []
    if os.path.isfile(f"{name}.yaml"):
        return f"{name}.yaml", []
    path = named(name)
    return str(path), [f"there is no file {name} here, so this is the bundled {path.name}."]
