# SPDX-License-Identifier: MIT
"""Recordings that are empty, cut short, or full of markup."""

import socket
from urllib.parse import quote

MARKUP = "</script><!--<img src=x onerror=alert(1)>\"'&lt;\u00e9"
NAMES = [MARKUP, "__proto__", "constructor"]

START = "host cpus=1 box\nthread pid=1 tid=1 app\ntrack pid=1 tid=1\n"


def regions(names):
    return "".join(
        f"begin track=1 time={i}000000 {quote(name)}\nend time={i}900000 {quote(name)}\n"
        for i, name in enumerate(names, 1)
    )


def each_tab(page):
    for tab in page.all("#overview .tab"):
        tab.click()
        yield tab.text


def test_names_stay_text_in_every_panel(page):
    text = quote(MARKUP, safe="")
    page.show(
        f"host cpus=1 {text}\ncommand {text}\nnote {text}\nevent period=1 {text}\n"
        f"thread pid=1 tid=1 {text}\ntrack pid=1 tid=1\nmodule {text}\n{regions(NAMES)}"
        f"mark {text}\nsample event=1 period=1 repeat=30 frames=main;{text}\nexit\n"
    )
    assert MARKUP in page.text("#notes")
    assert MARKUP in page.texts("#timeline")[0]
    assert "<img src=x" in page.text("#header h1")
    assert any(MARKUP in page.texts("#overview")[0] for _ in each_tab(page))
    for _ in each_tab(page):
        assert not page.all("img")
    for name in NAMES:
        page.find("#timeline input").clear()
        page.find("#timeline input").send_keys(name + "\n")
        assert page.texts("#sidebar .name") == [name]
    assert not page.all("img")


def test_the_policy_forbids_every_request(page):
    page.show(START + regions(["work"]))
    assert page.script("return performance.getEntriesByType('resource').length") == 0
    assert not page.errors()

    with socket.create_server(("127.0.0.1", 0)) as server:
        page.script(
            """
            const url = arguments[0];
            const add = (tag, fields) =>
                document.body.append(Object.assign(document.createElement(tag), fields));

            window.refused = new Set();
            addEventListener("securitypolicyviolation", (it) => refused.add(it.effectiveDirective));
            fetch(url).catch(() => {});
            add("img", { src: url });
            add("script", { src: url });
            add("link", { rel: "stylesheet", href: url });
            """,
            f"http://127.0.0.1:{server.getsockname()[1]}/",
        )
        page.wait(lambda: page.script("return refused.size") == 4)
        server.setblocking(False)
        try:
            server.accept()
        except BlockingIOError:
            pass
        else:
            raise AssertionError("the page has made a connection")
    assert page.errors()


def test_an_empty_recording_names_the_options(page):
    page.show("host cpus=1 box\nexit\n")
    assert "--sample" in page.text("#source .empty")
    assert "--sync" in page.text("#timeline .empty")
    tabs = {name: page.text(".overview-page:not([hidden]) .empty") for name in each_tab(page)}
    assert len(tabs) >= 6
    for name, advice in tabs.items():
        assert "--" in advice or " -e " in advice, f"{name}: {advice}"


def test_an_incomplete_recording_says_so_and_shows_the_rest(page):
    page.show(START + regions(["early"]) + "begin time=5000000 late\nflush\ndie\n")
    assert "incomplete" in page.text("#header")
    assert "incomplete" in page.text("#notes")
    page.keys("/", "early", "\n")
    assert page.text("#sidebar .name") == "early"
    assert "900 \u00b5s" in page.text("#sidebar")
