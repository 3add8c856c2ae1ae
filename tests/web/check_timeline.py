# SPDX-License-Identifier: MIT
"""The timeline, on recordings whose every time is known."""

from pathlib import Path

from browser import run
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.keys import Keys

MS = 1_000_000
CANVAS = ".timeline-body canvas"

HEAD = """host time=0 cpus=2 backend=2 n1 6.12 arm64
event faults
thread pid=7 tid=7 app
thread pid=7 tid=8 helper
track pid=7 tid=7 values=1
track pid=7 tid=8 values=1
"""

THREADS = f"""{HEAD}
begin track=1 time=0 outer values=0,0,0,0,0
begin time={10 * MS} inner values=10,1,1,0,0
end time={40 * MS} inner values=1244,2,2,0,0
mark time={50 * MS} checkpoint value=-4 values=1244,2,2,0,0
begin time={60 * MS} inner values=1300,3,3,0,0
end time={70 * MS} inner values=1400,4,4,0,0
end time={100 * MS} outer values=2000,5,5,0,0
begin track=2 time=0 quick values=0,0,0,0,0
end time={20 * MS} quick values=5,10,5,1,1
wait time={20 * MS} kind=2 duration={45 * MS} object=0x1000 waker=7 woken={44 * MS}
exit time={100 * MS}
"""


def in_view(page):
    stage = page.find(".timeline-stage")
    return tuple(float(stage.get_attribute(f"data-{edge}")) for edge in ("begin", "end"))


def duration(page):
    begin, end = in_view(page)
    return end - begin


def spot(page, time, lane, level=0, band=None):
    """The canvas and the point on it, found from the names at its left."""
    begin, end = in_view(page)
    canvas = page.find(CANVAS)
    name = page.find(".timeline-band", band) if band else page.all(".timeline-title")[lane]
    y = name.rect["y"] + (level + 0.5) * name.rect["height"] - canvas.rect["y"]
    return canvas, round((time - begin) / (end - begin) * canvas.rect["width"]), round(y)


def colour(page, canvas, x, y):
    code = """const [canvas, x, y] = arguments;
        return [...canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3)]"""
    return "#" + bytes(page.script(code, canvas, x, y)).hex()


def theme_colour(page, name):
    code = "return getComputedStyle(document.documentElement).getPropertyValue(arguments[0])"
    value = page.script(code, name).strip()
    return value if len(value) == 7 else "#" + "".join(2 * digit for digit in value[1:])


def expect_sidebar(page, *parts):
    text = page.text("#sidebar")
    assert all(part in text for part in parts), (parts, text)


def show_ping(page, nr_messages):
    """Rank 0 sends to rank 1 every 10 ms, and each message takes 8 ms."""
    for rank, name in enumerate(("MPI_Send", "MPI_Recv")):
        lines = [
            f"host time=0 cpus=2 backend=2 n{rank} 6.12 arm64",
            f"rank number={rank} ranks=2 job=5",
            "clock offset=0",
            "thread pid=7 tid=7 app",
            "track pid=7 tid=7",
            "communicator MPI_COMM_WORLD key=1 values=0,2,1",
        ]
        for n in range(nr_messages):
            time = (10 * n + 7 * rank) * MS
            lines += [
                f"call track=1 time={time} duration={MS} {name} class={rank + 1}",
                f"message role={rank} communicator=1 peer={1 - rank} tag=9 bytes=2048 order={n}",
            ]
        recording = run("make-recording", stdin="\n".join(lines).encode())
        Path(f"pfmon.data.rank{rank}").write_bytes(recording)
    page.report()


def test_a_click_shows_a_slice_a_wait_and_a_mark(page):
    page.show(THREADS)
    assert page.texts(".timeline-thread") == ["app7", "helper8"]
    page.click_at(*spot(page, 25 * MS, 0, level=1))
    expect_sidebar(page, "inner", "30.0 ms", "1,234", "exact")
    page.click_at(*spot(page, 10 * MS, 1))
    expect_sidebar(page, "quick", "20.0 ms", "estimated")
    page.click_at(*spot(page, 55 * MS, 1))
    expect_sidebar(page, "barrier", "45.0 ms", "Ended by", "app 7", "inner")
    page.click_at(*spot(page, 50 * MS, 0, band="marks"))
    expect_sidebar(page, "checkpoint", "-4")
    page.point(*spot(page, 65 * MS, 0, level=1)).perform()
    assert "10.0 ms" in page.text("#tooltip")


def test_waits_are_grey_in_both_themes(page):
    page.show(THREADS)
    greys = set()
    for _ in range(2):
        greys.add(theme_colour(page, "--wait"))
        assert colour(page, *spot(page, 57 * MS, 1)) == theme_colour(page, "--wait")
        assert colour(page, *spot(page, 17 * MS, 1)) != theme_colour(page, "--wait")
        page.keys("t")
    assert len(greys) == 2


def test_the_whole_run_counts_the_threads_that_wait(page):
    page.show(THREADS)
    canvas, x, _ = spot(page, 30 * MS, 0)
    page.point(canvas, x, -15).perform()
    assert page.texts("#tooltip dt") == ["Running", "Waiting"]
    assert page.texts("#tooltip dd") == ["1 of 2 threads", "1 of 2 threads"]


def test_a_pixel_has_the_colour_of_what_fills_most_of_it(page):
    lines = ["begin track=1 time=0 most", f"end time={MS} most"]
    for time in range(MS, 2 * MS, 200):
        for name, begin, end in (("few", 0, 20), ("most", 20, 160), ("few", 160, 200)):
            lines += [f"begin time={time + begin} {name}", f"end time={time + end} {name}"]
    page.show(HEAD.replace(" values=1", "") + "\n".join(lines))
    most = colour(page, *spot(page, 0.9 * MS, 0))
    assert [colour(page, *spot(page, at * MS, 0)) for at in (1.13, 1.52, 1.97)] == 3 * [most]

    # What is looked for shows all the same.
    page.keys("/", "few")
    assert page.text(".timeline-matches") == "10,000 found"
    faded = colour(page, *spot(page, 0.9 * MS, 0))
    assert faded != most
    assert colour(page, *spot(page, 1.52 * MS, 0)) not in (faded, most)


def test_keys_zoom_and_pan_within_the_run(page):
    page.show(THREADS)
    page.keys("a", "s")
    assert in_view(page) == (0, 100 * MS)
    page.keys("w", "w")
    begin, end = in_view(page)
    assert 0 < begin < 50 * MS < end < 100 * MS
    page.keys("d")
    assert in_view(page)[0] > begin
    assert abs(duration(page) - (end - begin)) < 1
    page.keys(60 * "w")
    assert abs(duration(page) - 10) < 0.01
    page.keys("0")
    assert in_view(page) == (0, 100 * MS)


def test_the_mouse_zooms_and_pans(page):
    page.show(THREADS)
    canvas, x, y = spot(page, 25 * MS, 0, level=1)
    origin = ScrollOrigin.from_viewport(round(canvas.rect["x"] + x), round(canvas.rect["y"] + y))
    page.actions().scroll_from_origin(origin, 0, -200).perform()
    page.wait(lambda: abs(duration(page) - 50 * MS) < 1)
    assert abs(spot(page, 25 * MS, 0)[1] - x) <= 1

    page.point(canvas, x, y).click_and_hold().move_by_offset(-100, 0).release().perform()
    page.settle()
    assert abs(spot(page, 25 * MS, 0)[1] - (x - 100)) <= 1

    page.point(canvas, x - 100, y).double_click().perform()
    page.settle()
    assert [round(time / MS) for time in in_view(page)] == [7, 43]

    left, right = (spot(page, time * MS, 0)[1] for time in (20, 30))
    page.point(canvas, left, -40).click_and_hold().move_by_offset(
        right - left, 0
    ).release().perform()
    page.settle()
    assert [round(time / MS) for time in in_view(page)] == [20, 30]


def test_search_goes_through_the_matches_and_opens_their_level(page):
    page.show(THREADS)
    page.keys(",")
    assert page.text(".timeline-levels") == "Level 1 of 2"
    assert page.find(".timeline-opener").get_attribute("aria-expanded") == "false"
    page.keys("/", "INN")
    assert page.text(".timeline-matches") == "2 found"
    for ordinal, start in ((1, "10.0 ms"), (2, "60.0 ms"), (1, "10.0 ms")):
        page.keys(Keys.ENTER)
        assert page.text(".timeline-matches") == f"{ordinal} of 2"
        expect_sidebar(page, "inner", start)
    assert page.find(".timeline-opener").get_attribute("aria-expanded") == "true"
    page.keys(".*", Keys.ENTER)
    assert page.text(".timeline-matches") == "0 found"
    page.keys(Keys.ESCAPE)
    assert page.text(".timeline-matches") == ""


def test_counters_are_tracks(page):
    page.show(THREADS)
    if page.find(".timeline-counters").get_attribute("aria-pressed") == "false":
        page.keys("c")
    page.point(*spot(page, 25 * MS, 0, band="faults")).perform()
    assert "41.1k/s" in page.text("#tooltip")
    page.keys("c")
    assert page.texts(".timeline-band") == ["marks"]


def test_a_message_is_an_arrow_with_size_and_tag(page):
    show_ping(page, 1)
    assert page.texts(".timeline-rank") == ["rank 0", "rank 1"]
    canvas, x0, y0 = spot(page, 0, 0)
    _, x1, y1 = spot(page, 8 * MS, 1)
    page.click_at(canvas, (x0 + x1) // 2, (y0 + y1) // 2)
    expect_sidebar(page, "rank 0 → rank 1", "2.00 KiB", "Tag")
    assert page.text(".timeline-remark") == ""


def test_arrows_that_are_left_out_are_owned_up_to(page):
    show_ping(page, 1000)
    assert "of 1,000 messages drawn" in page.text(".timeline-remark")
    page.keys("wwww")
    assert page.text(".timeline-remark") == ""
