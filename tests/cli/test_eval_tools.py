"""evq eval on invented output of wperf, pmcstat and Cachegrind."""
import csv
import json

import pytest

from recordings import N1, as_spreadsheet, column, evaluate, refusal, resaved
from reports import notices

WPERF = """\
Performance counter stats for core 2, multiplexed, kernel mode excluded, on Arm Limited core implementation:

  counter value  event name        event idx  event note  multiplexed  scaled value
  =============  ==========        =========  ==========  ===========  ============
          8,000  cycle             fixed      e                   4/4         8,000
          2,000  inst_retired      0x08       g0,ipc              2/4         4,000
          1,000  inst_retired      0x08       g1                  2/4         2,000
             10  l1d_cache_refill  0x03       g1                  2/4            20
              0  br_retired        0x21       e                   0/4             0

Telemetry Solution Metrics:
  core  product_name  metric_name  value  unit
  ====  ============  ===========  =====  ====
     2  neoverse-n1   ipc          0.500  per cycle

      1.25 seconds time elapsed
"""
TIMELINE = """\
Multiplexing,TRUE
Kernel mode,FALSE
Count interval,1.00
Event class,core

core 1,core 1,core 1,core 1,core 3,core 3,core 3,core 3,core 1,
cycle,sched_times,inst_retired,sched_times,cycle,sched_times,inst_retired,sched_times,M@ipc,
100,10,100,5,100,10,300,10,2.000,
200,10,0,0,200,10,100,10,0.000,
"""
PMCSTAT = "#  p/unhalted-cycles p/instructions\n  100  200\n  300  300\n"
CACHEGRIND = """\
desc: I1 cache:         32768 B, 64 B, 8-way associative
cmd: ./app 1
events: Ir Dr D1mr Dw D1mw
fl=app.c
fn=main
3 2000 500 15 100 5
summary: 2000 500 15 100 5
"""
PRINTED = """\
==7== Command: ./app 1
==7== I   refs:      2,000
==7== D   refs:        600  (500 rd   + 100 wr)
==7== D1  misses:       20  ( 15 rd   +   5 wr)
==7== D1  miss rate:   3.3% (3.0%     + 5.0%  )
"""


def test_wperf_text_has_groups_and_names_its_cpu(evq):
    report = evaluate(evq, WPERF)
    assert (report["cpu"], report["cpu_source"], report["elapsed_seconds"]) == ("neoverse-n1", "file", 1.25)
    assert (column(report, "ipc"), column(report, "l1d_cache_mpki")) == ([0.5], [10])
    assert (column(report, "inst_retired", "raw"), column(report, "br_retired")) == ([2000, 1000], [None])
    assert (column(report, "ipc", "mode"), column(report, "ipc", "scope")) == (["user"], ["cpu2"])


def test_wperf_json_has_cores_and_their_sum(evq):
    def table(cycles):
        return [{"counter_value": count, "event_name": name, "event_idx": index, "event_note": "e"}
                for count, name, index in ((cycles, "cycle", "fixed"), (60, "inst_retired", "0x08"))]

    core = {"Kernel_mode": True, "cores": [{"core_number": 4, "Performance_counter": table(20)}],
            "overall": {"Systemwide_Overall_Performance_Counters": table(30)}}
    report = evaluate(evq, json.dumps({"core": core, "Time_elapsed": 1}), *N1)
    assert (column(report, "ipc"), column(report, "ipc", "scope")) == ([3, 2], ["cpu4", None])


def test_wperfs_sum_has_no_value_for_an_event_that_never_had_a_turn(evq):
    text = """\
Performance counter stats for core 2, multiplexed, kernel mode excluded, on Arm Limited core implementation:
  counter value  event name    event idx  event note  multiplexed  scaled value
             80  cycle         fixed      e                   4/4            80
              0  inst_retired  0x08       e                   0/4             0
System-wide Overall:
  counter value  event name    event idx  event note  scaled value
             80  cycle         fixed      e                     80
              0  inst_retired  0x08       e                      0
"""
    total = [{"counter_value": 80, "event_name": "cycle"}, {"counter_value": 0, "event_name": "inst_retired"}]
    own = [{**count, "multiplexed": rounds} for count, rounds in zip(total, ("4/4", "0/4"))]
    core = {"cores": [{"core_number": 2, "Performance_counter": own}],
            "overall": {"Systemwide_Overall_Performance_Counters": total}}
    for recording in (text, json.dumps({"core": core})):
        report = evaluate(evq, recording, *N1, "-m", "ipc")
        assert column(report, "cycle") == [80, 80]
        assert column(report, "inst_retired") == column(report, "ipc") == [None, None]


@pytest.mark.parametrize("text", [TIMELINE, as_spreadsheet(TIMELINE, ",", ";", csv.QUOTE_ALL)], ids=["own", "resaved"])
def test_a_timeline_is_scaled_by_its_rounds(evq, text):
    report = evaluate(evq, text, *N1)
    assert column(report, "ipc") == [2, 3, None, 0.5]
    assert column(report, "ipc", "scope") == ["cpu1/row1", "cpu3/row1", "cpu1/row2", "cpu3/row2"]


def test_pmcstats_rows_are_summed_only_if_they_cannot_be_running_totals(evq):
    rising = evaluate(evq, PMCSTAT, *N1)
    assert column(rising, "ipc") == [2, 1] and "-C" in notices(rising)[0]
    falling = evaluate(evq, PMCSTAT + PMCSTAT.splitlines()[0] + "\n 100 250", *N1)
    assert column(falling, "unhalted-cycles") == [100, 300, 100, 500]
    assert column(falling, "ipc", "scope") == ["row1", "row2", "row3", None]


def test_pmcstats_cpus_are_apart_and_summed(evq):
    report = evaluate(evq, "# s/00/cycles s/01/cycles\n 3 4 \n", *N1, "--define", "whole=cycles*core_wide")
    assert (column(report, "whole"), column(report, "cycles", "scope")) == ([0, 0, 7], ["cpu0", "cpu1", None])


@pytest.mark.parametrize("text", [CACHEGRIND, PRINTED], ids=["file", "printed"])
def test_cachegrinds_counts_say_that_they_are_simulated(evq, text):
    report = evaluate(evq, text)
    assert (report["cpu"], report["simulated"], column(report, "l1d_cache_mpki")) == ("cachegrind", True, [10])


@pytest.mark.parametrize("text", [WPERF, TIMELINE, PMCSTAT, CACHEGRIND],
                         ids=["wperf", "timeline", "pmcstat", "cachegrind"])
def test_a_recording_reads_the_same_however_it_was_saved(evq, text):
    def events(content):
        (evq.cwd / "counts").write_bytes(content)
        return evq.json("eval", *N1, "counts")["events"]

    clean = events(text.encode())
    for way, content in resaved(text).items():
        assert events(content) == clean, way


@pytest.mark.parametrize("text, message", [
    (WPERF.replace("2,000  inst", "2,0O0  inst"), "6:1: error: '2,0O0' is not a number"),
    (WPERF.replace("4/4", "5/4"), "5:1: error: this line lacks a share"),
    (TIMELINE + "1,2\n", "10:1: error: this row has 2 values for 9 columns"),
    (PMCSTAT + "5\n", "4:1: error: this row must have a count for each"),
    (CACHEGRIND[:CACHEGRIND.index("summary")], "6:1: error: the file ends before"),
    (CACHEGRIND[:-3], "7:1: error: the summary must have"),
    (PRINTED.replace("500", "50"), "3:1: error: the two parts do not add up")], ids=range(7))
def test_a_broken_line_is_named(evq, text, message):
    assert "counts:" + message in refusal(evq, text)


def test_the_advice_is_for_the_tool_that_made_the_file(evq):
    assert "wperf stat -e" in "".join(notices(evaluate(evq, WPERF, "-m", "l2_cache_mpki")))
    assert "pmcstat -d -p" in "".join(notices(evaluate(evq, PMCSTAT, *N1, "-m", "l2_cache_mpki")))


def test_the_advice_for_simulated_counts_is_to_simulate(evq):
    text = "cmd: ./app\nevents: Ir\nfl=a.c\nfn=main\n1 1000\nsummary: 1000\n"
    said = "".join(notices(evaluate(evq, text, "-m", "branch_mpki")))
    assert "'evq stat -m branch_mpki --simulate -- COMMAND'" in said
