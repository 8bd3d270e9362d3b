import copy

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from fivefold import Game, IllegalMoveError
from fivefold.env import GomokuEnv


def finish(env):
    """Plays the first legal point until the end, and gives each agent's reward."""
    rewards = {}
    for agent in env.agent_iter():
        observation, rewards[agent], is_over, _, _ = env.last()
        env.step(None if is_over else observation["action_mask"].argmax())
    return rewards


# PettingZoo warns of masks in a dictionary and of an empty board, unless the game is one of its own.
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    "settings",
    [{}, {"rule": "renju", "size": (9, 6)}, {"opponent": 2}, {"opponent": 1, "color": "white"}],
    ids=str,
)
def test_pettingzoos_own_tests_pass(settings, capsys):
    api_test(GomokuEnv(**settings), num_cycles=300)
    seed_test(lambda: GomokuEnv(**settings), num_cycles=30)
    assert "Passed API test" in capsys.readouterr().out


@pytest.mark.parametrize("level", range(1, 11))
def test_every_level_beats_an_agent_that_ignores_it(level):
    env = GomokuEnv(opponent=level, color="white", nodes=1000)
    env.reset(seed=2**63)
    assert finish(env) == {"player_1": -1}


def test_each_agent_sees_its_own_side():
    env = GomokuEnv(size=(7, 5), render_mode="ansi")
    env.step(env.game.index("c2"))
    black, white = env.observe("player_0"), env.observe("player_1")
    assert [black["observation"][1, 2].tolist(), white["observation"][1, 2].tolist()] == [[1, 0, 1], [0, 1, 0]]
    assert [black["action_mask"].sum(), white["action_mask"].sum()] == [0, 34]
    assert env.render() == str(Game(size=(7, 5), moves="c2"))


def test_a_foul_loses_and_other_bad_actions_raise():
    env = GomokuEnv("renju")
    env.reset(options={"moves": "f8 a1 g8 a3 h6 a5 h7 a7"})
    for action, kind in [(0, IllegalMoveError), (-1, ValueError), (None, ValueError), (1.0, TypeError)]:
        with pytest.raises(kind):
            env.step(action)
    twin = copy.deepcopy(env)
    env.step(np.int32(env.game.index("h8")))
    assert finish(env) == {"player_0": -1, "player_1": 1} and twin.game.outcome is None
    with pytest.raises(RuntimeError, match="call reset"):
        env.step(None)


def test_a_side_with_only_fouls_left_passes():
    rows = ["XXX.XX", "OOXOOX", "XOOXXO", "OXXOOO", "OXOOXX"]
    points = {f"{'abcdef'[x]}{y + 1}": mark for y, row in enumerate(rows) for x, mark in enumerate(row)}
    black, white = ([point for point in points if points[point] == mark] for mark in "XO")
    env = GomokuEnv("renju", (6, 5))
    moves = [move for pair in zip(black, white[:-1], strict=False) for move in pair]
    env.reset(options={"moves": [*moves, black[-2], "pass", black[-1], white[-1]]})
    assert finish(env) == {"player_0": 0, "player_1": 0} and env.game.moves[-2:] == ["pass", "d1"]
