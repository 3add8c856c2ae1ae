#!/usr/bin/python3 -B
# SPDX-License-Identifier: MIT
"""The HTML report of one and of ten million slices: its size, writing, first draw and frames."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "web"))
from browser import Page

NR_RUNS = 5
MILLION = 1_000_000

# In to single slices, along, and out again.
KEYS = "w" * 20 + "d" * 10 + "a" * 10 + "s" * 20

# Reading a pixel back makes the browser finish the drawing that it would put off.
FLUSH = """
const flush = () => {
    for (const canvas of document.querySelectorAll(".timeline-stage canvas"))
        canvas.getContext("2d").getImageData(0, 0, 1, 1);
};
"""

# Runs before the page's own script.  Its clock starts when the navigation does.
WATCH_FIRST_DRAW = """
new MutationObserver((_, observer) => {
    observer.disconnect();
    requestAnimationFrame(() => { window.firstDrawMs = performance.now(); });
}).observe(document, { subtree: true, attributeFilter: ["data-frame-ms"] });
"""

# The page's callback runs between the two that are asked for around the key.
TIME_FRAME = """
const [key, done] = arguments;
let begin;
requestAnimationFrame(() => { begin = performance.now(); });
document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
requestAnimationFrame(() => { flush(); done(performance.now() - begin); });
"""


def report(work, value, target=None):
    verdict = "" if target is None else "  met" if value <= target else "  MISSED"
    print(f"{work:52} {value:8.1f} {'-':>8}  {value:7.1f} {target or '-':>7}{verdict}", flush=True)


def write_ms():
    begin = time.monotonic()
    subprocess.run(["pfmon", "report", "--format=html", "-o", "report.html"], check=True)
    return (time.monotonic() - begin) * 1000


def first_draw_ms(page):
    page.driver.get("about:blank")
    page.open("report.html")
    return page.wait(lambda: page.script("return window.firstDrawMs"))


def frames_ms(page):
    frames, views = [], set()
    for key in KEYS:
        frames.append(page.driver.execute_async_script(FLUSH + TIME_FRAME, key))
        views.add(page.find(".timeline-stage").get_attribute("data-begin"))
    assert len(views) > len(KEYS) / 4, "the keys did not move the timeline"
    return frames


def measure(page, title, arguments, nr_runs, has_targets):
    def row(what, value, target):
        report(f"HTML, {title}: {what}", value, target if has_targets else None)

    with open("pfmon.data", "wb") as file:
        subprocess.run(["many-slices", *map(str, arguments)], stdout=file, check=True)
    row("writing, ms", statistics.median(write_ms() for _ in range(nr_runs)), 1000)
    row("size, MB", Path("report.html").stat().st_size / MILLION, 8)
    row("first draw, ms", statistics.median(first_draw_ms(page) for _ in range(nr_runs)), 1000)
    frames = frames_ms(page)
    row("median frame, ms", statistics.median(frames), 16)
    row("worst frame, ms", max(frames), None)
    assert not page.errors()


def main():
    with tempfile.TemporaryDirectory(prefix="bench_html.") as directory, Page() as page:
        os.chdir(directory)
        page.reset()
        page.driver.execute_cdp_cmd(
            "Page.addScriptToEvaluateOnNewDocument", {"source": WATCH_FIRST_DRAW}
        )
        measure(page, "1M slices", [MILLION], NR_RUNS, True)
        measure(page, "1M slices with counts", [MILLION, "counted"], NR_RUNS, True)
        measure(page, "10M slices", [10 * MILLION], 1, False)


main()
