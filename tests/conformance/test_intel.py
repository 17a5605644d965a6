"""Intel's own perfmon files."""
import collections
import json

import pytest

SOURCE = "intel-perfmon"


def test_read_and_skipped_records_add_up_to_the_files(vendor_build, vendor_dir):
    build = vendor_build(SOURCE)
    held = collections.Counter()
    for path in (vendor_dir / SOURCE).glob("[A-Z]*/**/*.json"):
        document = json.loads(path.read_text())
        records = document if isinstance(document, list) else document.get("Events", document.get("Metrics", []))
        held.update(files=1, events=sum("EventName" in one for one in records),
                    metrics=sum("MetricName" in one for one in records))
    account = next(source for source in build.summary["sources"] if source["name"] == SOURCE)
    for skip in account["skipped"]:
        if skip["kind"] in ("event", "metric"):
            account[skip["kind"] + "s"] += skip["count"]
    assert {key: account[key] for key in ("files", "events", "metrics")} == held
    assert build.warnings == ""


@pytest.mark.parametrize("cpu, name, config, config1", [
    ("skylake", "CYCLE_ACTIVITY.STALLS_TOTAL", 0x040004a3, 0),
    ("skylake", "INST_RETIRED.TOTAL_CYCLES_PS", 0x0a8001c0, 0),
    ("lunarlake", "cpu_core/ITLB_MISSES.STLB_HIT/", 0x10000002011, 0),
    ("sapphirerapids", "OCR.DEMAND_DATA_RD.ANY_RESPONSE", 0x012a, 0x10001),
    ("icelakex", "UNC_CHA_TOR_INSERTS.IA_MISS_DRD", 0x00c817fe00000135, 0),
    ("jaketown", "CPU_CLK_UNHALTED.THREAD_ANY", 0x20003c, 0),
    ("nehalemep", "CPU_CLK_UNHALTED.REF", 0x300, 0),
])
def test_known_encodings(evq, vendor_pack, cpu, name, config, config1):
    found, = evq.json("--db", vendor_pack(SOURCE), "--cpu", cpu, "encode", name)["events"]
    assert (int(found["config"], 16), int(found["config1"], 16)) == (config, config1)


def test_formulas(run_check, vendor_pack, tmp_path):
    run_check("formulas.py", vendor_pack(SOURCE), "--arm", tmp_path)  # An empty folder leaves Intel's cases alone.
