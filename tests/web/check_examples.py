# SPDX-License-Identifier: MIT
"""Each example's problem is on the first screen, without a click, and as the JSON views have it."""

import os
import shutil
from pathlib import Path

from browser import TOP, Skip, run


def show(page, name):
    os.environ["PERFMON_BUILD"] = str(Path(shutil.which("pfmon")).parent)
    run(TOP / "scripts/record-example", name)
    page.resize(1280, 720)
    page.open(f"{name}.html")
    findings = page.view("findings", f"{name}.data")
    assert page.texts(".finding strong") == [finding["summary"] for finding in findings]
    assert page.find(".finding").is_displayed()
    return findings[0]


def tab(page):
    return page.text("#overview .tab[aria-selected=true]")


def test_threads_that_wait_for_one(page):
    finding = show(page, "imbalance")
    threads = page.view("regions", "imbalance.data", "--by=thread")
    forces = [row for row in threads if row["region"] == "forces"]
    assert finding["severity"] == "problem"
    assert finding["tid"] == min(row["tid"] for row in forces), finding
    assert tab(page) in ("Waiting", "Time")
    page.click(".finding", "Region forces")
    assert 'pmu_region_begin("forces")' in page.text("#source .marked")
    page.keys("/", "join", "\n")
    assert "pthread_join" in page.text("#source .marked")


def test_a_ring_that_one_rank_holds_up(page):
    if not shutil.which("mpiexec.mpich"):
        raise Skip("mpich is not installed; run scripts/setup test")
    finding = show(page, "ring")
    assert (finding["severity"], finding["rank"]) == ("problem", 2), finding
    assert tab(page) == "MPI"
    assert "ring.c" in page.find(".source-files").get_attribute("title")


def test_a_loop_that_waits_for_memory(page):
    finding = show(page, "strides")
    busiest = page.view("mem", "strides.data")[0]
    assert (finding["subject"], finding["name"]) == ("memory", busiest["region"]), finding
    assert tab(page) == "Memory"
    assert "*matrix = malloc" in page.text("#source .marked")

    hottest = page.view("profile", "strides.data", "--by=line")[0]
    share = page.texts(f"#source [data-line='{hottest['line']}'] .source-heat")[0]
    assert abs(float(share.rstrip("%")) - hottest["percent"]) < 0.1, hottest
