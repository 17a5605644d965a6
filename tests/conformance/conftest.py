"""Fixtures over the vendors' own files in EVKIT_VENDOR_DIR. A test that uses one is skipped without that folder.

    evq("--db", vendor_pack("intel-perfmon", "arm-telemetry"), "list", "cpus")       vendor_pack() has every source
    vendor_build("arm-data").summary["skipped"]                                      what evc build --json printed
    run_check("encode.py", vendor_pack("linux-pmu-events"))
"""
import functools
import json
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from programs import Program, private_environment


class Build(NamedTuple):
    pack: Path
    summary: dict
    warnings: str


@pytest.fixture(scope="session")
def vendor(vendor_dir):
    """The path of a vendor's file or folder. Skips the test if that is missing."""
    def path(name):
        if not (vendor_dir / name).exists():
            pytest.skip(f"EVKIT_VENDOR_DIR has no {name}")
        return vendor_dir / name

    return path


@pytest.fixture(scope="session")
def vendor_build(vendor_dir, vendor, build_dir, tmp_path_factory):
    """Builds a pack from these folders of the vendor folder, or from all of it, once for the whole run."""
    @functools.cache
    def build(*folders):
        home = tmp_path_factory.mktemp("pack")
        evc = Program(build_dir / "tools/evc/evc", private_environment(home), home)
        sources = [vendor(folder) for folder in folders] or [vendor_dir]
        done = evc("build", *sources, "--json", "-o", "vendor.evpack", status=0, timeout=600)
        return Build(home / "vendor.evpack", json.loads(done.stdout), done.stderr)

    return build


@pytest.fixture(scope="session")
def vendor_pack(vendor_build):
    """The path of the pack of `vendor_build`."""
    return lambda *folders: vendor_build(*folders).pack


@pytest.fixture
def run_check(vendor_dir, evq):
    """Runs a script of the `checks` folder beside the vendor folder on a pack, and asserts that it passes."""
    def run(name, pack, *options):
        script = vendor_dir.parent / "checks" / name
        if not script.is_file():
            pytest.skip(f"there is no checks/{name} beside EVKIT_VENDOR_DIR")
        done = subprocess.run([sys.executable, "-B", script, "--evq", evq.path, "--db", pack, *options],
                              env=evq.env, capture_output=True, text=True, timeout=900, check=False)
        assert done.returncode == 0, done.stdout + done.stderr

    return run
