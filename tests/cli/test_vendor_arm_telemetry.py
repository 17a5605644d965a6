"""evc build on Arm's telemetry files: revisions, trees, SME2 and meshes."""
import re

import pytest

from vendor_files import VendorFiles, account

CYCLES = {"SYS_CMN_CYCLES": {"system": True, "accesses": ["PMU"]}}


def core(revision=2, formula="STALL / CPU_CYCLES", name="Toy T1", part="0xd99", **parts):
    return {"product_configuration": {"product_name": name, "implementer": "0x41", "part_num": part,
                                      "major_revision": "0", "minor_revision": str(revision), "num_bus_slots": 999},
            "events": {"CPU_CYCLES": {"code": "0x0011"}, "STALL": {"code": "0x8"},
                       "TRACED": {"code": "0x400d", "accesses": ["ETE"]}},
            "metrics": {"bound": {"formula": formula}}, **parts}


def filtered(encoding):
    return {"formula": "(QUEUE << 12) / SYS_CMN_CYCLES",
            "filters": [{"event": "QUEUE", "filter_name": "kind", "encodings": [encoding]}]}


def mesh(name="CMN 700", **metrics):
    watchpoint = {"wp_val": "0x0000006000000000", "wp_mask": "0xFFFFFF8FFFFFFFFF", "mesh_flit_dir": "str::Download",
                  "wp_chn_sel": "SNP", "wp_grp": "Secondary", "wp_dev_sel": "str::RNF device port"}
    return {
        "product_configuration": {"product_name": name, "major_revision": "0", "minor_revision": "0"},
        "events": {"SYS_FREQUENCY": {"system": True, "accesses": []}},
        "metrics": {"Bandwidth": {"formula": "rate * 64 * SYS_FREQUENCY", "sample_events": ["SYS_FREQUENCY"]}},
        "groups": {"metrics": {"Traffic": {"metrics": ["Bandwidth", "rate"]}}},
        "components": {
            "HNF": {"product_configuration": {"device_id": 5},
                    "filter_specification": {"filters": {"kind": {"encodings": {"all": {"encoding": 0},
                                                                                "writes": {"encoding": 2}}}}},
                    "events": {"QUEUE": {"code": "0x000F"}, **CYCLES},
                    "metrics": {"depth": filtered("all"), "write_depth": filtered("writes"), **metrics}},
            "RNF": {"product_configuration": {"product_name": "RNF"}, "events": CYCLES,
                    "watchpoints": {"SNOOPS": watchpoint},
                    "metrics": {"rate": {"formula": "(SNOOPS + QUEUE << 2) / SYS_CMN_CYCLES"}}}}}


@pytest.fixture
def files(evc, evq):
    return VendorFiles(evc, evq)


@pytest.mark.parametrize("link", [True, False])
def test_a_revision_changes_formulas_and_links_add_none(files, link):
    files.write("t1.json", core(2, "STALL - CPU_CYCLES"))
    files.write("t1-r0p3.json", core(3, "STALL"))
    if link:
        (files.folder / "t1-r0p0.json").symlink_to("t1.json")
    else:
        files.write("t1-r0p0.json", b"t1.json")
    assert files.build() == ""
    assert account(files.summary, "arm-telemetry", "event") == (6, 0)
    assert [files.man(cpu, "bound")["formula"] for cpu in ("0x410fd990", "0x410fd992", "0x410fd993", "toy-t1")] == [
        "stall - cpu_cycles", "stall - cpu_cycles", "stall", "stall"]


def test_trace_only_events_are_listed_but_not_counted(files):
    files.write("t1.json", core())
    files.build()
    assert "trace unit" in files.encode("toy-t1", "traced")["reason"]
    assert "reason" not in files.encode("toy-t1", "stall")


def test_sme2_stays_apart_from_the_cores(files):
    files.write("t1.json", core())
    files.write("sme2.json", core(formula="STALL * 2", name="T1-SME2", part="0xd8d"))
    files.build()
    assert [files.man(cpu, "bound")["formula"] for cpu in ("t1-sme2", "0x410fd992")] == [
        "stall * 2", "stall / cpu_cycles"]


def test_the_decision_tree_mixes_metrics_and_groups_and_shares_nodes(files):
    nodes = [{"name": "left", "next_items": ["bound", "Detail"]}, {"name": "right", "next_items": ["bound"]},
             {"name": "bound", "next_items": ["Detail"], "sample_events": ["STALL"]}]
    files.write("t1.json", core(
        metrics={name: {"formula": "STALL"} for name in ("left", "right", "bound", "leaf")},
        groups={"metrics": {"Top": {"metrics": ["left", "right"]}, "Detail": {"metrics": ["leaf"]}}},
        methodologies={"topdown_methodology": {"metric_grouping": {"stage_1": ["Top"], "stage_2": ["Detail"]},
                                               "decision_tree": {"root_nodes": ["left", "right"], "metrics": nodes}}}))
    assert files.build() == ""
    assert files.man("toy-t1", "stage_1")["metrics"] == ["left", "right"]
    # The generated tables show the tree: a metric's row has the range of its children among the references.
    files.evc("build", files.folder, "--cpu", "toy-t1", "-o", "x.cpp", status=0)
    code = (files.evc.cwd / "x.cpp").read_text()
    references = re.findall(r"^\{\d+, \d+, Kind::(\w+)\},(?: +// (.*))?$", code, re.MULTILINE)

    def children(parent):
        first, count = map(int, re.search(rf"\}}\}}, \{{(\d+), (\d+)\}}, .*// {parent}$", code, re.MULTILINE).groups())
        return references[first:first + count]

    assert children("left") == [("metric", "bound"), ("group", "detail")]
    assert (children("right"), children("bound")) == ([("metric", "bound")], [("group", "detail")])


def test_mesh_events_and_watchpoints(files):
    files.write("cmn.json", mesh())
    assert files.build() == ""
    assert account(files.summary, "arm-telemetry", "event") == (3, 2)
    queue = files.encode("cmn-700", "queue")
    assert (queue["pmu"], queue["config"]) == ("arm_cmn", "0xf0005")
    assert files.encode("cmn-700", "sys_cmn_cycles")["config"] == "0x3"
    snoops = files.encode("cmn-700", "snoops")
    assert int(snoops["config"], 16) == 0x7770 | 2 << 16 | 2 << 51 | 1 << 56
    assert (snoops["config1"], snoops["config2"]) == ("0x6000000000", "0xffffff8fffffffff")
    assert "RNF device port" in snoops["reason"]


def test_mesh_filters_tell_equal_formulas_apart(files):
    files.write("cmn.json", mesh())
    files.build()
    configs = [{files.encode("cmn-700", event)["config"] for event in files.man("cmn-700", metric)["events"]}
               for metric in ("depth", "write_depth")]
    assert configs == [{"0x3", "0xf0005"}, {"0x3", "0x100f0005"}]


def test_a_mesh_that_evkit_has_no_id_for_is_reached_by_name(files):
    files.write("cmn.json", mesh("CMN 9000"))
    files.build()
    assert files.encode("cmn-9000", "queue")["config"] == "0xf0005"
    assert "has no event" in files.evq("--db", files.pack, "--cpu", "neoverse-n1", "encode", "queue", status=1).stderr


def test_an_unknown_filter_skips_its_metric(files):
    files.write("cmn.json", mesh(odd=filtered("reads")))
    assert re.search(r"cmn.json:\d+:\d+: warning: skipped metric 'odd'", files.build())
    assert account(files.summary, "arm-telemetry", "metric") == (4, 1)
