"""What the built-in Intel tables promise, as far as it can be checked without Intel's files."""
import json

import pytest

# The models of Linux's intel-family.h, from Haswell to Arrow Lake.
MODELS = {
    "haswell": "3C 45 46", "haswellx": "3F", "broadwell": "3D 47", "broadwellx": "4F", "broadwellde": "56",
    "skylake": "4E 5E 8E 9E A5 A6", "skylakex": "55-0 55-3 55-4", "cascadelakex": "55-5 55-7 55-B 55-F",
    "cannonlake": "66", "icelake": "7D 7E 9D", "icelakex": "6A 6C", "tigerlake": "8C 8D", "rocketlake": "A7",
    "sapphirerapids": "8F", "emeraldrapids": "CF", "graniterapids": "AD AE", "alderlake": "97 9A B7 BA BF D7",
    "alderlaken": "BE", "meteorlake": "AA AC B5", "lunarlake": "BD", "arrowlake": "C5 C6", "sierraforest": "AF",
    "grandridge": "B6",
}


@pytest.mark.parametrize("cpu", MODELS)
def test_every_model_has_its_table(evq, cpu):
    for model in MODELS[cpu].split():
        page = evq.json("--cpu", f"GenuineIntel-6-{model}", "man", "ipc")
        assert (page["cpu"], page["fallback"]) == (cpu, False), model


@pytest.mark.parametrize("cpu", MODELS)
def test_every_core_type_has_the_basic_metrics(evq, cpu):
    metrics = evq.json("--cpu", cpu, "list", "metrics")["metrics"]
    core_types, = (each["core_types"] for each in evq.json("list", "cpus")["cpus"] if each["name"] == cpu)
    for pmu in core_types or ["cpu"]:
        assert {metric["name"] for metric in metrics if metric["pmu"] == pmu} >= {
            "ipc", "branch_mpki", "l1d_cache_mpki", "l1d_cache_miss_ratio", "l2_cache_mpki", "l2_cache_miss_ratio",
            "l1i_cache_mpki", "dtlb_mpki", "itlb_mpki", "ll_cache_read_mpki", "load_percentage", "frontend_bound",
            "bad_speculation", "retiring", "backend_bound"}, pmu


@pytest.mark.parametrize("options, core_wide", [((), 0), (("--const", "core_wide=1"), 1)])
def test_a_command_is_not_taken_for_whole_cores(evq, options, core_wide):
    report = evq.json("--cpu", "skylake", *options, "stat", "-e", "task-clock", "-o", "-", "--", "true")
    assert report["constants"]["core_wide"] == core_wide


def values(evq, cpu, metrics, counts):
    report = evq.json(*cpu, "eval", "-m", metrics, "-", input=json.dumps({"counts": counts}))
    return {metric["name"]: metric["value"] for metric in report["metrics"]}


@pytest.mark.parametrize("cpu", ("lunarlake", "arrowlake"))
def test_skymont_has_eight_slots(evq, cpu):
    counts = {"CPU_CLK_UNHALTED.CORE": 1000, "TOPDOWN_FE_BOUND.ALL_P": 800, "TOPDOWN_BAD_SPECULATION.ALL_P": 1600,
              "TOPDOWN_RETIRING.ALL_P": 2400, "TOPDOWN_BE_BOUND.ALL_P": 3200}
    shares = {"frontend_bound": 10, "bad_speculation": 20, "retiring": 30, "backend_bound": 40}
    assert values(evq, ("--cpu", cpu, "--pmu", "cpu_atom"), ",".join(shares), counts) == pytest.approx(shares)


@pytest.mark.parametrize("cpu, wide, operations", [
    ("skylake", {"256B_PACKED_SINGLE": 1000}, 8421),
    ("skylakex", {"256B_PACKED_SINGLE": 400, "512B_PACKED_DOUBLE": 600, "512B_PACKED_SINGLE": 10000}, 168421),
    ("sapphirerapids", {"8_FLOPS": 1000, "512B_PACKED_SINGLE": 10000}, 168421),
])
def test_vectors_count_once_for_each_element(evq, cpu, wide, operations):
    kinds = {"SCALAR": 1, "128B_PACKED_DOUBLE": 10, "4_FLOPS": 100, **wide}
    counts = {"CPU_CLK_UNHALTED.THREAD": 1, **{f"FP_ARITH_INST_RETIRED.{kind}": n for kind, n in kinds.items()}}
    assert values(evq, ("--cpu", cpu), "fp_ops_per_cycle", counts) == {"fp_ops_per_cycle": operations}
