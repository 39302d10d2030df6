"""Modules, constants, classes and docstrings, as they reach AWST."""

import base64
import json
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def expand(node, shared):
    if isinstance(node, list):
        return [expand(item, shared) for item in node]
    if not isinstance(node, dict):
        return node
    if "_$%!#REF" in node:
        return shared[node["_$%!#REF"]]
    result = {key: expand(value, shared) for key, value in node.items()}
    shared[result.pop("_$%!#ID", None)] = result
    return result


@pytest.fixture
def roots(tercet, tmp_path):
    """Compiles source text, and gives the roots of its AWST by their short names."""

    def build(text):
        (tmp_path / "case.py").write_bytes(text if isinstance(text, bytes) else text.encode())
        awst = expand(json.loads(tercet("algopy", "--emit", "awst-json", "case.py").stdout), {})
        return {root["id"].removeprefix("case."): root for root in awst}

    return build


def modules(tercet, *paths, **options):
    lines = tercet("algopy", "--emit", "modules", *paths, **options).stdout.splitlines()
    return dict(line.split(" ", 1) for line in lines)


def test_statements(tercet, snapshot):
    snapshot("statements.awst", tercet("algopy", "--emit", "awst", HERE / "statements.py").stdout)


def test_a_module_is_named_from_the_topmost_package(tercet, tmp_path):
    write(tmp_path, {"src/top/__init__.py": "", "src/top/plain/leaf.py": "", "src/alone.py": ""})
    assert set(modules(tercet, "src")) == {"top", "top.plain.leaf", "alone"}


def test_folders_of_installed_code_are_passed_over(tercet, tmp_path):
    write(tmp_path, {"a.py": "", ".venv/b.py": "?", "env/lib/site-packages/c.py": "?"})
    assert set(modules(tercet, ".")) == {"a"}


def test_two_files_cannot_be_one_module(tercet, tmp_path):
    write(tmp_path, {"a/contract.py": "", "b/contract.py": ""})
    assert "both the module `contract`" in tercet("algopy", "--check", "a", "b", status=1).stderr


def test_search_order(tercet, tmp_path):
    site = "env/lib/python3.12/site-packages"
    folders = ["src", ".", "extra", site, "editable"]
    for index, folder in enumerate(folders):
        write(tmp_path, {f"{folder}/from{number}.py": "" for number in range(index + 1)})
    write(tmp_path, {"src/main.py": "import from0, from1, from2, from3, from4\n"})
    write(tmp_path, {f"{site}/link.pth": f"# note\nimport os\n{tmp_path / 'editable'}\n"})
    found = modules(tercet, "src/main.py", env={"PYTHONPATH": "extra", "VIRTUAL_ENV": "env"})
    assert [str(Path(found[f"from{number}"]).parent) for number in range(5)] == folders


def test_the_environment_is_found_from_path(tercet, tmp_path):
    write(tmp_path, {"env/bin/python3": "", "env/pyvenv.cfg": "", "main.py": "import tools\n"})
    write(tmp_path, {"env/lib/python3.13/site-packages/tools/__init__.py": ""})
    (tmp_path / "env/bin/python3").chmod(0o755)
    env = {"PATH": str(tmp_path / "env/bin"), "VIRTUAL_ENV": ""}
    assert "tools" in modules(tercet, "main.py", env=env)


def test_relative_star_and_circular_imports(tercet, tmp_path):
    function = "from algopy import subroutine\n@subroutine\ndef {}() -> None:\n    {}()\n"
    files = {
        "pkg/__init__.py": "from .sizes import *\n",
        "pkg/sizes.py": "__all__ = ['WIDE']\nWIDE = 2\nHIDDEN = 3\n",
        "pkg/sub/ping.py": "from .pong import pong\n" + function.format("ping", "pong"),
        "pkg/sub/pong.py": "from .ping import ping\n" + function.format("pong", "ping"),
        "pkg/sub/use.py": "import pkg\nfrom .. import WIDE\nBOTH = WIDE + pkg.sizes.HIDDEN\n",
    }
    write(tmp_path, files)
    assert 'target="pkg.sub.ping.ping"' in tercet("algopy", "--emit", "awst", "pkg").stdout
    write(tmp_path, {"pkg/sub/use.py": "from .. import HIDDEN\n"})
    tercet("algopy", "--check", "pkg", status=1)


CONSTANTS = [
    'f"{1234567:,} {255:#x} {255:08b} {-7:+05d} {True} {True:d} {48:.3f} {48:2.2%} {12345:e}"',
    "f\"{'é':*^7}|{'abcdef':.3}|{'a'!r:>6}|{'é'!a}|{b'a'!r}|{7:{'0'}{4}}\"",
    '"{} {name:>4} {{x}} {!r}".format(1, "it\'s", name="n")',
    '"%-5d|%%" % 12 + "%05x" % 255 + "%r" % "a"',
    '", ".join(["a", "b" * 3])',
    '"" or "second" and "third"',
    '"yes" if "a" in "abc" and not 0 else "no"',
    'f"{2**70 // 3 % 1000 << 2 | 1}"',
    '"Ω€".encode()',
    '"é".encode("latin_1") + "é".encode("utf-16-le")',
]
USE_CONSTANT = """
from algopy import Bytes, String, subroutine
VALUE = {}
@subroutine
def get() -> {kind}:
    return {kind}(VALUE)
"""


def returned_constant(root):
    node = root["body"]["body"][0]["value"]
    return base64.b85decode(node["value"]) if node["_type"] == "BytesConstant" else node["value"]


@pytest.mark.parametrize("text", CONSTANTS)
def test_constants_are_what_python_makes_of_them(roots, text):
    expected = eval(text)
    kind = "String" if isinstance(expected, str) else "Bytes"
    assert returned_constant(roots(USE_CONSTANT.format(text, kind=kind))["get"]) == expected


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: b"\xef\xbb\xbf" + text.encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: ("# -*- coding: latin-1 -*-" + text).encode("latin-1"),
    ],
)
def test_ways_to_save_a_file(roots, saved):
    assert returned_constant(roots(saved(USE_CONSTANT.format('"é"', kind="String")))["get"]) == "é"


def test_type_checking_is_false_but_its_imports_count(roots):
    text = """
import typing
from algopy import subroutine
if typing.TYPE_CHECKING:
    from algopy import String
    VALUE = "checked"
else:
    import only_at_run_time
    VALUE = "run"
@subroutine
def get() -> "String":
    return String(VALUE)
"""
    assert returned_constant(roots(text)["get"]) == "run"


def test_resolution_order_and_method_order(roots):
    text = (HERE / "cases/accept/diamond_inheritance_with_super.py").read_text()
    contract = roots(text)["MailOrder"]
    bases = [name.rpartition(".")[2] for name in contract["method_resolution_order"]]
    assert bases == ["Taxed", "Delivered", "Till", "ARC4Contract", "Contract"]
    own = [each["member_name"] for each in contract["methods"] if each["cref"] == "case.MailOrder"]
    assert own == ["__init__", "price", "quote_untaxed", "__algopy_default_create"]


def test_an_inherited_approval_program_keeps_its_call_of_init(roots):
    text = """
from algopy import ARC4Contract, log
class Base(ARC4Contract):
    def __init__(self) -> None:
        log("created")
    def approval_program(self) -> bool:
        return True
class Inherits(Base):
    pass
class Overrides(Base):
    def approval_program(self) -> bool:
        return super().approval_program()
"""
    calls = [json.dumps(each["methods"]).count("call __init__") for each in roots(text).values()]
    assert calls == [1, 2, 3]


DOCSTRINGS = {
    "google": "Args:\n    count (UInt64): how\n        many\n\nReturns:\n    UInt64: the total",
    "rest": ":param count: how\n    many\n:returns: the total",
    "numpy": "Parameters\n----------\ncount : UInt64\n    how\n    many\n\n"
    "Returns\n-------\nUInt64\n    the total",
    "epydoc": "@param count: how\n    many\n@return: the total",
}


@pytest.mark.parametrize("style", DOCSTRINGS)
def test_docstrings(roots, style):
    docstring = "Adds up.  \n\nIt takes\na while.\n\nReally.\n\n" + DOCSTRINGS[style]
    text = f'''
from algopy import UInt64, subroutine
@subroutine
def total(count: UInt64) -> UInt64:
    """{docstring.replace(chr(10), chr(10) + "    ")}
    """
    return count
'''
    assert roots(text)["total"]["documentation"] == {
        "_type": "MethodDocumentation",
        "description": "Adds up.\nIt takes a while.\nReally.",
        "args": {"count": "how many"},
        "returns": "the total",
    }


def test_long_flat_forms_are_not_nesting(tercet, tmp_path):
    branches = "".join(f"    elif a == {n}:\n        return a\n" for n in range(20_000))
    text = (
        "from algopy import UInt64, subroutine\n@subroutine\ndef f(a: UInt64) -> UInt64:\n"
        f"    if a:\n        pass\n{branches}    return {' + '.join(['a'] * 20_000)}\n"
    )
    write(tmp_path, {"case.py": text})
    assert tercet("algopy", "--emit", "awst-json", "case.py").stdout.count('"IfElse"') == 20_001


def test_modules_come_in_the_order_that_shapes_puyapys_bytecode(tercet, tmp_path):
    library = "import algopy\n"
    files = {
        "main.py": "from first import A\nfrom second import B\nimport plain, ring_a\n",
        "first.py": library + "A = 1\n",
        "second.py": library + "B = 1\n",
        "plain.py": "",
        "ring_a.py": library + "from ring_b import C\n",
        "ring_b.py": "import ring_a\nC = 1\n",
    }
    write(tmp_path, files)
    order = ["plain", "ring_b", "ring_a", "second", "first", "main"]
    assert list(modules(tercet, "main.py")) == order


def test_the_environment_is_found_behind_a_shim(tercet, tmp_path):
    shim = f"#!/bin/sh\necho {tmp_path}/versions/3.12/bin/python3\n"
    write(tmp_path, {"shims/python3": shim, "main.py": "import tools\n"})
    write(tmp_path, {"versions/3.12/lib/python3.12/site-packages/tools/__init__.py": ""})
    (tmp_path / "shims/python3").chmod(0o755)
    env = {"PATH": str(tmp_path / "shims"), "VIRTUAL_ENV": ""}
    assert "tools" in modules(tercet, "main.py", env=env)
