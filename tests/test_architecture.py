import ast
import subprocess
import sys

import pytest
from plain import ROOT

MAY_IMPORT = {
    "model": {"numpy"},
    "engine": {"model", "numpy"},
    "reading": {"model", "numpy", "yaml"},
    "output": {"model", "engine", "numpy", "rich", "orjson", "plotille", "matplotlib"},
    "api": {"model", "engine", "reading", "output", "numpy", "matplotlib"},
    "cli": {"model", "reading", "output", "api", "click"},
}


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    imported = set()
    for path in (ROOT / "bayesdraw" / layer).glob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.level != 1:
                imported.add(node.module.split(".")[0])
    assert imported - sys.stdlib_module_names - {"errors"} <= MAY_IMPORT[layer]


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import bayesdraw", "numpy rich yaml click"),
        ("from bayesdraw.cli import cli; cli(['run', '--help'], standalone_mode=False)", "numpy rich yaml"),
        ("from bayesdraw.cli import cli; cli(['run', 'urn'], standalone_mode=False)", "matplotlib"),
    ],
)
def test_nothing_heavy_is_imported_before_it_is_needed(code, absent):
    done = subprocess.run(
        [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], capture_output=True, check=True
    )
    assert not set(absent.split()) & set(done.stdout.decode().splitlines()[-1].split())
