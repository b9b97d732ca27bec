"""What import-linter and mypy cannot see: private names, hidden imports, and whether the stub tells the truth."""

import ast
import re
from pathlib import Path

import nardy
import pytest
from nardy import _core

PACKAGE = Path(nardy.__file__).parent
MODULES = {path.relative_to(PACKAGE).as_posix(): ast.parse(path.read_bytes()) for path in PACKAGE.rglob("*.py")}
STUB = ast.parse((PACKAGE / "_core.pyi").read_bytes())


def is_private(name):
    return name.startswith("_") and not name.startswith("__")


def foreign_privates(module):
    """Private names that the module uses, and neither defines nor assigns."""
    own, used = {"_core", "_replace"}, set()  # the last is a NamedTuple's
    for node in ast.walk(module):
        if isinstance(node, ast.FunctionDef):
            own.add(node.name)
        elif isinstance(node, ast.AnnAssign) and isinstance(node.target, ast.Name):
            own.add(node.target.id)
        elif isinstance(node, ast.ImportFrom):
            used.update(alias.name for alias in node.names)
        elif isinstance(node, ast.Attribute):
            is_on_self = isinstance(node.value, ast.Name) and node.value.id == "self"
            (own if is_on_self else used).add(node.attr)
    return set(filter(is_private, used - own))


def test_no_module_uses_the_private_names_of_another():
    assert foreign_privates(ast.parse("from a import _b\ngame._state = self._own._c")) == {"_b", "_state", "_c"}
    found = {name: names for name, module in MODULES.items() if (names := foreign_privates(module))}
    assert found == {name: {"_addmm_activation"} for name in ("gpu/networks.py", "training/model.py")}  # PyTorch's


def test_only_an_extra_is_imported_inside_a_function():
    hidden = {
        node.module
        for module in MODULES.values()
        for function in ast.walk(module)
        if isinstance(function, ast.FunctionDef)
        for node in ast.walk(function)
        if isinstance(node, ast.ImportFrom) and node.module.startswith("nardy")
    }
    assert hidden == {"nardy.server.app", "nardy.training.trainer", "nardy.gpu.ranges", "nardy.gpu.program"}


def members(body):
    named = {node.target.id if isinstance(node, ast.AnnAssign) else getattr(node, "name", "_"): node for node in body}
    return {name: node for name, node in named.items() if not is_private(name)}


def kinds(annotation):
    """The part of a type on which pybind11 and the stub must agree, however each spells it."""
    text = re.sub(r"SupportsFloat( \| typing.SupportsIndex)?|_Chances", "float", ast.unparse(annotation))
    text = text.replace("SupportsInt", "int").replace("bytes", "str")
    if re.search(r"NDArray|ndarray|ArrayLike|_Floats|_Rows", text):
        return {"array"}
    if "Callable" in text:
        return {"callable"}
    return set(re.findall(r"\w+", text)) & {"int", "float", "bool", "str", "None", *members(STUB.body)}


def parameters(function):
    given = function.args
    positional = [kinds(each.annotation) for each in given.posonlyargs + given.args if each.arg != "self"]
    return positional, {each.arg: kinds(each.annotation) for each in given.kwonlyargs}, len(given.defaults)


def stubbed():
    for name, node in members(STUB.body).items():
        yield name, getattr(_core, name), node
        if isinstance(node, ast.ClassDef):
            for inner, method in members(node.body).items():
                yield f"{name}.{inner}", getattr(getattr(_core, name), inner), method


def test_the_stub_names_all_that_the_extension_has():
    names = {name for name in vars(_core) if not name.startswith("_")}
    for name in [name for name in names if isinstance(getattr(_core, name), type)]:
        defined = vars(getattr(_core, name))
        names |= {f"{name}.{inner}" for inner in defined if not inner.startswith("_")}
        names |= {f"{name}.__init__"} if defined["__init__"].__doc__.startswith("__init__") else set()
    assert names == {name for name, _, _ in stubbed()}


@pytest.mark.parametrize(
    ("real", "stub"),
    [pytest.param(real, node, id=name) for name, real, node in stubbed() if isinstance(node, ast.FunctionDef)],
)
def test_the_stub_has_the_signatures_of_the_extension(real, stub):
    doc = real.fget.__doc__.replace("arg0", "self") if isinstance(real, property) else real.__doc__
    true = ast.parse(re.sub(r"^\w*", "def f", doc.strip()) + ": ...").body[0]
    assert parameters(true) == parameters(stub)
    if ast.unparse(true.returns) in ("list", "tuple"):  # pybind11 does not know what these hold
        assert ast.unparse(stub.returns).startswith(ast.unparse(true.returns))
    else:
        assert kinds(true.returns) == kinds(stub.returns)
