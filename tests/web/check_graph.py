# SPDX-License-Identifier: MIT
"""The overview's graph."""

from selenium.webdriver.common.keys import Keys

START = """host time=1000 cpus=2 n1 6.12 arm64
module /bin/app
thread pid=7 tid=7 app
thread pid=7 tid=8 helper
track pid=7 tid=7
track pid=7 tid=8
"""

MARKUP = "<img>&amp;"

PIPELINE = [
    ("load", [], ["image"]),
    ("blur", ["image"], ["blurred"]),
    ("edges", ["image", "blurred"], [MARKUP]),
    (MARKUP, [MARKUP], []),
    ("log", [], []),
]


def calls(regions):
    lines = []
    for i, (name, reads, writes) in enumerate(regions, 2):
        lines.append(f"begin track=1 time={i * 1000} {name}")
        lines += [f"use {data}" for data in reads] + [f"use write=1 {data}" for data in writes]
        lines.append(f"end time={i * 1000 + 900} {name}")
    return "\n".join(lines) + "\n"


def show(page, records):
    page.show(START + records)
    page.click("[data-tab=Graph]")


def names(page, selector=""):
    return sorted(page.texts(f".graph-node{selector} .name"))


def test_nodes_and_edges_are_those_of_the_view(page):
    show(page, calls(PIPELINE))
    rows = page.view("dependencies")
    classes = {row[end]: row[f"{end}_class"] for row in rows for end in ("from", "to")}

    for kind in "isolated", "source", "inner", "sink":
        wanted = sorted(name for name in classes if classes[name] == kind)
        assert wanted and names(page, f".{kind}") == wanted, kind
    assert sorted(page.texts(".graph-edge text")) == sorted(r["data"] for r in rows if r["to"])
    assert page.text(".graph [aria-pressed=true]") == "Declared dependencies"
    assert not page.all(".graph img")


def test_a_click_highlights_inputs_and_outputs(page):
    show(page, calls(PIPELINE))
    page.click(".graph-node", "edges")
    assert names(page, ".chosen") == ["edges"]
    assert names(page, ".input") == ["blur", "load"]
    assert names(page, ".output") == [MARKUP]
    assert sorted(page.texts(".graph-edge.input")) == ["blurred", "image"]

    page.click("#sidebar .link", "blur (blurred)")
    assert names(page, ".chosen") == ["blur"]
    page.keys(Keys.ESCAPE)
    assert not names(page, ".chosen")


def test_it_pans_and_zooms(page):
    show(page, calls(PIPELINE))
    node, canvas = page.find(".graph-node", "load"), page.find(".graph-canvas")
    first = node.rect

    page.point(canvas, 5, 5).click_and_hold().move_by_offset(40, 20).release().perform()
    assert round(node.rect["x"] - first["x"]) == 40
    page.keys("+")
    assert node.rect["width"] > first["width"] * 1.2
    page.click(".graph .button", "Fit")
    assert node.rect == first


def test_observed_edges_are_labelled_as_such(page):
    waits = "wait track=2 time=2000 duration=500 waker=7\n"
    show(page, waits + "sample track=1 time=3000 frames=main;f;f\n")
    assert page.text(".graph [aria-pressed=true]") == "Wake-ups"
    assert "observed, not declared" in page.text(".graph .toolbar")
    assert (names(page, ".source"), names(page, ".sink")) == (["app 7"], ["helper 8"])
    page.click(".graph .button", "Sampled calls")
    assert names(page) == ["f", "main"] and len(page.all(".graph-edge")) == 2


def test_a_large_graph_says_what_is_left_out(page):
    show(page, calls((f"r{i}", ["a"], ["a"]) for i in range(100)))
    assert page.text(".graph-extent") == "Heaviest 40 of 100 nodes"
    assert "r40" not in names(page)

    page.script("arguments[0].focus()", page.find(".graph-node[aria-label=r39]"))
    page.keys(Keys.ENTER)
    page.click("#sidebar .link", "r40")
    assert (names(page, ".chosen"), names(page, ".output")) == (["r40"], ["r41"])


def test_no_graph_names_the_options(page):
    show(page, "")
    assert "pmu_region_reads" in page.text("[aria-label=Graph] .empty")
