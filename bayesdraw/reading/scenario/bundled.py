"""The scenarios that come with the package."""

import os

from ...errors import InputError, Place
from ...labels import suggestion


def paths() -> dict[str, str]:
    """By name. A wheel has them inside the package, and a checkout beside it."""
    package = os.path.normpath(os.path.join(__file__, "..", "..", ".."))
    folder = next(
        filter(os.path.isdir, (os.path.join(home, "scenarios") for home in (package, os.path.dirname(package))))
    )
    return {name[:-5]: os.path.join(folder, name) for name in sorted(os.listdir(folder)) if name.endswith(".yaml")}


def named(name: str) -> str:
    found, stem = paths(), name.removesuffix(".yaml")
    if stem not in found:
        hint = f"{suggestion(stem, found)} `bayesdraw list` shows the bundled ones.".lstrip()
        raise InputError("there is no such file, and no bundled scenario of that name", hint, Place(name))
    return found[stem]


def find(name: str) -> tuple[str, bool]:
    """The path to read, and whether it is a bundled scenario's."""
    if name == "-" or (os.path.lexists(name) and not os.path.isdir(name)):
        return name, False
    if os.path.isfile(f"{name}.yaml"):
        return f"{name}.yaml", False
    if os.path.dirname(name) or (os.path.isdir(name) and name not in paths()):
        return name, False  # reading it says what is wrong
    return named(name), True
