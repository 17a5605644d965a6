"""evc build on Arm's telemetry JSON for cores."""
import json

import pytest

from schemas import valid

TOY = ("--db", "x.evpack", "--cpu", "toy-t1")


def core(revision=0, **events):
    """An invented core."""
    return {
        "product_configuration": {"product_name": "Toy T1", "implementer": "0x41", "part_num": "0xd99",
                                  "major_revision": revision, "minor_revision": "0", "num_slots": 4},
        "events": {"CPU_CYCLES": {"code": "0x0011", "title": "Ticks"},
                   "IDLE_SLOT": {"code": "0x4123", "title": "Idle slots", "description": "Slots with no work."},
                   **events},
        "metrics": {"idleness": {"title": "Idleness", "formula": "100 * IDLE_SLOT / (CPU_CYCLES * 4)",
                                 "units": "percent of slots"}},
        "groups": {"metrics": {"Rest": {"title": "Rest", "metrics": ["idleness"]}},
                   "function": {"Rest": {"title": "Rest", "events": ["IDLE_SLOT"]}}},
    }


@pytest.fixture
def build(evc, tmp_path):
    def run(*cores, options=(), status=0, encoding="utf-8"):
        (tmp_path / "arm").mkdir(exist_ok=True)
        for number, document in enumerate(cores):
            (tmp_path / f"arm/{number}.json").write_text(json.dumps(document, indent=1), encoding=encoding)
        return evc("build", "arm", "-o", "x.evpack", *options, status=status)
    return run


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_events_metrics_and_groups(build, evq, encoding):
    build(core(), encoding=encoding)
    assert evq.json(*TOY, "encode", "idle_slot")["events"][0]["config"] == "0x4123"
    page, = evq.json(*TOY, "man", "idleness")["entries"]
    assert (page["formula"], page["unit"]) == ("100 * idle_slot / (cpu_cycles * 4)", "percent of slots")
    groups = {group["name"]: group for group in evq.json(*TOY, "list", "groups")["groups"]}
    assert groups["rest"]["metrics"] == ["idleness"] and groups["rest_events"]["events"] == ["idle_slot"]
    assert "dcache" in groups


@pytest.mark.parametrize("midr, code", [("0x410fd990", "0x1"), ("0x411fd992", "0x1"), ("0x413fd990", "0x2")])
def test_a_midr_takes_the_latest_revision_not_above_it(build, evq, midr, code):
    build(core(2, MOVED={"code": "0x2"}), core(0, MOVED={"code": "0x1"}))
    assert evq.json("--db", "x.evpack", "--cpu", midr, "encode", "moved")["events"][0]["config"] == code


@pytest.mark.parametrize("record", [{"code": "soon"}, {"code": "0x123456"}, {"title": "No code"}, 7])
def test_a_faulty_record_is_skipped_unless_strict(build, record):
    result = build(core(BAD=record), options=["--json"])
    assert "arm/0.json:" in result.stderr and "skipped event" in result.stderr
    arm, = (source for source in valid("build", json.loads(result.stdout))["sources"]
            if source["name"] == "arm-telemetry")
    assert (arm["events"], [skip["count"] for skip in arm["skipped"]]) == (2, [1])
    build(options=["--strict"], status=1)


def test_a_file_cut_short_fails_with_its_place(evc, tmp_path):
    (tmp_path / "core.json").write_text(json.dumps(core(), indent=1)[:-30])
    assert "core.json:" in evc("build", "core.json", "-o", "x.evpack", status=1).stderr
    assert not (tmp_path / "x.evpack").exists()
