"""Arm's and Apple's own files: every record is read or reported as skipped."""
import json
import plistlib

from vendor_files import account


def contents(folder, pattern):
    """Of each file once, without links, nor the few bytes that stand for one in a checkout."""
    found = [path.read_bytes() for path in sorted(folder.rglob(pattern))
             if not path.is_symlink() and path.stat().st_size > 255]
    assert found, f"no {pattern} in {folder}"
    return found


def test_arm_data(vendor_dir, vendor_build):
    build = vendor_build("arm-data")
    events = [event for text in contents(vendor_dir / "arm-data/pmu", "*.json")
              for event in json.loads(text).get("events", [])]
    coded = sum("code" in event for event in events)
    assert account(build.summary, "arm-data", "event") == (coded, len(events) - coded)
    assert coded > 0 and build.warnings == ""


def test_arm_telemetry(vendor_dir, vendor_build):
    build = vendor_build("arm-telemetry")
    files = [json.loads(text) for text in contents(vendor_dir / "arm-telemetry/data/pmu", "*.json")]
    parts = [part for file in files for part in (file, *file.get("components", {}).values())]
    events = sum(len(part.get("events", {})) + len(part.get("watchpoints", {})) for part in parts)
    assert sum(account(build.summary, "arm-telemetry", "event")) == events
    assert account(build.summary, "arm-telemetry", "metric") == (sum(len(part["metrics"]) for part in parts), 0)
    assert build.warnings == ""


def test_kpep(vendor_dir, vendor_build):
    for form in ("apple-kpep/xml", "apple-kpep/binary", "apple-kpep"):
        summary = vendor_build(form).summary
        cpus = [plistlib.loads(data)["system"]["cpu"] for data in contents(vendor_dir / form, "*.plist")]
        for source, intel in (("apple-kpep", False), ("apple-kpep-intel", True)):
            read, skipped = account(summary, source, "event")
            assert read + skipped == sum(len(cpu["events"]) for cpu in cpus
                                         if cpu["architecture"].startswith("x86") == intel)
            assert skipped == 0 or form == "apple-kpep"


def test_kpep_encodings(vendor_dir, vendor_pack, evq):
    pack = vendor_pack("apple-kpep/xml")
    for data in contents(vendor_dir / "apple-kpep/xml", "*.plist"):
        file = plistlib.loads(data)
        codes = {f"apple::{name}": event["number"] | event.get("umask", 0) << 8 | (event.get("other", 0) & ~0x53) << 16
                 for name, event in file["system"]["cpu"]["events"].items() if "number" in event}
        encoded = evq.json("--db", pack, "--cpu", file["name"], "encode", *codes)["events"]
        assert {event["name"]: int(event["config"], 16) for event in encoded} == codes
