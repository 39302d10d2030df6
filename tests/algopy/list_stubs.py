"""Prints the public API of the installed `algorand-python` stubs as JSON. Needs Python 3.12.

Each name maps to its parameters: [how many may be positional, those that may be named].
"""

import ast
import json
import sysconfig
from pathlib import Path

STUBS = Path(sysconfig.get_path("purelib")) / "algopy-stubs"
TREES = {path.stem: ast.parse(path.read_text()).body for path in STUBS.glob("*.pyi")}
CLASSES = {
    (module, node.name): node
    for module, body in TREES.items()
    for node in body
    if isinstance(node, ast.ClassDef)
}
CALLS = ("__init__", "__init_subclass__", "__call__")
api = {}


def add(name, function=None):
    entry = api.setdefault(name, [0, []])
    if function:
        arguments = function.args
        named = [each.arg for each in arguments.args if each.arg not in ("self", "cls")]
        unnamed = [each.arg for each in arguments.posonlyargs if each.arg not in ("self", "cls")]
        entry[0] = max(entry[0], len(named) + len(unnamed))
        entry[1] = sorted({*entry[1], *named, *(each.arg for each in arguments.kwonlyargs)})


def find_class(module, reference):
    name = ast.unparse(reference).split("[")[0].split(".")[-1]
    others = (key for key in CLASSES if key[1] == name and key[0].startswith("_"))
    return (module, name) if (module, name) in CLASSES else next(others, None)


def add_members(name, key, with_calls=True):
    body = CLASSES[key].body
    for node in body:
        if isinstance(node, ast.FunctionDef) and node.name in CALLS:
            add(name, node if with_calls else None)
        elif isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
            is_setter = any(isinstance(each, ast.Attribute) for each in node.decorator_list)
            is_setter = is_setter and node.name == "value"
            add(f"{name}.{node.name}", None if is_setter else node)
        elif isinstance(node, ast.AnnAssign) and not node.target.id.startswith("_"):
            add(f"{name}.{node.target.id}")
    has_own = any(getattr(node, "name", "") in CALLS for node in body)
    for base in CLASSES[key].bases:
        if found := find_class(key[0], base):
            add_members(name, found, with_calls and not has_own)


for module, body in TREES.items():
    prefix = "algopy" if module.startswith("_") else f"algopy.{module}"
    for node in body:
        own = node.target.id if isinstance(node, ast.AnnAssign) else getattr(node, "name", "_")
        if isinstance(node, ast.ImportFrom) and module in ("__init__", "_aliases"):
            for alias in node.names if node.module != "algopy" else []:
                if alias.asname:
                    add(f"algopy.{alias.asname}")
        if own.startswith("_"):
            continue
        add(f"{prefix}.{own}", node if isinstance(node, ast.FunctionDef) else None)
        if isinstance(node, ast.ClassDef):
            add_members(f"{prefix}.{own}", (module, own))
        elif isinstance(node, ast.AnnAssign) and (key := find_class(module, node.annotation)):
            add_members(f"{prefix}.{own}", key)

print(json.dumps(api))
