"""--defs and --define: a user's definitions with no build step."""
import json

import pytest

import toy_cpu
from reports import row, stat

N1 = ("--cpu", "neoverse-n1")


def value(evq, name, counts, *options):
    return row(evq.json("eval", *options, "-m", name, "-", input=json.dumps({"counts": counts})), name)["value"]


def test_every_command_sees_them(evq, tmp_path):
    (tmp_path / "my defs.evd").write_text('metric twice = 2 * once about "Doubled.";\r\ngroup mine = twice;', "utf-16")
    options = ("--defs", "my defs.evd", "--define", 'once="page-faults" + 1')
    assert "Doubled." in evq(*options, "man", "twice", status=0).stdout
    assert [each["name"] for each in evq.json("list", "metrics", "twi?e", *options)["metrics"]] == ["twice"]
    assert value(evq, "twice", {"page-faults": 4}, *options) == 10
    report = stat(evq, *options, "-m", "mine", "--", "true")
    faults = row(report, "page-faults")["value"]
    assert row(report, "twice")["value"] == 2 * (faults + 1)


def test_a_redefinition_wins_and_can_build_on_what_it_hides(evq):
    counts = {"cycles": 2, "instructions": 3}
    assert value(evq, "ipc", counts, *N1, "--define", 'ipc=100*"evkit::ipc"') == 150


def test_a_constant_needs_no_declaration(evq):
    assert value(evq, "x", {"cycles": 6}, *N1, "--define", "x=cycles/items", "--const", "items=3") == 2


def test_a_file_adds_to_a_cpu_or_makes_one(evq, tmp_path):
    (tmp_path / "a.evd").write_text("cpu neoverse-n1 { event stuck event=0x4005; }\n"
                                    "cpu mine : neoverse-n1 { id 0x410fd990; }")
    for cpu in ("neoverse-n1", "0x410fd990"):
        assert evq.json("--defs", "a.evd", "--cpu", cpu, "encode", "stuck")["events"][0]["config"] == "0x4005"


def test_they_use_the_names_of_a_pack(evq, evc, tmp_path):
    toy = [*toy_cpu.build(evc, tmp_path), "--pmu", "cpu_core"]
    (tmp_path / "a.evd").write_text("cpu toy { metric x = pace + wide_work * turbo; }")
    counts = {"work": 6, "ticks": 2, "wide_work": 5}
    assert value(evq, "x", counts, *toy, "--defs", "a.evd", "--const", "turbo=2") == 13
    assert "did you mean 'wide_work'" in evq(*toy, "--define", "x=wide_wrok", "list", status=1).stderr


@pytest.mark.parametrize("text, place, words", [
    ("\nmetric x = cycles / instrctions;", "a.evd:2:21: error", "did you mean 'instructions'"),
    ("metric x = cycles +;", "a.evd:1:20: error", "^"),
    ("cpu neoverse-m1 { metric x = 1; }", "a.evd:1:", "did you mean 'neoverse-n1'"),
    ("metric a = b;\nmetric b = a;", "a.evd:", "cycle")])
def test_a_fault_in_a_file_has_a_place(evq, tmp_path, text, place, words):
    (tmp_path / "a.evd").write_text(text)
    result = evq("--defs", "a.evd", "stat", "--", "touch", "ran", status=1)
    assert result.stderr.startswith(place) and words in result.stderr and "^" in result.stderr
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("option, text, words", [
    ("--define", "x=cycels", "did you mean 'cycles'"), ("--define", "x", "--define:1:2"),
    ("--define", "x=(1", "--define:1:"), ("--defs", "none.evd", "none.evd: error: cannot read")])
def test_a_faulty_option_stops_the_command(evq, option, text, words):
    result = evq(option, text, "list", status=1)
    assert words in result.stderr and result.stdout == ""
