"""A PettingZoo environment. It needs the extra: `pip install "fivefold[pettingzoo]"`."""

import operator
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from ._native import Game
from .engine import Engine
from .results import Color

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f'fivefold.env needs {error.name}; install Fivefold with its extra, "[pettingzoo]"', name=error.name
    ) from error

__all__ = ["GomokuEnv"]

Observation = dict[str, NDArray[np.int8]]
_AGENTS: dict[Color, str] = {"black": "player_0", "white": "player_1"}


class GomokuEnv(AECEnv[str, Observation, SupportsIndex | None]):
    """Black is "player_0" and White "player_1". The winner gets 1 and the loser -1, at the end.

    An action is a point's `Game.index`. An occupied point raises IllegalMoveError, and a renju foul loses. A side
    with no legal point passes. An observation has "action_mask", and "observation" of shape (height, width, 3):
    the agent's stones, the opponent's, and ones if the agent is Black.

    Args:
        rule, size: As for `Game`.
        opponent: A level from 1 to 10. The engine then plays one side, which is no agent.
        color: The agent's side against that opponent.
        nodes: The most that the opponent searches for a move. With a seed for `reset`, its games repeat.
        render_mode: "ansi" returns a diagram, and "human" prints one after each step.
    """

    # PettingZoo reads it from the class, yet does not declare it a ClassVar.
    metadata = {"name": "fivefold_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}  # noqa: RUF012

    def __init__(
        self,
        rule: str = "freestyle",
        size: int | tuple[int, int] | str = 15,
        *,
        opponent: int | None = None,
        color: Color = "black",
        nodes: int = 100_000,
        render_mode: str | None = None,
    ) -> None:
        if color not in _AGENTS:
            raise ValueError(f"{color!r} is not black or white")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"the render mode {render_mode!r} is not ansi or human")
        self.game = Game(rule, size)
        """The game in progress, to read."""
        self.render_mode = render_mode
        self._level = opponent
        self._nodes = nodes
        self._engine = None if opponent is None else Engine(opponent)
        self.possible_agents = list(_AGENTS.values()) if opponent is None else [_AGENTS[color]]
        width, height = self.game.size
        self.action_spaces = {agent: spaces.Discrete(width * height) for agent in self.possible_agents}
        self.observation_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (height, width, 3), np.int8),
                action_mask=spaces.Box(0, 1, (width * height,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.reset()

    def observation_space(self, agent: str) -> spaces.Space[Observation]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Start a game, from the moves in `options["moves"]` if there are any."""
        game = Game(self.game.rule, self.game.size, (options or {}).get("moves", ""))
        if seed is not None and self._level is not None:
            # Seeds often have 64 bits, which is more than the engine takes.
            self._engine = Engine(self._level, seed=seed % 2**53)
        self.game = game
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[0]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._advance()

    def step(self, action: SupportsIndex | None) -> None:
        if not self.agents:
            raise RuntimeError("the game is over; call reset")
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError("the action is None, but the game goes on")
        self.game.play(self.game.point(operator.index(action)), allow_foul=True)
        self._advance()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        if agent not in self.possible_agents:
            raise ValueError(f"{agent!r} is not one of the agents {self.possible_agents}")
        planes = self.game.planes()
        mask = self._mask.flatten().view(np.int8)
        if agent != _AGENTS[self.game.to_move]:
            planes = np.stack([planes[1], planes[0], 1 - planes[2]])
            mask[:] = 0
        return {"observation": planes.transpose(1, 2, 0).astype(np.int8, order="C"), "action_mask": mask}

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game)
        return str(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""

    def _advance(self) -> None:
        """Play on until an agent has a point to choose, or the game is over."""
        game = self.game
        while True:
            self._mask = game.legal_mask()
            agent = _AGENTS[game.to_move]
            if outcome := game.outcome:
                return self._finish(agent, outcome.winner)
            if not self._mask.any():
                game.play("pass")
            elif self._engine and agent not in self.agents:
                game.play(self._engine.best_move(game, nodes=self._nodes))
            else:
                self.agent_selection = agent
                return

    def _finish(self, next_agent: str, winner: Color | None) -> None:
        for agent in self.agents:
            self.terminations[agent] = True
            self.rewards[agent] = 0.0 if winner is None else 1.0 if agent == _AGENTS[winner] else -1.0
        self._accumulate_rewards()
        if next_agent in self.agents:
            self.agent_selection = next_agent
