"""Ctrl-C, threads and forks."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import lifekit
from lifekit import Pattern

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it sends signals and forks")

CHAOS = Pattern("soup:300x300", "B34/S34")


def reading_a_quiet_pipe():
    os.mkfifo("pipe")
    end = os.open("pipe", os.O_RDWR)
    try:
        next(lifekit.read("pipe"))
    finally:
        os.close(end)


ENDLESS = {
    "advance": lambda: CHAOS[10**9],
    "run": lambda: list(CHAOS.run(10**9, 10**8)),
    "identify": lambda: CHAOS.identify(max_generations=10**9),
    "solve": lambda: next(lifekit.solve(box=(30, 30), period=19)),
    "search": lambda: lifekit.search(10**12),
    "collide": lambda: list(lifekit.collide(*["glider"] * 5)),
    "write": lambda: lifekit.write("all.rle", lifekit.collide(*["glider"] * 5)),
    "read": reading_a_quiet_pipe,
}


@pytest.mark.parametrize("job", ENDLESS)
def test_ctrl_c_stops_a_long_call(job):
    # The timer is a Python thread, so it runs only if the call has released the lock.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        ENDLESS[job]()
    assert Pattern("glider")[4].population == 5
    assert not os.path.exists("all.rle")


def test_an_interrupted_search_is_no_proof():
    solutions = lifekit.solve(box=(30, 30), period=19)
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        next(solutions)
    with pytest.raises(lifekit.Error, match="interrupted"):
        list(solutions)


def test_ctrl_c_leaves_the_soups_so_far_in_the_census_file():
    def soups_after(seconds):
        threading.Timer(seconds, os.kill, (os.getpid(), signal.SIGINT)).start()
        with pytest.raises(KeyboardInterrupt):
            lifekit.search(output="census.json")
        return lifekit.search(0, output="census.json").soups

    # A slow machine may have finished no soup yet.
    assert any(soups_after(2**power) > 0 for power in range(6))


def settled(soup):
    return soup[40]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_forked_workers_can_use_threads_after_their_parent_has():
    soups = [Pattern(f"soup:1000x1000:{seed}") for seed in range(2)]
    wanted = [settled(soup) for soup in soups]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(settled, soups).get(timeout=120) == wanted


def test_an_iterator_can_be_shared_by_threads():
    catalogue = lifekit.read()
    with ThreadPoolExecutor(4) as threads:
        names = [it.name for part in threads.map(list, [catalogue] * 4) for it in part]
    assert sorted(names) == sorted(it.name for it in lifekit.read())


def test_the_memory_limit_holds():
    lifekit.set_limits(max_memory=2**20)
    try:
        with pytest.raises(lifekit.LimitError, match="memory limit"):
            Pattern("soup:4000x4000")[100]
    finally:
        lifekit.set_limits()
