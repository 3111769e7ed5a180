"""Writes the Python stubs into the client package, or into the folder given: python protos/generate.py [FOLDER]."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

PROTOS = Path(__file__).parent
STUBS = PROTOS.parent / "clients/python/kitchenscale_client/v1"
# Stubs run on any protobuf and grpcio at least as new as their compiler, so this sets the client's minimum versions.
# It is the last whose stubs do not compare versions with protobuf, which some releases answer with a warning.
COMPILER = "grpcio-tools==1.65.5"


def install_compiler() -> Path:
    """Into a folder of its own, once: it asks for an older protobuf than the services use, though protoc needs none."""
    folder = PROTOS.parent / ".tools" / COMPILER.replace("==", "-")
    if not (folder / "grpc_tools").exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", f"--target={folder}", COMPILER]
        subprocess.run(pip, check=True)
    return folder


def generate(out: Path) -> None:
    plugins = Path(sys.executable).parent
    sources = sorted(str(path.relative_to(PROTOS)) for path in PROTOS.glob("kitchenscale/v1/*.proto"))
    services = [source for source in sources if "service" in source]
    out.mkdir(parents=True, exist_ok=True)
    (out / "__init__.py").write_text('"""Generated from protos/ by `make protos`. Do not edit."""\n')
    environment = os.environ | {"PYTHONPATH": str(install_compiler())}
    with tempfile.TemporaryDirectory() as folder:
        protoc = [sys.executable, "-m", "grpc_tools.protoc", f"-I{PROTOS}"]
        typed = f"--plugin=protoc-gen-mypy={plugins / 'protoc-gen-mypy'}", f"--mypy_out=quiet:{folder}"
        subprocess.run([*protoc, *typed, f"--python_out={folder}", *sources], check=True, env=environment)
        subprocess.run([*protoc, f"--grpc_python_out={folder}", *services], check=True, env=environment)
        for stub in Path(folder, "kitchenscale/v1").iterdir():
            # protoc's imports follow the proto's folder, and the stubs live in another package.
            text = stub.read_text().replace("from kitchenscale.v1 import", "from kitchenscale_client.v1 import")
            (out / stub.name).write_text(text.replace(*_module_name(stub)))


def _module_name(stub: Path) -> tuple[str, str]:
    return f"'kitchenscale.v1.{stub.stem}'", f"'kitchenscale_client.v1.{stub.stem}'"


if __name__ == "__main__":
    generate(Path(sys.argv[1]) if sys.argv[1:] else STUBS)
