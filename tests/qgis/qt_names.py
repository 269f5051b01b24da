"""Prints as JSON the dotted names in some modules of a Qt binding: qt_names.py BINDING MODULE..."""

import importlib
import json
import sys


def names_in(holder, path, depth):
    for name in {*dir(holder), *getattr(holder, "__members__", ())}:
        if not name.startswith("_"):
            yield f"{path}.{name}"
            if depth > 1 and isinstance(member := getattr(holder, name, None), type):
                yield from names_in(member, f"{path}.{name}", depth - 1)


binding, *modules = sys.argv[1:]
names = list(modules)
for module in modules:
    # A class, one of its enums, and a member of that.
    names += names_in(importlib.import_module(f"{binding}.{module}"), module, depth=3)
print(json.dumps(names))
