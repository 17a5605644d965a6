"""Intel's repository as a whole: the map file, lone files, faults, and the account of what was read."""
import json

import pytest

from perfmon import CPU, event, metric, write, write_cpu, write_map


@pytest.fixture
def build(evc):
    """Gives the account of Intel's files, and the whole summary."""
    def run(*sources):
        summary = evc.json("build", *sources, "-o", "t.evpack")
        return next(source for source in summary["sources"] if source["name"] == "intel-perfmon"), summary

    return run


@pytest.fixture
def configs(evq):
    """The config of the event E on each PMU of a CPU, and the CPU's name."""
    def run(cpu, name="E"):
        found = evq.json("--db", "t.evpack", "--cpu", cpu, "encode", name)
        return found["cpu"], {one["pmu"]: int(one["config"], 16) for one in found["events"]}

    return run


def events_file(root, name, code):
    write(root / f"T/events/{name}.json", {"Header": {}, "Events": [event("E", hex(code), "0x00")]})
    return f"V1,/T/events/{name}.json"


def test_steppings_padding_and_scattered_rows(build, configs, tmp_path):
    root = tmp_path / "perf mon"
    old, new = events_file(root, "OldLake-EP_core", 1), events_file(root, "newlake_core", 2)
    write(root / "T/events/oldlake_uncore.json", {"Events": [event("U", Unit="iMC")]})
    build(write_map(root, [f"{CPU}-[01234],{old},core,,,", f"{CPU}-[56789ABCDEF],{new},core,,,",
                           f"GenuineIntel-19-07,{new},core", f"{CPU}-[01234],V1,/T/events/oldlake_uncore.json,uncore"]))
    assert configs(f"{CPU}-4") == configs("oldlake-ep") == ("oldlake-ep", {"cpu": 1})
    assert configs(f"{CPU}-A") == configs("GenuineIntel-19-7-1") == ("newlake", {"cpu": 2})
    assert configs(f"{CPU}-0", "U")[1] == {"uncore_imc": 0x110}


def test_each_core_type_has_its_table(build, configs, evq, tmp_path):
    root = tmp_path / "perfmon"
    big, small, tiny = (events_file(root, f"toylake_{core}_core", code)
                        for code, core in enumerate(("toycove", "gracemont", "toymont"), 1))
    write(root / "T/events/toylake_uncore.json", {"Events": [event("U", Unit="ARB")]})
    write(root / "T/metrics/toylake_metrics_toycove_core.json", {"Metrics": [metric("Toy", "a", {"a": "E"})]})
    rows = [f"{cpu},{row}" for cpu in (CPU, "GenuineIntel-6-F2") for row in (
        f"{small},hybridcore,0x20,0x000003,Atom", f"{big},hybridcore,0x40,0x000003,Core",
        "V1,/T/events/toylake_uncore.json,uncore,,,",
        "V1,/T/metrics/toylake_metrics_toycove_core.json,metrics,0x40,0x000003,Core")]
    account, _ = build(write_map(root, [*rows, f"{CPU},{tiny},hybridcore,0x20,0x000002,LowPower_Atom",
                                        f"GenuineIntel-6-F3,{small},core,,,"]))
    assert (account["files"], account["events"], account["metrics"]) == (5, 4, 1)
    assert configs(CPU) == ("toylake", {"cpu_core": 1, "cpu_atom": 2, "cpu_lowpower": 3})
    assert configs("GenuineIntel-6-F2") == ("toylake", {"cpu_core": 1, "cpu_atom": 2})
    assert configs("GenuineIntel-6-F3") == ("toylaken", {"cpu": 2})
    toy = ("--db", "t.evpack", "--cpu", CPU)
    assert [one["pmu"] for one in evq.json(*toy, "list", "metrics", "Toy")["metrics"]] == ["cpu_core"]
    assert evq.json(*toy, "--pmu", "cpu_lowpower", "encode", "U")["events"][0]["pmu"] == "uncore_arb"


@pytest.mark.parametrize("file, cpu", [("toylake_core_v1.24.json", "toylake"), ("my events.json", "my-events")])
@pytest.mark.parametrize("bare", [False, True])
def test_lone_file(build, configs, tmp_path, file, cpu, bare):
    build(write(tmp_path / file, [event("E")] if bare else {"Header": {}, "Events": [event("E")]}))
    assert configs(cpu) == (cpu, {"cpu": 0x110})


def test_lone_metrics_use_the_events_of_the_cpu_of_their_name(build, evq, tmp_path):
    build(write(tmp_path / "skylakex_metrics.json", [metric("Toy", "2 * a", {"a": "INST_RETIRED.ANY"})]))
    found, = evq.json("--db", "t.evpack", "--cpu", "GenuineIntel-6-55-4", "list", "metrics", "Toy")["metrics"]
    assert found["events"] == ["INST_RETIRED.ANY"]


def test_part_of_the_repository_keeps_its_ids(build, configs, tmp_path):
    build(write_cpu(tmp_path / "perfmon", core=[event("E")]) / "TOY")
    assert configs(CPU) == ("toylake", {"cpu": 0x110})


def test_every_file_and_record_is_accounted_for(build, configs, tmp_path):
    root = write_cpu(tmp_path / "perfmon", core=[event("E"), event("BAD", "0xZZ"), event("e")],
                     metrics=[metric("M"), metric("Bad", "a +"), metric("Unbound", "z")],
                     matrix=[{"MATRIX_REQUEST": "X", "MATRIX_VALUE": "0x1"}])
    write(root / "TOY/metrics/perf/toylake_metrics_perf.json", [{"MetricName": "M", "MetricExpr": "1"}])
    write(root / "TOY/metrics/toylakehbm_metrics.json", {"Metrics": [metric("H", "a", {"a": "E"})]})
    script = write(root / "scripts/config/settings.json", {})
    account, summary = build(root)
    assert (account["files"], account["events"], account["metrics"]) == (5, 1, 2)
    assert sorted((skip["kind"], skip["count"]) for skip in account["skipped"]) \
        == [("event", 1)] * 2 + [("metric", 1)] * 3 + [("offcore matrix row", 1)]
    assert [file["path"] for file in summary["ignored"]] == [str(script)]
    assert configs("toylakehbm") == ("toylakehbm", {"cpu": 0x110})


def test_faulty_record_is_a_located_warning(evc, tmp_path):
    root = write_cpu(tmp_path / "perfmon", core=[event("E"), event("BAD", Counter="some")])
    warning = evc("build", root, "-o", "t.evpack", status=0).stderr
    assert "toylake_core.json:16:16: warning: skipped event 'BAD': 'Counter' must be" in warning
    evc("build", "--strict", root, "-o", "t.evpack", status=1)


@pytest.mark.parametrize("file, text, message", [
    ("TOY/events/toylake_core.json", '{"Events": [{"EventName"', "toylake_core.json:1:"),
    ("TOY/events/toylake_core.json", '{"other": 1}', "neither events nor metrics"),
    ("mapfile.csv", f"Family-model,Version,Filename,EventType\n{CPU},V1,/a.json", "mapfile.csv:2:1: error"),
    ("mapfile.csv", f"Family-model,Version,Filename,EventType\n{CPU},V1,/a.json,core", "there is no file"),
])
def test_damaged_input_gives_no_output(evc, tmp_path, file, text, message):
    root = write_cpu(tmp_path / "perfmon", core=[event("E")])
    (root / "TOY/events/toylake_core.json").unlink()
    (root / file).write_text(text)
    assert message in evc("build", root, "-o", tmp_path / "t.evpack", status=1).stderr
    assert not (tmp_path / "t.evpack").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_people_save_them(evc, tmp_path, encoding):
    root = write_cpu(tmp_path / "perfmon", core=[event("E")], metrics=[metric("M", "a", {"a": "E"})])
    evc("build", root, "-o", tmp_path / "clean.evpack", status=0)
    for path in root.rglob("*.json"):
        path.write_text(json.dumps(json.loads(path.read_text()), indent=4), encoding, newline="\r\n")
    rows = (root / "mapfile.csv").read_text().splitlines()
    (root / "mapfile.csv").write_text("".join('"' + row.replace(",", '","') + '"\n' for row in rows) + "\n",
                                      encoding, newline="\r\n")
    evc("build", root, "-o", tmp_path / "saved.evpack", status=0)
    assert (tmp_path / "saved.evpack").read_bytes() == (tmp_path / "clean.evpack").read_bytes()


def test_unreadable_map_is_not_passed_over_in_silence(evc, tmp_path):
    root = write_cpu(tmp_path / "perfmon", core=[event("E")])
    (root / "mapfile.csv").write_text("")
    assert "have no ids" in evc("build", root, "-o", "t.evpack", status=0).stderr


@pytest.mark.parametrize("above, before, separator, after", [
    ("sep=;\n", "", ";", ""), ("CPUs, by model\n\n", "", ",", ""), ("", ",", ",", ",,"),
    ("Title\t\t\n", "\t", "\t", ""), ("", "", ";", ""), ("", "", "\t", "")])
def test_map_as_a_spreadsheet_saves_it(build, configs, tmp_path, above, before, separator, after):
    root = write_cpu(tmp_path / "perfmon", core=[event("E")])
    rows = (root / "mapfile.csv").read_text().replace(",", separator).splitlines()
    (root / "mapfile.csv").write_text(above + "".join(f"{before}{row}{after}\n" for row in rows))
    build(root)
    assert configs(CPU) == ("toylake", {"cpu": 0x110})


def test_a_file_with_only_fixed_counters_keeps_them(build, evq, tmp_path):
    build(write(tmp_path / "newlake_core.json", [event("TOPDOWN.SLOTS", "0x00", "0x04", Counter="Fixed counter 3")]))
    assert "fixed3" in evq("--db", "t.evpack", "--cpu", "newlake", "plan", "-e", "TOPDOWN.SLOTS", status=0).stdout
