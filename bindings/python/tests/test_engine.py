import json
import math
import re
import runpy
import signal
import subprocess
import sys
import threading
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pytest

from fivefold import Engine, Game

CASES = json.loads((Path(__file__).parents[2] / "cases.json").read_text())


def comparable(result, without=()):
    return {key: value for key, value in asdict(result).items() if key not in ("time_ms", *without)}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["rule"])
def test_the_command_gives_the_same_answers(case, command):
    rule, size, moves, nodes, lines = case.values()
    game, engine = Game(rule, size, moves), Engine()
    position = [moves, "--rule", rule, "--size", size]
    analysis = command("analyze", *position, "--nodes", nodes, "--lines", lines, "--policy")
    assert asdict(engine.predict(game)) == analysis.pop("network")
    assert comparable(engine.analyze(game, nodes=nodes, lines=lines)) == analysis
    solution = engine.solve(game, nodes=nodes)
    assert comparable(solution, ["moves", "shortest"]) == command("solve", *position, "--nodes", nodes)
    assert game.legal_moves() == command("judge", *position)["legal"]


def test_the_solver_lists_wins_and_defences_and_finds_the_shortest_win():
    engine, three = Engine(), Game(moves="g8 a1 h8 a15 i8")
    defences = engine.defences(three, vcf=True, nodes=10_000)
    assert (defences.defences, defences.threat.verdict, defences.own.verdict) == (["f8", "j8"], "win", "none")
    three.play("o1")
    assert engine.winning_moves(three, vcf=True, nodes=10_000).wins == ["f8", "j8"]
    solution = engine.solve(three, nodes=10_000, shortest=True)
    assert (solution.moves, solution.shortest) == (2, "proven")


def test_a_review_is_the_commands(command):
    moves = "h8c3i8c4j8c5o15"
    review, expected = Engine().review(Game(moves=moves), nodes=2000), command("review", moves, "--nodes", 2000)
    assert asdict(review) == {key: expected[key] for key in ("moves", "losing_move")}
    assert review.losing_move.move == "o15"


def test_a_seeded_level_repeats_and_loses_to_a_higher_one():
    def play():
        game, engines = Game(), {"black": Engine(1, seed=1), "white": Engine(7, seed=1)}
        while not game.outcome:
            game.play(engines[game.to_move].best_move(game, nodes=3000))
        return game

    assert play() == play() and play().outcome.winner == "white"


def test_a_batch_is_each_games_prediction():
    engine, moves = Engine(), ["e4", "d3", "f4", "d5", "g4", "d4", "h4"]

    def positions():
        game = Game("renju", (11, 9))
        for move in moves:
            yield game
            game.play(move)

    policies, win_rates = engine.predict_batch(positions())
    assert (policies.shape, win_rates.shape) == ((len(moves), 9, 11), (len(moves),))
    for game, policy, win_rate in zip(positions(), policies, win_rates, strict=True):
        single, expected = engine.predict(game), np.zeros(99)
        expected[[game.index(move) for move in single.policy]] = list(single.policy.values())
        assert np.allclose(policy.ravel(), expected, atol=1e-5) and math.isclose(policy.sum(), 1, abs_tol=1e-4)
        assert math.isclose(win_rate, single.win_rate, abs_tol=1e-3)
    assert engine.predict_batch([])[1].shape == (0,)


def test_a_network_file_replaces_the_built_in_one(root):
    game = Game(moves="h8i9j7")
    files = [root / "weights" / name for name in ("freestyle.net", "caro.net")]
    assert [Engine(network=file).predict(game) == Engine().predict(game) for file in files] == [True, False]


@pytest.mark.parametrize("method", ["analyze", "best_move", "solve", "review"])
def test_a_search_releases_the_gil_and_stops_at_ctrl_c(method):
    engine, game = Engine(), Game("renju", moves="h8 i9")
    is_in_search, is_done = threading.Event(), threading.Event()

    def press_ctrl_c():
        while not is_in_search.is_set() and not is_done.wait(0.01):
            signal.raise_signal(signal.SIGINT)

    def handler(*_):
        # Only a signal that comes during the search counts, and then the engine is busy.
        try:
            engine.solve(game, nodes=0)
        except RuntimeError as error:
            if "busy" in str(error) and not is_in_search.is_set():
                is_in_search.set()
                raise KeyboardInterrupt from None
        except ValueError:
            pass

    earlier = signal.signal(signal.SIGINT, handler)
    presser = threading.Thread(target=press_ctrl_c)
    presser.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            getattr(engine, method)(game, nodes=10**15)
    finally:
        is_done.set()
        presser.join()
        signal.signal(signal.SIGINT, earlier)
    assert engine.analyze(game, nodes=100).nodes == 100


def test_the_interpreter_ends_cleanly_during_a_search():
    script = """
import threading, fivefold
threading.stack_size(1 << 17)
def search():
    fivefold.Engine().analyze(game, nodes=2000)
    started.set()
    fivefold.Engine().analyze(game, nodes=10**15)
game, started = fivefold.Game(moves="h8i9"), threading.Event()
threading.Thread(target=search, daemon=True).start()
started.wait()
"""
    ended = subprocess.run([sys.executable, "-c", script], check=False, capture_output=True, timeout=120)
    assert (ended.returncode, ended.stderr) == (0, b"")


@pytest.mark.parametrize(
    "act, kind, cause",
    [
        (lambda: Engine(0), ValueError, "level must be a whole number from 1 to 10, not 0"),
        (lambda: Engine(threads=10**6), ValueError, "threads must be"),
        (lambda: Engine(seed=-1), ValueError, "seed must be"),
        (lambda: Engine(memory_mb=1), ValueError, "memory_mb must be"),
        (lambda: Engine(network="missing.net"), FileNotFoundError, "missing.net"),
        (lambda: Engine(network=__file__), ValueError, "test_engine.py: "),
        (lambda: Engine().analyze("h8"), TypeError, "Game"),
        (lambda: Engine().analyze(Game(), nodes=0), ValueError, "nodes must be"),
        (lambda: Engine().analyze(Game(), nodes="many"), TypeError, "nodes"),
        (lambda: Engine().analyze(Game(), depth=1000), ValueError, "depth must be"),
        (lambda: Engine().analyze(Game(), lines=0), ValueError, "lines must be"),
        (lambda: Engine().solve(Game(), time=math.nan), ValueError, "time must be 0 or more seconds"),
        (lambda: Engine().predict(Game(moves="pass pass")), ValueError, "the game is over"),
        (lambda: Engine().predict_batch([Game(), Game(size=9)]), ValueError, r"games\[1\] is on 9x9"),
    ],
)
def test_bad_input_names_its_cause(act, kind, cause):
    with pytest.raises(kind, match=cause):
        act()


@pytest.mark.parametrize("page, printed", [("README.md", "White to move"), ("docs/bindings.md", "player_0")])
def test_the_examples_run(page, printed, root, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for code in re.findall(r"```python\n(.*?)```", (root / page).read_text(encoding="utf-8"), re.DOTALL):
        Path("example.py").write_text(code)
        runpy.run_path("example.py")
    assert printed in capsys.readouterr().out
