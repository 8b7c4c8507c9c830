"""Time two everyday loops with lifekit, and with python-lifelib if that is installed."""

import random
import statistics
import time
from collections.abc import Callable
from typing import Any

import lifekit

# Makes a pattern of some RLE, in either library.
Maker = Callable[[str], Any]
# Prepares a round, and gives its steps. Each gives a population.
Loop = Callable[[Maker, int], list[Callable[[], int]]]

ROUNDS = 5


def gliders(make: Maker, round_: int) -> list[Callable[[], int]]:
    """Place two gliders, run them for 100 generations, and take the population."""
    glider = make("bo$2bo$3o!")
    oncoming = glider[round_ % 4]("rot180" if round_ < 4 else "rcw")

    def step(x: int, y: int) -> Callable[[], int]:
        return lambda: int((glider + oncoming(x, y))[100].population)

    return [step(x, y) for x in range(8, 40) for y in range(8, 40)]


def soups(make: Maker, round_: int) -> list[Callable[[], int]]:
    """Run a 16 x 16 soup for 1,000 generations, and take the population."""
    dice = random.Random(round_)

    def step() -> Callable[[], int]:
        soup = make("$".join("".join(dice.choices("bo", k=16)) for _ in range(16)) + "!")
        return lambda: int(soup[1000].population)

    return [step() for _ in range(300)]


def timed(loop: Loop, make: Maker, round_: int) -> tuple[float, list[int]]:
    """The microseconds for one step, and all the populations. No two rounds share a pattern."""
    steps = loop(make, round_)
    start = time.perf_counter()
    populations = [step() for step in steps]
    return (time.perf_counter() - start) / len(steps) * 1e6, populations


def main() -> None:
    makers: list[Maker] = [lifekit.Pattern]
    try:
        import lifelib

        makers.append(lifelib.load_rules("b3s23").lifetree(n_layers=1).pattern)
    except ImportError:
        print("python-lifelib is not installed, so lifekit is timed alone")
    print("| loop | lifekit µs | lifelib µs | times as fast |")
    for loop in (gliders, soups):
        rounds = [[timed(loop, make, round_) for make in makers] for round_ in range(ROUNDS)]
        if any(results[0][1] != results[-1][1] for results in rounds):
            raise SystemExit(f"the populations of the {loop.__name__} differ")
        own, *peer = (statistics.median(it[index][0] for it in rounds) for index in range(len(makers)))
        beside = f"{peer[0]:.1f} | {peer[0] / own:.1f}" if peer else " | "
        print(f"| {loop.__name__} | {own:.1f} | {beside} |")


if __name__ == "__main__":
    main()
