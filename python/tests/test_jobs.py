"""What the commands do, from Python."""

import dataclasses
import re
from pathlib import Path

import pytest

import lifekit
from lifekit import Pattern


def test_only_what_repeats_has_a_period():
    def figures(name):
        pattern = Pattern(name)
        return pattern.period, pattern.displacement, pattern.apgcode

    assert figures("block") == (1, (0, 0), "xs4_33")
    assert figures("") == (1, (0, 0), "xs0_0")
    assert figures("gosper") == (30, (0, 0), None)
    assert figures("2o$o!") == figures("r-pentomino") == (None, None, None)


def test_a_verdict_has_every_key_of_the_programs():
    source = (Path(__file__).parents[2] / "src/report/findings.rs").read_text()
    keys = set(re.findall(r"^    (\w+): ", source.split("pub struct Findings")[1].split("}")[0], re.M))
    assert keys - {it.name for it in dataclasses.fields(lifekit.Verdict)} == {
        "modulus",
        "verified",
        "false_claims",
    }
    pulsar = Pattern("pulsar")[1].identify()
    assert (pulsar.known_as, pulsar.mod, pulsar.speed, str(pulsar)) == (
        "Pulsar",
        3,
        None,
        "oscillator, period 3",
    )
    assert "speed" not in pulsar.to_dict()
    assert Pattern("acorn").identify(max_generations=10).kind == "unknown"


def test_circuits_and_comparisons():
    signals = Pattern("snark with input").signals()
    assert (signals.outputs[0].direction, signals.colour) == ("southeast", "kept")
    assert signals.to_dict()["inputs"][0]["object"] == "xq4_153"
    steps = Pattern("glider").compare(Pattern("glider")(3, 4))
    assert (steps.verdict, steps.from_, steps.translate) == ("same", "a", [3, 4])
    assert steps
    assert not Pattern("glider").compare("block")


def test_a_needle_is_found_in_any_phase_and_takes_the_rule_if_it_is_text():
    ash = Pattern("r-pentomino")[1103]
    assert [len(ash.find("glider")), len(ash.find("block", exact=True)), len(ash.split())] == [6, 8, 25]
    assert ash.replace("glider", "").population == 116 - 30
    assert len(Pattern(ash, "HighLife").find("2o$2o!")) == 8
    with pytest.raises(lifekit.RuleError):
        Pattern(ash, "HighLife").find(Pattern("block"))


@pytest.mark.parametrize(
    "name", ["x.rle", "x.cells", "x.toml", "x.mc", "x.json", "x.sss", "x.rle.gz", "x.png"]
)
def test_a_saved_pattern_opens_again(name):
    Pattern("glider").save(Path(name))
    assert Pattern(Path(name)).apgcode == "xq4_153"


def test_collections_pictures_and_pages():
    lifekit.write("crashes/", lifekit.collide("glider", "block"), "cells")
    crashes = list(lifekit.read("crashes"))
    assert len({it.name for it in crashes}) == 6
    lifekit.write("all.html", crashes)
    lifekit.write("sheet.svg", crashes, theme="dark")
    assert "and 5 more</title>" in Path("all.html").read_text()
    still, film = (Pattern("pulsar").to_bytes("gif", frames=frames) for frames in (1, None))
    assert still.startswith(b"GIF89a")
    assert len(film) > 2 * len(still)
    assert sum(1 for _ in lifekit.read()) > 200


def test_nothing_is_lost_by_writing():
    lifekit.write("all.toml", [Pattern("glider"), Pattern("block")])
    before = Path("all.toml").read_text()
    with pytest.raises(FileExistsError, match="append=True"):
        Pattern("tub").save("all.toml")
    with pytest.raises(ZeroDivisionError):
        lifekit.write("all.toml", (Pattern("tub")[1 // n] for n in (1, 0)), force=True)
    assert Path("all.toml").read_text() == before
    Pattern("tub").save("all.toml", append=True)
    lifekit.write("all.toml", (it[1] for it in lifekit.read("all.toml")))
    assert [(it.name, it.generation) for it in lifekit.read("all.toml")] == [
        ("Glider", 1),
        ("Block", 1),
        ("Tub", 1),
    ]
    assert Pattern("all.toml", pick="tub").population == 4


def test_patterns_without_names_do_not_replace_each_other():
    for _ in range(2):
        Pattern("3o!").save("mine.toml")
        lifekit.write("all/", [Pattern("3o!")])
    with pytest.raises(lifekit.OverwriteError):
        Pattern("4o!").save("mine.toml")
    lifekit.write("all/", [Pattern("4o!")])
    assert sorted(it.population for it in lifekit.read("all")) == [3, 4]


def test_a_collection_that_was_read_is_not_replaced_by_a_part_of_it():
    lifekit.write("all.rle", [Pattern("glider"), Pattern("block")])
    with pytest.raises(lifekit.OverwriteError, match="force=True"):
        Pattern("all.rle", pick="block").save("all.rle")
    lifekit.write("all.rle", [*lifekit.read("all.rle"), Pattern("tub")])
    Pattern("tub").save("one.rle")
    Pattern("one.rle")(1, 1).save("one.rle")
    assert [len(list(lifekit.read(name))) for name in ("all.rle", "one.rle")] == [3, 1]


def test_where_things_are_makes_no_difference_to_their_collisions():
    far = Pattern("glider")(-(2**62), -(2**62)), Pattern("block")(2**62 - 1, 2**62 - 1)
    assert list(lifekit.collide(*far)) == list(lifekit.collide("glider", "block"))


def test_solving_keeps_none_apart_from_stopped():
    solutions = lifekit.solve(box=(4, 4), solutions="all")
    assert (len(list(solutions)), solutions.outcome, solutions.complete) == (13, "found", True)
    orphan = lifekit.solve(parent="o!", rule="B/S")
    assert (list(orphan), orphan.outcome, orphan.garden_of_eden) == ([], "none", True)
    assert next(lifekit.solve("2o$o?!", smallest=True)) == Pattern("block")
    hopeless = lifekit.solve(box=[30, 30], period=19, time=0.05)
    for _ in range(2):
        with pytest.raises(lifekit.TimeLimitError):
            list(hopeless)


def test_a_search_adds_to_its_census_file():
    whole = lifekit.search(60, root="x")
    lifekit.search(20, root="x", output="census.json")
    assert lifekit.search(40, root="x", output="census.json") == whole
    assert {it.apgcode for it in lifekit.read("census.json")} == set(whole)
    assert whole["xs4_33"] >= Pattern(f"hashsoup:C1:{whole.samples['xs4_33'][0]}").identify().census["xs4_33"]
    with pytest.raises(lifekit.InputError):
        lifekit.search(1, rule="HighLife", output="census.json")


BAD_CALLS = [
    (lifekit.InputError, "1:3: `?` is an unknown cell", lambda: Pattern("3o?!")),
    (lifekit.InputError, "did you mean Glider", lambda: Pattern("glidr")),
    (lifekit.InputError, "several patterns", lambda: Pattern("3o!\n4o!")),
    (lifekit.MissingFileError, "no such file", lambda: Pattern("missing.rle")),
    (lifekit.MissingFileError, "no such file", lambda: next(lifekit.read(Path("glider")))),
    (lifekit.MissingFileError, "nowhere", lambda: Pattern("o!").save("nowhere/x.rle")),
    (lifekit.RuleError, "cannot run the rule", lambda: Pattern("o!", "B9/S")[1]),
    (lifekit.InputError, "cannot be run backward", lambda: Pattern("acorn")[-1]),
    (lifekit.LimitError, "generation count", lambda: Pattern("block")[2**64]),
    (lifekit.InputError, "whole number", lambda: Pattern("block")[2**200]),
    (lifekit.InputError, "whole number", lambda: Pattern("block")(2**63, 0)),
    (lifekit.LimitError, "coordinate limit", lambda: Pattern("block")(2**63 - 1, 0)),
    (lifekit.LimitError, "4 GiB", lambda: Pattern("gosper")[2**40].coords()),
    (lifekit.LimitError, "4 GiB", lambda: (Pattern("o!") + Pattern("o!")(2**60, 2**60)).to_numpy()),
    (lifekit.InputError, "rot90", lambda: Pattern("block")("rot45")),
    (lifekit.InputError, "no step", lambda: Pattern("block")[::2, :]),
    (lifekit.InputError, "light, dark", lambda: Pattern("block").to_bytes("png", theme="blue")),
    (lifekit.InputError, "exactly one", lambda: lifekit.solve()),
    (lifekit.InputError, "2 numbers", lambda: lifekit.solve(box=(1, 2, 3))),
    (lifekit.InputError, "needs a count", lambda: lifekit.search()),
    (lifekit.InputError, "at least two", lambda: list(lifekit.collide())),
    (lifekit.InputError, "no pattern", lambda: list(lifekit.sweep())),
    (lifekit.InputError, "for a folder", lambda: lifekit.write(Path("out/"), [Pattern("o!")])),
    (TypeError, "from_coords", lambda: Pattern([(0, 0)])),
    (TypeError, "colours", lambda: Pattern("block").save("x.png", colours=1)),
    (TypeError, "Pattern", lambda: lifekit.write("x.rle", ["block"])),
]


@pytest.mark.parametrize(("kind", "words", "call"), BAD_CALLS)
def test_errors_are_typed_and_name_the_cause(kind, words, call):
    with pytest.raises(kind, match=re.escape(words)):
        call()


def test_a_bad_pattern_does_not_end_a_stream_and_a_doubtful_one_warns():
    patterns = lifekit.read("x = 1, y = 1\no%!\nx = 2, y = 1\n3o!")
    with pytest.raises(ValueError, match="found '%'"):
        next(patterns)
    with pytest.warns(lifekit.PatternWarning, match="the header says 2 x 1"):
        assert next(patterns).population == 3
    with pytest.warns(lifekit.PatternWarning, match="cannot hold"):
        Pattern("AB!", "/2/3").to_bytes("cells")
