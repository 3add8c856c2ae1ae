# SPDX-License-Identifier: MIT
"""The source panel, on a program that is built here."""

import os
import shutil
import subprocess
from pathlib import Path

from browser import TOP, run

PROGRAM = """\
#include <unistd.h>
#include <pmu/region.h>

/* </script><img src=x onerror=alert(1)> &amp; caf\u00e9 */
static __attribute__((noinline)) void
solve(void)
{
	pmu_region_begin("solve");
	usleep(1000);
	pmu_region_end("solve");
	usleep(1); /* or that would be a tail call, which leaves no trace of its line */
}
int main(void)
{
	PMU_REGION("whole");

	solve();
	return 0;
}
"""

# The collector learns what a program has mapped while it runs; a traced one waits for that.
RECORD = ["pfmon", "record", "--calls", "--", "./app"]


def record(text=PROGRAM, optimisation="-O2"):
    build = Path(shutil.which("pfmon")).parent
    Path("src").mkdir(exist_ok=True)
    Path("src/app.c").write_bytes(text.encode())
    libpmu = [f"-I{TOP}/include", f"-L{build}", f"-Wl,-rpath,{build}", "-lpmu"]
    run("cc", "-g", optimisation, "src/app.c", "-o", "app", *libpmu)
    run(*RECORD)


def marked(page):
    return [int(line.get_attribute("data-line")) for line in page.all("#source .marked")]


def search(page, name):
    """Selects a slice from the timeline."""
    page.keys("/", name, "\n")
    page.find("#timeline input").clear()
    page.script("document.activeElement.blur()")


def lines(page):
    return page.texts("#source .source-text")


def test_a_selection_elsewhere_marks_its_lines(page):
    for optimisation in "-O0", "-O2":
        record(PROGRAM.replace('"solve"', '"inner"'), optimisation)
        page.report()
        search(page, "inner")
        assert marked(page) == [8, 9, 10]
        assert page.text(".source-where") == "lines 8\u201310"
        search(page, "solve")
        assert marked(page) == [6]
        search(page, "whole")
        assert marked(page)[0] == 15


def test_a_line_selects_its_region(page):
    record()
    page.report()
    page.click("#source [data-line='15'] button")
    assert page.text("#sidebar .name") == "whole"
    assert "app.c:15" in page.text("#sidebar")


def test_source_stays_text_whatever_its_line_ends(page):
    record("\ufeff" + PROGRAM.replace("\n", "\r\n").rstrip())
    page.report()
    assert lines(page) == PROGRAM.splitlines()
    assert "static" in page.texts("#source .token-keyword")
    assert not page.all("img")


def test_a_file_is_newer_only_if_it_is_later_than_the_program(page):
    record()
    built = Path("app").stat().st_mtime_ns
    for later, is_newer in (0, False), (10**9, True):
        os.utime("src/app.c", ns=(0, built + later))
        page.report()
        assert page.find("#source .notice").is_displayed() == is_newer


def test_a_far_line_is_brought_into_sight(page):
    record("\n" * 50000 + PROGRAM)
    page.report()
    search(page, "whole")
    line, panel = page.find("#source .marked").rect, page.find("#source").rect
    assert marked(page)[0] == 50015
    assert panel["y"] < line["y"] < panel["y"] + panel["height"]
    assert len(lines(page)) < 500


def test_moved_source_is_found_and_none_is_shared_unasked(page):
    record()
    page.report("--no-source")
    assert "--no-source" in page.text("#source")
    assert b"usleep(1000)" not in page.data()

    Path("moved").mkdir()
    Path("src").rename("moved/src")
    Path("moved/app.c").write_text("a namesake\n")
    page.report()
    assert "--source-dir" in page.text("#source")
    page.report("--source-dir=.", "--source-dir=moved")
    assert lines(page) == PROGRAM.splitlines()
    assert b"usleep(1000)" in page.data()


def test_a_file_that_cannot_be_trusted_says_why(page):
    record()
    source = Path("src/app.c")
    for content, reason in [
        (b"\n" * 30, "newer than the program"),
        (b"\0", "not text"),
        (b"\n" * (2**20 + 1), "larger than 1 MiB"),
    ]:
        source.write_bytes(content)
        os.utime(source, (0, Path("app").stat().st_mtime + 10))
        page.report()
        assert reason in page.text("#source"), page.text("#source")

    source.unlink()
    os.mkfifo(source)
    page.report()
    assert "not found" in page.text("#source")


def test_a_bad_source_dir_is_refused_and_spares_the_old_report(page):
    page.show("host cpus=1 box\nexit\n")
    before = Path("report.html").read_bytes()
    for options, complaint in [
        (["--format=html", "--source-dir=nowhere"], "'nowhere' is not a directory"),
        (["--format=json", "--source-dir=."], "is for --format=html"),
    ]:
        command = ["pfmon", "report", "-o", "report.html", *options]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == 125 and complaint in done.stderr, done
        assert Path("report.html").read_bytes() == before
