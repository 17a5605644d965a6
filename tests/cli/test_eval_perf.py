"""evq eval on invented output of perf stat, in the layouts of its releases."""
import csv
import json
import re

import pytest

from recordings import N1, as_spreadsheet, column, evaluate, refusal, resaved
from reports import notices, row

HEADING = "\n Performance counter stats for './app 1':\n\n"
TEXT = HEADING + """\
          1,500.25 msec task-clock                       #    0.750 CPUs utilized
         2,000,000      cycles                           #    0.001 GHz
         3,000,000      instructions                     #    1.50  insn per cycle

       2.000000000 seconds time elapsed

       1.400000000 seconds user
       0.100000000 seconds sys
"""
CSV = """\
1500.25,msec,task-clock,1500250000,100.00,0.750,CPUs utilized
2000000,,cycles,1500250000,100.00,0.001,GHz
3000000,,instructions,1500250000,100.00,1.50,insn per cycle
"""
JSON = "".join(f'{{"counter-value" : "{count:f}", "unit" : "{unit}", "event" : "{name}", "event-runtime" : 1500250000, '
               '"pcnt-running" : 100.00, "metric-value" : 0.5, "metric-unit" : "x"}\n'
               for count, unit, name in ((1500.25, "msec", "task-clock"), (2e6, "", "cycles"),
                                         (3e6, "", "instructions")))
OBJECTS = [json.loads(line) for line in JSON.splitlines()]


def localised(thousands, mark):
    return TEXT.translate({ord(","): thousands, ord("."): mark})


def has_the_sample_counts(report):
    return [each["value"] for each in report["events"]] == [1500.25, 2e6, 3e6] and column(report, "ipc") == [1.5]


SPELLINGS = {
    "plain": localised("", "."), "german": localised(".", ","), "spaces": localised(" ", ","),
    "french": localised("\u202f", ","), "latin-1": localised("\xa0", ",").encode("latin-1"),
    "swiss": localised("\u2019", "."), "indian": TEXT.replace(",000,000", "0,00,000"),
    "mail": TEXT.replace("\n", "\n> "), "no heading": TEXT.replace(HEADING, ""),
    "script": TEXT.replace("./app 1", "sh -c a\n12 b"),
    "3.x": TEXT.replace("1,500.25 msec task-clock", "1500.250000 task-clock"),
    "4.x": TEXT.replace("1,500.25 msec task-clock", "1500.250000      task-clock (msec)"),
    "nanoseconds": TEXT.replace("1,500.25 msec", "1,500,250,000     "),
    "hint": TEXT + "\nSome events weren't counted. Try disabling the NMI watchdog:\n\techo 0 > /proc/x\n",
    **{f"-x{separator}": CSV.replace(",", separator) for separator in (";", "\t", "|", ":", " ", " ; ", "@@")},
    "csv with decimal commas": CSV.replace(".", ","),
    "csv with semicolons and commas": CSV.replace(",", ";").replace(".", ","),
    "csv of 3.x": "1500.250000,task-clock\n2000000,cycles\n3000000,instructions\n",
    "csv of 4.0": "1500.250000,,task-clock\n2000000,,cycles\n3000000,,instructions\n",
    "csv of runs": CSV.replace(",1500250000", ",0.25%,1500250000"),
    "quoted csv": as_spreadsheet(CSV, ",", ";", csv.QUOTE_ALL), "trimmed csv": CSV.replace("100.00", "100"),
    "json with decimal commas": JSON.replace(".", ","),
    "unclosed json": JSON.replace('"metric-value" : 0.5, "metric-unit" : "x"}', ""),
    "json array": json.dumps(OBJECTS), "indented json": json.dumps(OBJECTS, indent=2, sort_keys=True),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_same_counts(evq, name):
    assert has_the_sample_counts(evaluate(evq, SPELLINGS[name], *N1))


@pytest.mark.parametrize("text", [TEXT, CSV, JSON], ids=["text", "csv", "json"])
def test_a_recording_reads_the_same_however_it_was_saved(evq, text):
    for way, content in resaved(text).items():
        assert has_the_sample_counts(evaluate(evq, content, *N1)), way
    assert has_the_sample_counts(evq.json("eval", *N1, "-", input=text))


def test_the_heading_and_the_footer_are_kept(evq):
    report = evaluate(evq, TEXT, *N1)
    assert (report["backend"], report["command"], report["cpu_source"]) == ("perf", ["./app 1"], "option")
    assert (report["elapsed_seconds"], report["user_seconds"], report["system_seconds"]) == (2, 1.4, 0.1)
    assert column(report, "cpus_utilized") == [pytest.approx(0.750125)]


def test_the_cpu_is_the_options_else_the_files_else_this_machines(evq):
    verbose = "Using CPUID GenuineIntel-6-55-4\n" + TEXT
    assert [evaluate(evq, verbose)[key] for key in ("cpu", "cpu_source")] == ["skylakex", "file"]
    assert evaluate(evq, verbose, *N1)["cpu"] == "neoverse-n1"
    assert evaluate(evq, TEXT)["cpu_source"] == "host"


@pytest.mark.parametrize("subject, place, scope, core_wide", [
    ("'app'", "", None, 0), ("process id '7'", "", None, 0), ("'system wide'", "", None, 1),
    ("'CPU(s) 2'", "", None, 0), ("'system wide'", "CPU3", "cpu3", 0), ("'system wide'", "S1  8", "socket1", 1),
    ("'system wide'", "S0-D0-C5  2", "socket0-die0-core5", 1), ("'system wide'", "S0-C5  2", "socket0-core5", 1),
    ("'system wide'", "N0  4", "node0", 1), ("'system wide'", "S0-D0-L3-ID1  4", "socket0-die0-l3-id1", 1),
    ("process id '7'", "7 Web Content-12", "7 Web Content-12", 0)])
def test_the_scope_sets_core_wide(evq, subject, place, scope, core_wide):
    text = f"Performance counter stats for {subject}:\n{place}    1 200  cycles\n{place}    600  instructions\n"
    report = evaluate(evq, text, *N1)
    assert (column(report, "ipc"), column(report, "ipc", "scope")) == ([0.5], [scope])
    assert report["constants"]["core_wide"] == core_wide


def test_a_metric_takes_the_counts_of_its_own_group(evq):
    counts = [(10, "l1d_cache_refill", 40), (1000, "instructions", 40), (1500, "cycles", 60),
              (3000, "instructions", 60)]
    for same_share in (False, True):
        text = "".join(f"{count} {name}  ({50 if same_share else share}.00%)\n" for count, name, share in counts)
        report = evaluate(evq, HEADING + text, *N1)
        assert [each["group"] for each in report["events"]] == [0, 0, 1, 1]
        assert (column(report, "ipc"), column(report, "l1d_cache_mpki")) == ([2], [10])
        assert (column(report, "ipc", "status"), column(report, "cycles", "raw")) == (["scaled"], [None])


def test_running_times_part_groups_whose_shares_are_rounded_alike(evq):
    text = "1000,,instructions,504000,50.00\n500,,cycles,500000,50.00\n3000,,instructions,500010,50.00\n"
    assert column(evaluate(evq, text, *N1), "ipc") == [6]


def test_a_share_may_follow_on_a_metrics_line(evq):
    text = HEADING + "6 instructions # 1 x\n  # 2 y (25.00%)\n3 cycles (75.00%)\n TopdownL1 (cpu) # 1 z (5.00%)\n"
    report = evaluate(evq, text, *N1)
    assert [each["coverage"] for each in report["events"]] == [0.25, 0.75]
    assert column(report, "ipc", "status") == ["mixed"]


def test_what_was_not_counted_is_not_zero(evq):
    text = HEADING + "<not counted> cycles (0.00%)\n<not supported> branches\n5 instructions\n"
    report = evaluate(evq, text, *N1)
    assert [each["status"] for each in report["events"]] == ["not_counted", "not_supported", "ok"]
    assert column(report, "ipc") == column(report, "cycles") == [None]


@pytest.mark.parametrize("form", ["{}/{}/u", "{}/{}:u/", "{}/{}/:u", "{1}:u [{0}]", "{}/{}/uH"])
def test_core_types_are_never_mixed_and_user_mode_is_labelled(evq, form):
    counts = [(4, "cpu_core", "cycles"), (10, "cpu_atom", "cycles"), (8, "cpu_core", "instructions"),
              (5, "cpu_atom", "instructions")]
    text = HEADING + "".join(f"{count}  {form.format(pmu, name)}\n" for count, pmu, name in counts)
    report = evaluate(evq, text, "--cpu", "alderlake", "-m", "ipc")
    assert {(each["pmu"], each["mode"], each["value"]) for each in report["metrics"]} == {
        ("cpu_core", "user", 2), ("cpu_atom", "user", 0.5)}


def intervals(*times):
    return "".join(f"{time:16.9f},CPU{cpu},{count * (cpu + 1)},,{name},1000,100.00,,\n" for time in times
                   for name, count in (("cycles", 10), ("cpu/event=0x8,umask=0/", 20)) for cpu in (0, 1))


def test_intervals_have_their_own_lengths_and_the_summary_is_apart(evq):
    text = intervals(1, 2, 2.5) + "summary,CPU0,30,,cycles,3000,100.00,,\n"
    report = evaluate(evq, text, *N1, "--define", "rate=cycles/duration_time")
    assert column(report, "rate") == [10, 20, 10, 20, 20, 40, 12]
    assert column(report, "rate", "time") == [1, 1, 2, 2, 2.5, 2.5, None]


def test_the_first_interval_of_an_excerpt_has_no_length(evq):
    assert column(evaluate(evq, intervals(7, 8, 9), *N1), "cycles", "duration") == [None, None, 1, 1, 1, 1]
    assert column(evaluate(evq, intervals(1, 1.25), *N1), "cycles", "duration") == [1, 1, 0.25, 0.25]


def test_appended_runs_stay_apart(evq):
    report = evaluate(evq, TEXT + localised(".", ",").replace("3.000.000", "1.000.000"), *N1)
    assert (column(report, "ipc"), column(report, "ipc", "scope")) == ([1.5, 0.5], ["run1", "run2"])


def test_a_programs_output_between_intervals_is_noted(evq):
    report = evaluate(evq, intervals(1) + "warning: slow disk\n" + intervals(2), *N1)
    assert len(report["events"]) == 8 and "counts:5" in notices(report)[0]


def test_a_number_of_two_readings_needs_evidence(evq):
    text = HEADING + "1.500 msec task-clock\n"
    assert "counts:4:1: error: '1.500' is ambiguous" in refusal(evq, text)
    for more, options, value in (("", ["--decimal-mark", "comma"], 1500), ("", ["--decimal-mark", "point"], 1.5),
                                 ("2,5 seconds time elapsed\n", [], 1500), ("1,000,000 cycles\n", [], 1.5)):
        assert column(evaluate(evq, text + more, *N1, *options), "task-clock") == [value]
    assert column(evaluate(evq, HEADING + "1.500 cycles\n", *N1), "cycles") == [1500]


@pytest.mark.parametrize("text, message", [
    (TEXT.replace("2,000,000", "2,00x,000"), "5:1: error: '2,00x,000' is not a number"),
    (TEXT.replace("2,000,000", "2,000,00"), "5:1: error: '2,000,00' is not a number"),
    (TEXT.replace("2,000,000", "2.000.000"), "5:1: error: '2.000.000' does not suit the decimal mark"),
    (TEXT.replace("2,000,000", "2.000"), "5:1: error: '2.000' is ambiguous"),
    (TEXT.replace("2,000,000", "-5"), "5:1: error: this line has no count"),
    (TEXT[:TEXT.index("cycles")], "5:1: error: this count has no event"),
    (HEADING + "1 cycles 2 instructions\n", "4:1: error: this line has more than"),
    (CSV.replace("2000000", "2E+06"), "2:1: error: '2E+06' has lost digits"),
    (CSV.replace("1500.25", "15x0"), "1:1: error: '15x0' is not a number"),
    (CSV.replace("2000000", ""), "2:1: error: this line has no count"),
    (CSV[:CSV.index("ctions")], "3:1: error: this line ends too early"),
    (JSON[:-40], "3:1: error: "),
    (JSON.replace('"x"}', '"x"', 1), "1:1: error: this count's object is not closed"),
    (JSON.replace("2000000.000000", "many"), "2:1: error: \"counter-value\" must be a number"),
    ("Dear reader,\n", "1:1: error: this is no file of counts")], ids=range(15))
def test_a_broken_line_is_named(evq, text, message):
    assert "counts:" + message in refusal(evq, text)


def test_the_advice_is_a_command_that_records_what_is_missing(evq):
    report = evaluate(evq, TEXT, *N1, "-m", "l1d_cache_mpki")
    assert "l1d_cache_refill" in row(report, "l1d_cache_mpki")["reason"].lower()
    line = evq("plan", *N1, "-m", "l1d_cache_mpki", "--emit", "perf", "--", "COMMAND", status=0).stdout
    assert line.strip() in notices(report)[0]


def test_files_are_shown_side_by_side_or_summed(evq, tmp_path):
    (tmp_path / "a").write_text(TEXT)
    (tmp_path / "b").write_text(CSV.replace("3000000", "1000000"))
    (tmp_path / "c").write_text(CSV.replace("3000000", "<not counted>"))
    apart = evq.json("eval", *N1, "a", "b")
    assert (column(apart, "ipc"), column(apart, "ipc", "scope")) == ([1.5, 0.5], ["a", "b"])
    total = evq.json("eval", *N1, "--merge", "a", "b")
    assert (column(total, "cycles"), column(total, "ipc")) == ([4e6], [1])
    assert column(evq.json("eval", *N1, "--merge", "a", "b", "c"), "ipc") == [None]


def test_a_sum_says_which_file_its_total_lacks(evq, tmp_path):
    (tmp_path / "a").write_text("100,,cycles,10,100.00,,\n")
    (tmp_path / "b").write_text("CPU0,7,,cycles,10,100.00,,\n")

    def said(*files):
        return "\n".join(notices(evq.json("eval", *N1, "--merge", *files)))

    assert "b has counts only by scope" in said("a", "b")
    assert "by scope" not in said("a", "a") + said("b", "b")


def test_intervals_are_summed_one_by_one(evq, tmp_path):
    (tmp_path / "a").write_text(intervals(1, 2))
    (tmp_path / "b").write_text(intervals(1.01, 2.01))
    assert column(evq.json("eval", *N1, "--merge", "a", "b"), "cycles") == [20, 40, 20, 40]


def test_a_recording_longer_than_what_is_read_ahead_is_whole(evq):
    (evq.cwd / "long").write_text(intervals(*range(1, 1201)))
    assert column(evq.json("eval", *N1, "long"), "cycles") == [10, 20] * 1200


@pytest.mark.parametrize("cpu, big, little", [("a14", "apple_firestorm_pmu", "apple_icestorm_pmu"),
                                              ("neoverse-n1", "armv8_cortex_a76", "armv8_cortex_a55"),
                                              ("generic", "cpu_core", "cpu_atom")])
def test_the_kernels_names_for_core_types_keep_them_apart(evq, cpu, big, little):
    text = f"{HEADING}4 {big}/cycles/\n10 {little}/cycles/\n5 {little}/instructions/\n8 {big}/instructions/\n"
    report = evaluate(evq, text, "--cpu", cpu)
    assert (column(report, "ipc"), column(report, "ipc", "pmu")) == ([2, 0.5], [big, little])


@pytest.mark.parametrize("length", [0, 251, 252, 253, 5000])
def test_a_nul_in_a_pipe_does_not_join_two_lines(evq, length):
    text = f"5,,instructions,10,100.00,,\n{'a' * length}\0x\n100,,cycles,10,100.00,,"
    report = evq.json("eval", *N1, "-", input=text)
    assert column(report, "cycles") == [100] and "standard input:2" in notices(report)[0]


def test_a_second_run_with_no_heading_does_not_lend_the_first_its_time(evq):
    runs = [f" {cycles} cycles\n 50 instructions\n {seconds}.5 seconds time elapsed\n" for cycles, seconds in
            ((100, 1), (300, 9))]
    assert "counts:6:1: error: this is the end of a second run" in refusal(evq, "".join(runs))
    assert column(evaluate(evq, "".join(HEADING + run for run in runs), *N1), "cycles") == [100, 300]


def test_perfs_names_for_the_top_down_shares_need_no_vendor_data(evq):
    shares = {"retiring": 400, "bad-spec": 100, "fe-bound": 200, "be-bound": 300, "mem-bound": 250}
    text = "1000,,TOPDOWN.SLOTS,1,100.00\n" + "".join(f"{n},,topdown-{name},1,100.00\n" for name, n in shares.items())
    report = evaluate(evq, text, "--cpu", "sapphirerapids")
    values = [row(report, name)["value"] for name in ("retiring", "backend_bound", "memory_bound")]
    assert values == pytest.approx([40, 30, 25])
    assert "do not have" not in "".join(notices(report))


@pytest.mark.parametrize("form, label", [("text", r"ipc +cpu_atom"), ("markdown", r"ipc.* on cpu\\?_atom")])
def test_a_metric_of_one_core_type_says_so(evq, form, label):
    text = "100,,cpu_atom/cycles/,1,100.00\n50,,cpu_atom/instructions/,1,100.00\n"
    done = evq("eval", "--cpu", "alderlake", "--format", form, "-", input=text, status=0)
    assert re.search(label, done.stdout), done.stdout


@pytest.mark.parametrize("added, mode", [("", "all"), ("u", "user")])
def test_a_planned_name_takes_the_mode_that_perf_adds_for_a_plain_user(evq, added, mode):
    request = ("--cpu", "skylake", "--define", 'stalls="UOPS_ISSUED.ANY:c1:i1" * 2', "-m", "stalls")
    name, = re.findall(r"name='(.*?)'", evq("plan", "--emit", "perf", *request, status=0).stdout)
    metric, = evaluate(evq, f"21,,{name}{added},1,100.00\n", *request)["metrics"]
    assert (metric["value"], metric["mode"]) == (42, mode)


@pytest.mark.parametrize("mode", ["", ":u"])
def test_perfs_own_clocks_are_not_unknown_events(evq, mode):
    text = f"500.00,msec,task-clock{mode},500000000,100.00,,\n" + "".join(
        f"1000000000,ns,{clock}_time{mode},1000000000,100.00,,\n" for clock in ("duration", "user", "system"))
    report = evaluate(evq, text, *N1)
    assert column(report, "cpus_utilized") == [0.5] and "do not have" not in "".join(notices(report))


def test_an_unknown_event_of_several_groups_is_named_once(evq):
    text = "".join(f"5,,{name},10,50.00,,\n" for name in ("qqq_one", "qqq_two", "qqq_one"))
    causes = [notice["cause"] for notice in evaluate(evq, text, *N1)["notices"]]
    assert "the tables of neoverse-n1 do not have qqq_one, qqq_two" in causes


def test_a_narrow_terminal_does_not_break_the_command_to_copy(evq):
    command = notices(evaluate(evq, TEXT, *N1, "-m", "dcache"))[0].splitlines()[-1]
    shown = evq("eval", *N1, "-m", "dcache", "counts", env={"COLUMNS": "60"}, status=0).stdout
    assert command.startswith("perf stat -e") and len(command) > 60
    assert " " * 7 + command in shown.splitlines()
