"""How fast the installed package plays at random. Rates are for a second of processor time."""

import random
import time
from collections.abc import Callable

from fivefold import Engine, Game
from fivefold.env import GomokuEnv

SECONDS = 2


def rate(work: Callable[[], int]) -> float:
    """`work` returns how many things it did."""
    count, start = 0, time.process_time()
    while (elapsed := time.process_time() - start) < SECONDS:
        count += work()
    return count / elapsed


def random_game(rule: str) -> int:
    game, count = Game(rule), 0
    while moves := game.legal_moves():
        game.play(random.choice(moves))
        count += 1
    return count


def random_episode(env: GomokuEnv) -> int:
    env.reset()
    for agent in env.agent_iter():
        observation, _, is_over, _, _ = env.last()
        assert observation is not None
        env.step(None if is_over else env.action_space(agent).sample(observation["action_mask"]))
    return len(env.game.moves)


def measure(rule: str) -> None:
    env, engine = GomokuEnv(rule), Engine()
    games = [Game(rule, 15, "h8 i9 j7 h9 g9 i7 i8 j8 k7 h6")] * 1000
    print(f"{rule}: {rate(lambda: random_game(rule)):,.0f} random moves")
    print(f"{rule}: {rate(lambda: random_episode(env)):,.0f} steps of the environment")
    print(f"{rule}: {rate(lambda: len(engine.predict_batch(games)[1])):,.0f} predictions in batches")


if __name__ == "__main__":
    random.seed(1)
    measure("freestyle")
    measure("renju")
