"""The vendors' formulas against Python's values for them."""
import shutil
from pathlib import Path


def flattened_links(folder, names):
    """The check passes over symbolic links, but not over a file that holds only its target's name."""
    paths = [Path(folder, name) for name in names]
    return [path.name for path in paths
            if path.is_file() and path.stat().st_size < 256 and path.read_text().strip() in names]


def test_formula_values_agree_with_python(run_check, vendor_pack, vendor_dir, tmp_path):
    pack = vendor_pack("intel-perfmon", "arm-telemetry")
    arm = shutil.copytree(vendor_dir / "arm-telemetry", tmp_path / "arm", symlinks=True, copy_function=shutil.copyfile,
                          ignore=flattened_links)
    run_check("formulas.py", pack, "--arm", arm, "--intel", vendor_dir / "intel-perfmon")
