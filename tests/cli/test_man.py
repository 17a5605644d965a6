"""evq man"""
import pytest

import toy_cpu
from schemas import valid

N1 = ("--cpu", "neoverse-n1")


def pages(text):
    """Each page as {section: text}."""
    found = []
    for line in text.splitlines():
        if line == "CPU":
            found.append({})
        if line[:1].strip():
            title = line
            found[-1][title] = ""
        else:
            found[-1][title] = f"{found[-1][title]} {line.strip()}".strip()
    return found


def man(evq, *args):
    valid("man", evq.json("man", *args))
    return pages(evq("man", *args, status=0).stdout)


def check_mpki(page, *more):
    assert list(page) == ["CPU", "NAME", "EVENTS", "DESCRIPTION", "FORMULA", "UNIT", "GROUPS", *more]
    assert {"dcache", "summary"} <= set(page["GROUPS"].split(", "))
    assert page["CPU"] == "neoverse-n1" and page["DESCRIPTION"]
    assert page["EVENTS"] == "inst_retired, l1d_cache_refill"
    assert page["FORMULA"] == "l1d_cache_refill / inst_retired * 1000"
    assert page["UNIT"] == "MPKI"


@pytest.mark.parametrize("args", [(*N1, "l1d_cache_mpki"), ("neoverse-n1/L1D_Cache_MPKI",),
                                  ("--cpu", "skylakex", "0x414fd0c1/l1d_cache_mpki")])
def test_metric(evq, args):
    page, = man(evq, *args)
    check_mpki(page)
    assert page["NAME"] == "l1d_cache_mpki - metric from evkit"


def test_vendor_metric_hides_the_built_in_one(evq, evc, vendor_dir):
    evc("build", vendor_dir / "arm-telemetry", "-o", "arm.evpack", status=0)
    arm, ours = man(evq, "--db", "arm.evpack", *N1, "l1d_cache_mpki")
    check_mpki(arm, "SAMPLE WITH")
    assert arm["NAME"] == "l1d_cache_mpki - metric from arm"
    assert "hidden unless spelt evkit::l1d_cache_mpki" in ours["NAME"]
    assert man(evq, "--db", "arm.evpack", *N1, "evkit::l1d_cache_mpki") == [ours]


def test_answers_for_this_machine(evq):
    document = valid("man", evq.json("man", "ipc"))
    assert document["cpu"] in [cpu["name"] for cpu in evq.json("list", "cpus")["cpus"]]
    events = {event["name"].lower() for event in evq.json("list", "events")["events"]}
    used = {name.lower() for name in document["entries"][0]["events"]}
    assert len(used) == 2 and used <= events


def test_event(evq):
    page, = man(evq, *N1, "l1d_cache_refill")
    assert page["ENCODING"].startswith("cpu/event=0x3/") and page["ENCODING"].endswith("config 0x3")
    assert page["COUNTERS"] == "gp0-5"
    assert man(evq, *N1, "task-clock")[0]["COUNTERS"] == "none needed"


def test_alias_shows_its_note(evq):
    page, = man(evq, "cachegrind/branches")[:1]
    assert (page["NAME"], page["FORMULA"]) == ("branches - alias from evkit", "Bc + Bi")
    assert "Leaves out returns" in page["NOTES"]


def test_every_match_is_shown(evq):
    assert [entry["kind"] for entry in evq.json("man", "generic/instructions")["entries"]] == ["alias", "event"]


def test_group_names_what_it_leaves_out(evq):
    page, = man(evq, "generic/group::dcache")
    assert "l1d_cache_mpki" in page["METRICS"] and "l2_cache_mpki" not in page["METRICS"]
    assert page["LEFT OUT"].startswith("l2_cache_mpki, l2_cache_miss_ratio: ")
    assert page["LEFT OUT"].count("no generic event for the L2") == 1


def test_event_names_the_metrics_that_use_it(evq):
    page, = man(evq, *N1, "--define", "mine=2*l1d_cache_mpki", "--define", 'raw="r03:u"', "l1d_cache_refill")
    assert page["USED BY"] == "l1d_cache_miss_ratio, l1d_cache_mpki, l1d_refills, mine, raw"
    assert man(evq, *N1, "l1d_refills")[0]["USED BY"] == "l1d_cache_miss_ratio, l1d_cache_mpki"


def test_top_down_metric_shows_its_place(evq):
    page, = man(evq, "amdzen4/memory_bound")
    assert page["THRESHOLD"] == "memory_bound > 20 & backend_bound > 20"
    assert page["NEXT"].replace("group::", "") == "dcache, dtlb, memory"


def test_all_cpus(evq):
    entries = valid("man", evq.json("man", "--all-cpus", "l1d_cache_mpki"))["entries"]
    cpus = evq.json("list", "cpus")["cpus"]
    assert [entry["cpu"] for entry in entries] == [cpu["name"] for cpu in cpus for _ in cpu["core_types"] or [None]]
    lines = [" ".join(line.split()) for line in evq("man", "--all-cpus", "ipc", status=0).stdout.splitlines()]
    assert "neoverse-n1 inst_retired / cpu_cycles" in lines
    assert any(line.startswith("cachegrind Absent: ") for line in lines)
    assert any(line.startswith("alderlake (cpu_atom) ") for line in lines)


def test_all_cpus_says_where_a_name_is_unknown(evq):
    found, missing = evq("man", "--all-cpus", "smt_contention", status=0).stdout.split("Not defined on")
    assert "amdzen4" in found and "amdzen4" not in missing and "neoverse-n1" in missing
    assert "did you mean 'branch_mpki'" in evq("man", "--all-cpus", "branch_mkpi", status=1).stderr


def test_absent_metric_says_why(evq):
    page, = man(evq, "cachegrind/ipc")
    assert "but not time" in page["ABSENT"] and "FORMULA" not in page


def test_fallback_is_stated(evq):
    assert "no table for the CPU GenuineIntel-99-1-0" in man(evq, "GenuineIntel-99-1-0/ipc")[0]["CPU"]
    assert evq.json("man", "GenuineIntel-99-1-0/ipc")["fallback"] is True


def test_near_names(evq):
    result = evq(*N1, "man", "ipc", "l1d_cache_mkpi", status=1)
    assert "did you mean 'l1d_cache_mpki'" in result.stderr and result.stdout == ""
    assert "neoverse-n1" in evq("man", "neoverse-1n/ipc", status=1).stderr


def test_hybrid(evq, evc, tmp_path):
    toy = toy_cpu.build(evc, tmp_path)
    assert {page["CPU"]: page["FORMULA"] for page in man(evq, *toy, "pace")} == {
        "toy (cpu_core)": "work / ticks", "toy (cpu_atom)": "2 * work / ticks"}
    assert len(man(evq, *toy, "box_reads")) == 1
    page, = man(evq, *toy, "--pmu", "cpu_atom", "old_ticks")
    assert "deprecated" in page["NOTES"]
    assert man(evq, *toy, "ticks")[0]["COUNTERS"] == "gp0-3, fixed0"


def test_const_decides_a_condition(evq, evc, tmp_path):
    toy = toy_cpu.build(evc, tmp_path)
    assert man(evq, *toy, "speed")[0]["EVENTS"] == "ticks, work"
    assert man(evq, *toy, "speed", "--const", "TURBO=0")[0]["FORMULA"] == "ticks"


@pytest.mark.parametrize("options", [[], ["--cpu", "alderlake", "--pmu", "cpu_atom"]])
def test_all_cpus_takes_the_given_constants(evq, options):
    document = evq.json("man", "--all-cpus", *options, "--define", "x=7 if smt_on else 9", "--const", "smt_on=0", "x")
    assert {entry["formula"] for entry in document["entries"]} == {"9"}
