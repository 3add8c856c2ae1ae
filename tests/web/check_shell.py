# SPDX-License-Identifier: MIT
"""What surrounds the panels: the header, notes, sidebar, layout, themes and help."""

from pathlib import Path

from selenium.webdriver.common.keys import Keys

# A reading is raw, enabled, running, status and reason.
RUN = """
host time=0 date=1000000000 cpus=2 n1 6.12 arm64
command app two%20words
event cycles
event faults
event misses
thread pid=7 tid=7 app
thread pid=7 tid=8 helper
track pid=7 tid=7 values=2
track pid=7 tid=8 values=2
begin track=1 time=1000 solve values=0,0,0,0,0
end time=1000600 solve values=1200,1,1,0,0
begin track=2 time=2000 solve values=0,0,0,0,0
end time=3002000 solve values=34,1,1,0,0
total event=1 value=1234567 status=2 reason=4 it%20was%20evicted
total event=2 value=1234
total event=3 status=3
exit time=4000000 status=3
"""

CARDS = ["#source", "#overview", "#timeline", "#sidebar"]


def box(page, selector):
    return page.script("return arguments[0].getBoundingClientRect()", page.find(selector))


def facts(page):
    return dict(zip(page.texts("#sidebar dt"), page.texts("#sidebar dd")))


def counts(page):
    columns = [page.texts(f"#sidebar .{name}") for name in ("event", "value", "status")]
    return list(zip(*columns))


def theme(page):
    return page.script("return getComputedStyle(document.body).colorScheme")


def test_the_header_says_what_ran_and_how_it_ended(page):
    page.show(RUN)
    assert page.text("#header h1") == "app 'two words'"
    assert page.texts("#header .figure") == ["4.00 ms elapsed", "2 threads", "on n1"]
    assert page.texts("#header .badge") == ["exit status 3"]


def test_a_recording_that_was_cut_short_says_so_with_every_note(page):
    page.show(RUN.replace("exit time=4000000 status=3", "note one\nnote two\nflush\ndie"))
    assert page.texts("#header .badge") == ["incomplete recording"]
    assert {"one", "two"} < set(page.texts("#notes li"))
    page.keys(Keys.ESCAPE)
    assert facts(page)["Integrity"] == "incomplete"


def test_the_runs_counts_come_with_their_statuses(page):
    page.show(RUN)
    page.keys(Keys.ESCAPE)
    assert counts(page) == [
        ("cycles", "1,234,567", "partial"),
        ("faults", "1,234", "exact"),
        ("misses", "–", "unavailable"),
    ]
    assert "it was evicted" in page.texts("#sidebar .why")
    assert facts(page)["Started"] == "1970-01-01 00:00:01 UTC"


def test_a_selection_has_the_totals_of_its_table(page):
    page.show(RUN)
    page.click("#overview .bar", "solve")
    [row] = page.view("regions")
    assert page.text("#sidebar .name") == "solve"
    assert facts(page)["Calls"] == str(row["calls"])
    assert facts(page)["Total"] == f"{row['total_ns'] / 1e6:.2f} ms"
    assert ("faults", f"{row['faults']:,}", row["faults_status"]) in counts(page)
    assert ("faults, self", "1,234", "exact") in counts(page)
    # 999.6 microseconds must not round to 1,000 of them.
    assert page.texts("#sidebar .share") == ["helper 83.00 ms", "app 71.00 ms"]


def test_links_are_followed_and_retraced(page):
    page.show(RUN)
    page.click("#overview .bar", "solve")
    page.click("#sidebar .share", "helper 8")
    for key, name in [("", "helper 8"), ("[", "solve"), ("]", "helper 8"), ("]", "helper 8")]:
        page.keys(key)
        assert page.text("#sidebar .name") == name
    page.keys(Keys.ESCAPE)
    assert page.text("#sidebar .subject h3") == "The run"


def test_the_theme_follows_the_system_and_then_the_reader(page):
    page.prefer("dark")
    page.show(RUN)
    assert theme(page) == "dark"
    page.keys("t")
    assert theme(page) == "light"
    page.click("[data-action=theme]")
    assert theme(page) == "dark"
    page.find("#timeline input").send_keys("t")
    assert theme(page) == "dark"


def test_closing_the_help_keeps_the_selection(page):
    page.show(RUN)
    page.click("#overview .bar", "solve")
    page.keys("?")
    assert "Clear the selection" in page.text("#help")
    page.keys(Keys.ESCAPE)
    page.wait(lambda: not page.all("#help"))
    assert page.text("#sidebar .name") == "solve"


def test_splitters_move_by_mouse_and_keyboard(page):
    page.show(RUN)
    splitter = page.find("#upper > .splitter")
    first = box(page, "#source")["width"]
    page.point(splitter, 4, 50).click_and_hold().move_by_offset(100, 0).release().perform()
    assert abs(box(page, "#source")["width"] - first - 100) < 2
    page.keys(Keys.LEFT)
    assert first < box(page, "#source")["width"] < first + 90
    page.actions().double_click(splitter).perform()
    assert box(page, "#source")["width"] == first


def test_a_long_command_pushes_nothing_off_the_screen(page):
    page.show(RUN.replace("two%20words", "x" * 900))
    for width, height in [(1920, 1080), (1280, 720), (420, 800)]:
        page.resize(width, height)
        page.settle()
        assert page.script("return document.documentElement.scrollWidth") <= width
        if width > 900:
            assert all(box(page, card)["bottom"] <= height for card in CARDS)
            assert box(page, "#sidebar")["width"] < width / 4


def test_a_file_that_was_cut_short_says_so(page):
    page.show(RUN)
    whole = Path("report.html").read_text()
    Path("cut.html").write_text(whole[: whole.rindex("</script>") - 20])
    page.driver.get(Path("cut.html").resolve().as_uri())
    assert page.wait(lambda: page.script("return document.body.dataset.state")) == "failed"
    assert "cannot be read" in page.text("body")
    assert page.errors()
