import subprocess

import pytest
import yaml

from support.processes import ROOT, program


@pytest.fixture
def helm(tmp_path):
    """Runs helm with a kubeconfig of the test's own, which names no cluster until the test writes one."""
    (config := tmp_path / "kubeconfig").touch(0o600)

    def run(*arguments):
        return subprocess.run(
            [program("helm"), f"--kubeconfig={config}", *map(str, arguments)], capture_output=True, text=True
        )

    return run


@pytest.fixture
def render(helm):
    def manifests(*flags):
        done = helm(
            "template",
            "kitchenscale",
            ROOT / "deploy/helm/kitchenscale",
            "--namespace=food",
            "--kube-version=1.30.0",
            *flags,
        )
        assert done.returncode == 0, done.stderr
        return {(each["kind"], each["metadata"]["name"]): each for each in yaml.safe_load_all(done.stdout) if each}

    return manifests
