import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib.util import resolve_name

import pytest
from plain import ROOT

PACKAGE = ROOT / "bayesdraw"
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): ast.parse(path.read_text(encoding="utf-8"))
    for path in PACKAGE.rglob("*.py")
}
CORE = {"numbers", "model", "bayes", "engine"}
MAY_IMPORT = {
    "numbers": {"scipy"},
    "model": {"numbers"},
    "bayes": {"numbers", "model"},
    "engine": CORE,
    "reading": {"numbers", "model", "yaml", "python_calamine"},
    "report": CORE,
    "render": CORE | {"report", "rich", "orjson", "plotille", "matplotlib"},
    "api": CORE | {"reading", "report", "render", "matplotlib", "typing_extensions"},
    "cli": CORE | {"reading", "report", "render", "api", "click"},
}


def imports(module):
    """Also those inside functions."""
    for node in ast.walk(MODULES[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = resolve_name("." * node.level + (node.module or ""), module.rpartition(".")[0])
            yield from (name if (name := f"{base}.{alias.name}") in MODULES else base for alias in node.names)


def layer_of(module):
    return module.removeprefix("bayesdraw.").split(".")[0]


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    imported = {name for module in MODULES if layer_of(module) == layer for name in imports(module)}
    layers = {layer_of(name) for name in imported if name.split(".")[0] not in sys.stdlib_module_names}
    assert "numpy" in layers or layer == "cli"
    assert layers - {layer, "errors", "limits", "labels", "numpy"} <= MAY_IMPORT[layer]


def test_only_the_model_computes_with_the_rule_of_an_urn():
    def reads_add(node):
        owner = ast.unparse(node.value) if isinstance(node, ast.Attribute) and node.attr == "add" else ""
        return "urn" in owner or "holding" in owner

    layers = {layer_of(module) for module, tree in MODULES.items() if any(map(reads_add, ast.walk(tree)))}
    assert layers == {"model", "reading"}


def test_no_import_makes_a_circle():
    order = list(TopologicalSorter({module: list(imports(module)) for module in MODULES}).static_order())
    assert order.index("bayesdraw.model.urns") < order.index("bayesdraw.bayes")


def test_no_two_modules_share_a_name():
    names = [path.stem for path in PACKAGE.rglob("[a-z]*.py")]
    assert sorted(names) == sorted(set(names))


def test_a_type_checker_sees_into_the_results(write):
    code = """import bayesdraw
trace = bayesdraw.run({"hypotheses": {"a": ["x"]}})
names: list[str] = trace.summary.leaders + trace.summary.credible_set.hypotheses
mean: float = bayesdraw.study("urn").stopping.mean
bayesdraw.runn("urn")
trace.summary.leaderz
"""
    command = [sys.executable, "-m", "mypy", "--cache-dir", str(ROOT / ".mypy_cache"), write(code, "use.py")]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert [line.split(":")[1] for line in done.stdout.splitlines() if ": error:" in line] == ["5", "6"]


@pytest.mark.parametrize(
    ("code", "absent"),
    [
        ("import bayesdraw", "numpy rich yaml click"),
        ("from bayesdraw.cli import cli; cli(['run', '--help'], standalone_mode=False)", "numpy rich yaml"),
        ("from bayesdraw.cli import cli; cli(['run', 'urn'], standalone_mode=False)", "matplotlib scipy"),
        (
            "import bayesdraw; bayesdraw.run('polya', ask='P(red) > 0.2').summary; bayesdraw.study('polya', draws=9)",
            "scipy",
        ),
    ],
)
def test_nothing_heavy_is_imported_before_it_is_needed(code, absent):
    done = subprocess.run(
        [sys.executable, "-c", f"{code}; import sys; print(*sys.modules)"], capture_output=True, check=True
    )
    assert not set(absent.split()) & set(done.stdout.decode().splitlines()[-1].split())
