"""The contract's stubs, under the names that protoc gives them, such as `kitchenscale.v1.recipe_pb2`.

This package hides the `kitchenscale/v1` folder that a backend generates from protos/. Its imports then get the
client's stubs, which hold all that any earlier contract did.
"""

import pkgutil
import sys
from importlib import import_module

from kitchenscale_client import v1

__path__: list[str] = []  # it passes for a package

for _stub in pkgutil.iter_modules(v1.__path__):
    globals()[_stub.name] = sys.modules[f"{__name__}.{_stub.name}"] = import_module(f"{v1.__name__}.{_stub.name}")
