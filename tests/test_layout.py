"""What import-linter and mypy cannot see: private names, imports inside functions, and the kernels' arguments."""

import ast
import importlib
import re
from pathlib import Path

import nardy
from helpers import ROOT

PACKAGE = Path(nardy.__file__).parent
MODULES = {path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}
FRONT_ENDS = {name: module for name, module in MODULES.items() if name.startswith(("cli/", "server/"))}
PUBLIC_MODULES = ("nardy", "nardy.analysis", "nardy.external")


def foreign_privates(module):
    """Private attributes that the module uses on anything but `self`."""
    used = {
        node.attr
        for node in ast.walk(module)
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) != "self" and re.match("_[^_]", node.attr)
    }
    return used - {"_replace"}  # That one is a public method of every NamedTuple.


def test_the_command_and_the_server_use_no_private_attribute():
    assert foreign_privates(ast.parse("game._state = self._own._inner")) == {"_state", "_inner"}
    assert {name: found for name, module in FRONT_ENDS.items() if (found := foreign_privates(module))} == {}


def test_the_command_and_the_server_import_only_exported_names():
    imports = [node for module in FRONT_ENDS.values() for node in ast.walk(module) if isinstance(node, ast.ImportFrom)]
    for public in PUBLIC_MODULES:
        imported = {alias.name for node in imports if node.module == public for alias in node.names}
        assert imported
        assert imported <= set(importlib.import_module(public).__all__)


def test_the_core_has_the_kernels_that_python_describes():
    sources = "".join(path.read_text(encoding="utf-8") for path in sorted((ROOT / "cpp" / "cuda").iterdir()))
    described = [node for node in MODULES["gpu/kernels.py"].body if isinstance(node, ast.ClassDef)]
    in_core = set(re.findall(r"\bX\((\w+)\)", sources))
    assert {name.title().replace("_", "") for name in in_core} == {node.name for node in described}
    for name in in_core:
        _, *parameters = re.search(rf"void {name}\((.*?)\) \{{", sources, re.DOTALL)[1].split(",")
        node = next(node for node in described if node.name == name.title().replace("_", ""))
        fields = [each.target.id for each in node.body if isinstance(each, ast.AnnAssign)]
        assert fields == [parameter.split()[-1] for parameter in parameters], name
