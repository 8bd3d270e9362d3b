import copy
import itertools
import pickle
import random
from xml.etree import ElementTree

import numpy as np
import pytest

from fivefold import Engine, Game, IllegalMoveError, Outcome, Record, transform

FORK = "f8 a1 g8 a3 h6 a5 h7 a7"


def random_games(count):
    rng = random.Random(1)
    for _ in range(count):
        game = Game(rng.choice(["renju", "renju", "caro"]), (rng.randint(5, 22), rng.randint(5, 22)))
        for _ in range(rng.randrange(150)):
            if moves := game.legal_moves():
                game.play(rng.choice(moves))
        yield game


def test_a_game_is_played_and_undone():
    game = Game(size=(9, 7), moves="a1b1a2b2a3b3a4pass")
    assert (game.rule, game.size, game.to_move, game.outcome) == ("freestyle", (9, 7), "black", None)
    game.play("A5")
    assert game.outcome == Outcome("black", "five", ["a1", "a2", "a3", "a4", "a5"])
    assert (game.legal_moves(), game.stone("a5"), game.stone("a6")) == ([], "black", None)
    assert [game.undo(), game.undo()] == ["a5", "pass"]
    assert game == Game(size="9x7", moves=iter(game.moves)) == eval(repr(game))


def test_a_foul_is_refused_unless_it_is_allowed():
    game = Game("renju", moves=FORK)
    assert game.forbidden() == ["h8"] and not game.is_legal("h8")
    with pytest.raises(IllegalMoveError, match="h8 is forbidden: a double three"):
        game.play("h8")
    assert game == Game("renju", moves=FORK)
    game.play("h8", allow_foul=True)
    assert game.outcome == Outcome("white", "double three", [])


def test_it_shows_as_a_diagram_and_as_svg():
    game = Game(size=5, moves="c3")
    assert str(game).splitlines()[2::4] == [" 3 . .>X . .", "White to move"]
    svg = ElementTree.fromstring(game._repr_svg_())
    assert svg.get("width") == "168" and [stone.get("data-move") for stone in svg.findall("{*}g")] == ["1"]


def test_lists_and_arrays_agree_with_each_point():
    for game in random_games(40):
        width, height = game.size
        points = [game.point(index) for index in np.arange(width * height)]
        assert [game.index(point) for point in points] == list(range(len(points)))
        assert game.legal_moves() == [point for point in points if game.is_legal(point)]
        assert game.legal_mask().ravel().tolist() == [game.is_legal(point) for point in points]
        other = "white" if game.to_move == "black" else "black"
        planes = [[game.stone(point) == color for point in points] for color in (game.to_move, other)]
        planes.append([game.to_move == "black"] * len(points))
        assert game.planes().dtype == np.float32
        assert np.array_equal(game.planes(), np.reshape(planes, (3, height, width)))


def test_the_symmetries_are_numpys():
    turns = [lambda plane, k=k: np.rot90(plane, k) for k in range(4)]
    images = [*turns, np.fliplr, np.flipud, np.transpose, lambda plane: np.rot90(plane, 2).T]
    for game, (symmetry, image) in itertools.product(random_games(10), enumerate(images)):
        expected = [image(plane) for plane in game.planes()]
        assert np.array_equal(game.planes(symmetry), expected)
        assert np.array_equal(game.transformed(symmetry).planes(), expected)
        assert np.array_equal(transform(game.planes(), symmetry), expected)
        assert np.array_equal(game.legal_mask(symmetry), image(game.legal_mask()))


def special_games():
    composed = Game.from_stones("h8 i9", ["a1"], to_move="black", rule="caro", size=(12, 9))
    composed.play("pass")
    played_on = Record.parse(f"{FORK} h8 o1", rule="renju").game()
    return [composed, played_on, Game("renju", moves=f"{FORK} h8")]


def test_copies_are_equal_and_independent():
    pardoned = Record.parse(f"{FORK} h8 o1", rule="renju").game()
    pardoned.undo()
    for game in [*special_games(), pardoned, *random_games(10)]:
        for twin in (game.copy(), copy.copy(game), copy.deepcopy(game), pickle.loads(pickle.dumps(game))):
            assert twin == game
            twin.undo()
            assert twin != game


def test_version_1_pickles_open(root):
    *games, record, engine = pickle.loads((root / "tests/fixtures/v1.pickle").read_bytes())
    assert games == special_games()
    assert (record.black, record.game().moves) == ("Ann", ["h8", "i9"])
    assert engine.best_move(games[0], nodes=50) == Engine(2, seed=7).best_move(games[0], nodes=50)
    for thing in (Game(), record, engine):
        with pytest.raises(ValueError, match="pickle format 2 is not known"):
            thing.__setstate__((2,))


@pytest.mark.parametrize(
    "act, kind, cause",
    [
        (lambda: Game("go"), ValueError, '"go" is not freestyle'),
        (lambda: Game(size=99), ValueError, "each side must be from 5 to 22"),
        (lambda: Game(size=-1), ValueError, '"-1" is not a size'),
        (lambda: Game(size=1.5), TypeError, "a size is a side"),
        (lambda: Game(moves="h8 h8"), IllegalMoveError, "move 2: h8 is occupied"),
        (lambda: Game(moves=itertools.repeat("pass")), IllegalMoveError, "move 3: the game is over"),
        (lambda: Game().play("z9"), IllegalMoveError, "z9 is off the 15x15 board"),
        (lambda: Game().play("é8"), ValueError, "is not a point such as h8"),
        (lambda: Game().undo(), IndexError, "no move to undo"),
        (lambda: Game().point(225), ValueError, "index must be a whole number from 0 to 224"),
        (lambda: Game().planes(8), ValueError, "symmetry must be a whole number from 0 to 7"),
        (lambda: Game.from_stones("h8", "h8"), ValueError, "h8 is occupied"),
        (lambda: transform(np.zeros(225), 1), ValueError, "the last two axes"),
    ],
)
def test_bad_input_names_its_cause(act, kind, cause):
    with pytest.raises(kind, match=cause):
        act()


def test_no_argument_gives_anything_but_an_ordinary_exception():
    values = [None, -1, 0, 3, 2**70, 0.5, float("nan"), "", "h8", "pass", "\0", "\ud800", "é" * 99, b"h8", (), [1]]
    values += [(5, 2**63), (1, "renju", "15", "", "", "black", "h8 h8", False), Game()]
    refused = 0
    for make in (lambda: Game("renju", moves=FORK), lambda: Record(Game(moves="h8"))):
        methods = [name for name in dir(make()) if name[0] != "_" and callable(getattr(make(), name))]
        for name, count in itertools.product(["__class__", "__setstate__", *methods], (1, 2)):
            for arguments in itertools.product(values, repeat=count):
                try:
                    getattr(make(), name)(*arguments)
                except (TypeError, ValueError, OverflowError, IndexError):
                    refused += 1
    assert refused > 1000
