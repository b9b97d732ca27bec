"""All that lies between Python and a GPU's kernels, as far as it can be tried with no GPU."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nardy
import pytest
from helpers import ROOT, needs
from nardy import _core


@pytest.fixture
def compiler(tmp_path, monkeypatch):
    needs("torch")
    needs("cuda.bindings")
    from nardy.gpu import compiler

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return compiler


@pytest.mark.parametrize("architecture", [80, 90, "the newest"])
def test_the_cuda_form_compiles(compiler, architecture):
    code = compiler.code_for(compiler.known_architectures()[-1] if architecture == "the newest" else architecture)
    assert code.startswith(b"\x7fELF")
    for kernel in _core.kernel_parameters():
        assert f"nardy_{kernel}".encode() in code


def test_a_gpu_that_is_newer_than_the_compiler_gets_portable_code(compiler):
    newest = compiler.known_architectures()[-1]
    code = compiler.code_for(newest + 10)
    assert f".target sm_{newest}\n".encode() in code
    assert code.endswith(b"\0")
    with pytest.raises(nardy.NardyError, match="too old: it is sm_35"):
        compiler.code_for(35)


def test_structs_of_another_layout_do_not_compile(compiler, monkeypatch):
    monkeypatch.setattr(_core, "KERNEL_LAYOUT", _core.KERNEL_LAYOUT + 8)
    with pytest.raises(nardy.NardyError, match="lay structs out otherwise"):
        compiler.compiled("sm_90")


@pytest.mark.parametrize("damage", [lambda _: b"", lambda kept: kept[:-1], lambda kept: kept[:-1] + b"?"])
def test_damaged_code_in_the_cache_is_compiled_again(compiler, monkeypatch, tmp_path, damage):
    targets = []
    monkeypatch.setattr(compiler, "compiled", lambda target: targets.append(target) or b"machine code")
    assert compiler.code_for(90) == compiler.code_for(90) == b"machine code"
    (path,) = tmp_path.rglob("*.cubin")
    path.write_bytes(damage(path.read_bytes()))
    assert compiler.code_for(90) == compiler.code_for(90) == b"machine code"
    assert targets == ["sm_90", "sm_90"]


def test_a_cache_that_cannot_be_written_is_done_without(compiler, monkeypatch, tmp_path):
    (tmp_path / "nardy").touch()
    monkeypatch.setattr(compiler, "compiled", str.encode)
    assert compiler.code_for(90) == b"sm_90"


THROUGH_THE_DRIVER = """
from concurrent.futures import ThreadPoolExecutor
from nardy.gpu.driver import Context, Program, driver_version

def launch(count):
    with context.current():
        program.launch("pick", count, [2**47, -1], 5)

assert driver_version().endswith("for CUDA 13.2")
context = Context(0)
with context.current():
    program = Program(b"code")
with ThreadPoolExecutor(1) as pool:
    pool.submit(launch, 2**33 + 1).result()
    assert pool.submit(launch, 13).exception().reason == "out_of_memory"
    assert "INVALID_CONTEXT" in str(pool.submit(program.launch, "pick", 1, [], 0).exception())
"""


def test_a_launch_reaches_the_driver_whole_from_any_thread(compiler, tmp_path):
    if not shutil.which("cc"):
        pytest.skip("there is no C compiler")
    source = ROOT / "tests" / "native" / "fake_driver.c"
    build = ["cc", "-shared", "-fPIC", "-Wl,-soname,libcuda.so.1", source, "-o", tmp_path / "libcuda.so.1"]
    subprocess.run(build, check=True)
    faked = os.environ | {"LD_LIBRARY_PATH": str(tmp_path)}
    done = subprocess.run([sys.executable, "-c", THROUGH_THE_DRIVER], capture_output=True, encoding="utf-8", env=faked)
    assert done.returncode == 0, done.stderr
    assert done.stdout.splitlines() == [
        "load code",
        "find nardy_pick",
        f"launch {2**26 + 1} of 128 on 5: {2**33 + 1}, {2**47}, -1",
    ]


def test_the_settings_for_products_are_only_borrowed(compiler, request):
    from nardy.gpu.nvidia import our_matmul_settings

    matmul = needs("torch").backends.cuda.matmul
    matmul.allow_fp16_accumulation = True
    request.addfinalizer(lambda: setattr(matmul, "allow_fp16_accumulation", False))
    precision = matmul.fp32_precision
    with our_matmul_settings():
        assert not matmul.allow_fp16_accumulation
        assert not matmul.allow_fp16_reduced_precision_reduction
    assert matmul.allow_fp16_accumulation
    assert matmul.fp32_precision == precision


@pytest.mark.parametrize(
    ("name", "change", "fault"),
    [
        ("ends", lambda ends: ends.long(), "holds torch.int64, not torch.int32"),
        ("ends", lambda ends: ends[::2], "is not contiguous"),
        ("ends", lambda ends: ends.to("meta"), "is on meta, not on cpu"),
        ("ends", lambda ends: ends.data_ptr(), "is not a tensor"),
        ("nodes", lambda nodes: nodes.view(-1)[1:], "is not aligned to 16 bytes"),
        ("verdicts", lambda verdicts: verdicts.repeat(1, 2), "does not hold structs of 32 bytes"),
        ("size", lambda _: 2**31, "does not fit the type int32"),
    ],
)
def test_a_wrong_argument_is_refused_by_name(name, change, fault):
    torch = needs("torch")
    from nardy.gpu.device import HOST
    from nardy.gpu.kernels import Narrow

    right = Narrow(
        nodes=HOST.structs("Node", 4),
        size=4,
        rulebooks=HOST.copy(_core.money_rulebook()),
        ends=HOST.zeros(4, dtype=torch.int32),
        needs_value=True,
        verdicts=HOST.structs("Verdict", 4),
        contested=HOST.empty(4, dtype=torch.bool),
    )
    HOST.run(4, right)
    with pytest.raises(TypeError, match=f"the argument {name} of the kernel narrow {fault}"):
        HOST.run(4, right._replace(**{name: change(getattr(right, name))}))


def test_the_plays_of_the_largest_wave_can_be_numbered():
    torch = needs("torch")
    from nardy.gpu.device import HOST, MOST_ITEMS
    from nardy.gpu.player import ROLLS, legal_plays
    from nardy.training.recipes import NetworkRecipe

    # In training, each game looks ahead from two positions.
    assert 2 * NetworkRecipe.ON_A_GPU.games * ROLLS <= MOST_ITEMS
    with pytest.raises(OverflowError):
        legal_plays(HOST, None, [], torch.zeros(2**31 // _core.MOST_PLAYS + 1))


def test_nothing_private_to_pytorch_is_used():
    for path in Path(nardy.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Attribute) and ast.unparse(node).startswith("torch."):
                assert not node.attr.startswith("_") or node.attr == "__version__", path
