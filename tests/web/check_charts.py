# SPDX-License-Identifier: MIT
"""The overview's charts and the findings, against the JSON views."""

from pathlib import Path

from browser import run
from selenium.webdriver.common.keys import Keys

HEAD = """
host time=0 date=1000000000 cpus=2 backend=2 n1 6.12 arm64
command app
event period=10 cycles
event faults
module /no/app
thread pid=7 tid=7 app
thread pid=7 tid=8 helper
track pid=7 tid=7 values=2
track pid=7 tid=8 values=2
"""

PAGE = "#overview .overview-page:not([hidden])"
CHOSEN = f'{PAGE} .chart [aria-pressed="true"]'

# A node is 1 + its number.
MEMORY = """
probe kind=0
area kind=1 pid=7 start=0x10000 length=8192 module=1 grid
area kind=1 pid=7 start=0x30000 length=8 module=1 flag
access track=1 time=2000 probe=1 area=1 page=16 reads=600 writes=200 node=2 home=1
access probe=1 area=2 page=48 reads=200 node=1 home=1
"""

HEAP = """
function module=1 grow
function module=1 churn
location module=1 address=0x10 function=1
location module=1 address=0x20 function=2
stack location=1
stack location=2
allocation track=1 time=2000 size=1048576 stack=1
allocation size=3145728 stack=2
free allocation=2
"""

SAMPLES = """
sample track=1 time=2000 event=1 period=10 frames=main;solve;dot repeat=50
sample event=1 period=10 frames=main;solve repeat=25
sample event=1 period=10 frames=main;<b>read repeat=25
"""

BARRIER = """
function module=1 step
location module=1 address=0x10 function=1
begin track=1 time=0 relax values=0,1,1,0,0
wait track=2 time=2000 kind=2 duration=8000 object=64 location=1 waker=7 waker_location=1 woken=7900
end track=1 time=10000 relax values=0,1,1,0,0
"""


def regions(count):
    """Region N takes N us, and has count + 1 - N faults."""
    lines, time, faults = [], 0, 0
    for n in range(1, count + 1):
        lines.append(f"begin track=1 time={time} r{n} values={faults},{time},{time},0,0")
        time, faults = time + 1000 * n, faults + count + 1 - n
        lines.append(f"end time={time} r{n} values={faults},{time},{time},0,0")
    return "\n".join(lines) + "\n"


def show_ring(page, nr_ranks):
    """Each rank sends 100 bytes more than the one before to the next. Rank 1 sends late."""
    for rank in range(nr_ranks):
        before, after = (rank - 1) % nr_ranks, (rank + 1) % nr_ranks
        sent = 9000 if rank == 1 else 2000
        description = f"""
            host time=0 date=1000000000 cpus=2 backend=2 n1 6.12 arm64
            rank number={rank} ranks={nr_ranks} job=5
            clock offset=0
            thread pid=7 tid=7 app
            track pid=7 tid=7
            communicator MPI_COMM_WORLD key=1 values=0,{nr_ranks},1
            call track=1 time=500 duration=500 MPI_Init
            call time={sent} duration=10 MPI_Send class=1
            message role=0 communicator=1 peer={after} bytes={100 * (rank + 1)} order=1
            call time={sent + 10} duration={9990 - sent} MPI_Recv class=1
            message role=1 communicator=1 peer={before} bytes={100 * (before + 1)} order=1
            call time=10000 duration=500 MPI_Finalize
        """
        data = run("make-recording", stdin=description.encode())
        Path(f"pfmon.data.rank{rank}").write_bytes(data)
    page.report()


def open_tab(page, name):
    page.click(f'#overview [data-tab="{name}"]')


def front_tab(page):
    return page.text('#overview [aria-selected="true"]')


def bars(page):
    """Each bar's name and figures."""
    code = """return [...document.querySelectorAll(arguments[0])].map(bar =>
        [...bar.querySelectorAll(".bar-name, .bar-figure")].map(each => each.textContent))"""
    return page.script(code, f"{PAGE} .bar")


def top(rows, key):
    whole = sum(row[key] for row in rows)
    ranked = sorted(rows, key=lambda row: -row[key])[:20]
    return [(row["region"], f"{100 * row[key] / whole:.1f}%") for row in ranked]


def width(page, name):
    return page.find(f'{PAGE} .frame[aria-label="{name}"]').rect["width"]


def test_the_top_20_are_those_of_the_view(page):
    page.show(HEAD + regions(23))
    for tab, key in ("Time", "self_ns"), ("Events", "faults_self"):
        open_tab(page, tab)
        assert [(name, share) for name, _, share in bars(page)] == top(page.view("regions"), key)
        assert page.text(f"{PAGE} .bars-footer") == "3 more, with 2.2% in all"
    page.click(f"{PAGE} .bar", "r7")
    assert "r7" in page.text("#sidebar")
    open_tab(page, "Time")
    assert page.texts(f"{CHOSEN} .bar-name") == ["r7"]


def test_a_count_that_is_not_exact_says_so(page):
    begin = "begin track=1 time=0 work values=0,0,0,0,0\n"
    page.show(HEAD + begin + "end time=1000 work values=5,1000,500,1,0\n")
    open_tab(page, "Events")
    status = page.view("regions")[0]["faults_self_status"]
    assert status != "exact"
    assert page.text(f"{PAGE} .bar .badge") == status


def test_a_flame_is_to_scale_and_zooms(page):
    page.show(HEAD + SAMPLES)
    open_tab(page, "Flame")
    whole = width(page, "all")
    shares = [round(width(page, name) / whole, 2) for name in ("solve", "dot", "<b>read")]
    assert shares == [0.75, 0.5, 0.25]
    page.click(f"{PAGE} .frame", "solve")
    assert round(width(page, "dot") / whole, 2) == 0.67
    assert page.find(CHOSEN).get_attribute("aria-label") == "solve"
    page.click(f"{PAGE} .frame", "all")
    assert round(width(page, "dot") / whole, 2) == 0.5


def test_a_finding_leads_to_its_chart(page):
    page.show(HEAD + HEAP + MEMORY)
    assert page.texts(".finding strong") == [row["summary"] for row in page.view("findings")]
    assert front_tab(page) == "Memory"
    assert bars(page) == [
        ["node 0", "1.00k", "80.0%"],
        ["grid", "800", "80.0%", "100.0%"],
        ["flag", "200", "20.0%", "0.0%"],
    ]
    assert page.texts(f"{PAGE} .matrix-cell") == ["200", "800"]
    page.click('.finding[data-kind="leak"]')
    assert bars(page) == [["grow", "1.00 MiB", "100.0%"]]
    page.click(f"{PAGE} .button", "Allocated")
    assert bars(page) == [["churn", "3.00 MiB", "75.0%"], ["grow", "1.00 MiB", "25.0%"]]


def test_each_thread_has_its_share_of_waiting(page):
    page.show(HEAD + BARRIER)
    assert front_tab(page) == "Waiting"
    shares = {row["thread"]: f"{row['percent']:.1f}%" for row in page.view("sync")}
    assert {name: share for name, _, share in bars(page)} == shares
    assert page.texts(f"{CHOSEN} .bar-name") == ["app"]


def test_the_matrix_has_each_pair_of_ranks(page):
    show_ring(page, 4)
    assert front_tab(page) == "MPI"
    assert page.texts(f"{CHOSEN} .bar-name") == ["rank 1"]
    cells = [cell.get_attribute("aria-label") for cell in page.all(f"{PAGE} .matrix-cell")]
    pairs = page.view("messages")
    assert cells == [f"rank {row['from']} → rank {row['to']}: {row['bytes']} B" for row in pairs]
    page.click(f"{PAGE} .matrix-cell", "400 B")
    assert "rank 3 → rank 0" in page.text("#sidebar")


def test_many_ranks_share_cells(page):
    show_ring(page, 33)
    open_tab(page, "MPI")
    page.click(f"{PAGE} .button", "Messages")
    cells = [cell.get_attribute("aria-label") for cell in page.all(f"{PAGE} .matrix-cell")]
    assert cells[-1] == "rank 32 → ranks 0\N{EN DASH}1: 1"
    assert sum(int(cell.split()[-1]) for cell in cells) == 33


def test_a_tab_without_data_names_its_option(page):
    page.show(HEAD)
    assert not page.all(".finding")
    open_tab(page, "Time")
    for option in "--sample", "--sync", "-g", "-e", "--mpi", "--mem", "--heap":
        assert option in page.text(f"{PAGE} .empty code").split()
        page.keys(Keys.ARROW_RIGHT)
