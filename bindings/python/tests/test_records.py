import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import fivefold
from fivefold import Game, Record, RecordError

STUDY = "(;GM[4]RU[Renju]PB[Ann]RE[W+R];B[hh](;W[ii]C[Indirect])(;W[hi]))"


@pytest.mark.parametrize("extension", ["sgf", "psq", "lib"])
def test_a_game_comes_back_from_a_file(extension, tmp_path):
    game, path = Game("renju", moves="h8 i9 j7"), tmp_path / f"game.{extension}"
    fivefold.write(path, game)
    assert fivefold.read(str(path)).game() == game


def test_a_record_keeps_its_heading_and_its_variations():
    record = Record.parse(STUDY)
    assert (record.rule, record.black, record.white, record.result) == ("renju", "Ann", None, "white")
    record.white, record.result, record.event, record.date = "白", "draw", "Open", "2020"
    twin = pickle.loads(pickle.dumps(record))
    assert (twin.white, twin.result, twin.event, twin.date) == ("白", "draw", "Open", "2020")
    assert "C[Indirect]" in twin.to_text() and twin.game(ply=1).moves == ["h8"]
    with pytest.warns(UserWarning, match="a move string cannot hold 1 variation, 1 comment"):
        assert record.to_text("moves") == "h8i9\n"
    assert Record(Game(moves="a1b1a2b2a3b3a4b4a5")).result == "black"


def test_a_folder_is_read_in_order_from_any_thread(tmp_path):
    games = [Game(moves=[move]) for move in Game().legal_moves()]
    (tmp_path / "deep").mkdir()
    fivefold.write(tmp_path / "a.sgf", iter(games[:200]))
    fivefold.write(tmp_path / "deep/b.sgf", [Record(game, black="Ann") for game in games[200:]])
    (tmp_path / "notes.txt").write_text("These are my games.")
    records = fivefold.read_all(tmp_path)
    first = next(records)
    with ThreadPoolExecutor() as pool:
        assert [record.game() for record in [first, *pool.submit(list, records).result()]] == games


def test_a_bad_game_raises_or_is_skipped(tmp_path):
    path = tmp_path / "games.txt"
    path.write_text("h8 i9 j7\nh8 i9 j7 ??\nh8 i9 h8\nh8 h9 h10\n")
    with pytest.raises(RecordError, match="games.txt, game 2: move 4"):
        list(fivefold.read_all(path))
    with pytest.warns(UserWarning) as caught:
        good = list(fivefold.read_all(path, rule="renju", size=11, skip_bad=True))
    assert [record.game() for record in good] == [Game("renju", 11, "h8i9j7"), Game("renju", 11, "h8h9h10")]
    assert len(caught) == 2 and "game 3: move 3: h8 is occupied" in str(caught[1].message)


def test_a_failed_write_leaves_the_file(tmp_path, root):
    path = tmp_path / "game.psq"
    fivefold.write(path, Game(moves="h8"))
    with pytest.raises(ValueError, match="a .psq file holds one game"):
        fivefold.write(path, [Game(), Game()])
    with pytest.raises(RecordError, match="cannot hold a composed position"):
        fivefold.write(path, Game.from_stones("a1 a2", ""))
    assert fivefold.read(path).game().moves == ["h8"]
    path.write_bytes((root / "tests/fixtures/v1.games").read_bytes())
    with pytest.raises(OSError, match="the file holds self-play games"):
        fivefold.write(path, Game())


def test_bad_input_names_its_cause(tmp_path):
    two = tmp_path / "two.sgf"
    fivefold.write(two, [Game(), Game()])
    cases = [
        (lambda: fivefold.read(two), RecordError, "more than one game; use read_all"),
        (lambda: fivefold.read(two, encoding="runes"), RecordError, '"runes" is not an encoding'),
        (lambda: fivefold.read(tmp_path / "missing.sgf"), FileNotFoundError, "missing.sgf"),
        (lambda: fivefold.write(tmp_path / "no/game.sgf", Game()), FileNotFoundError, "game.sgf"),
        (lambda: fivefold.write(tmp_path / "game.doc", Game()), ValueError, 'the format "doc" is not sgf'),
        (lambda: fivefold.write(two, ["h8"]), TypeError, "Record"),
        (lambda: Record.parse("(;B[hh"), RecordError, "."),
        (lambda: Record.parse("h8").game(5), RecordError, "the game has only 1"),
        (lambda: Record(result="won"), ValueError, '"won" is not black, white or draw'),
    ]
    for act, kind, cause in cases:
        with pytest.raises(kind, match=cause):
            act()
