//! What the referee says of one position.

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::Extras;
use super::flat::FlatRecord;
use super::link;
use super::message::{Request, Text};
use fivefold_records::{Fouls, Info, Node, Record};
use fivefold_report::{board, book, diagram, opening};
use fivefold_rules::opening::OpeningName;
use fivefold_rules::{Color, Game, Move, Point, Rule, Size};

/// As in a puzzle's list of stones, a foul that was played on from stands.
pub const FOULS: Fouls = Fouls::StandUnlessLast;

/// One line of a record, and a place on it. What follows that place tells who moves, and whether a foul stood.
#[derive(Deserialize)]
pub struct Located {
    line: FlatRecord,
    at: usize,
}

impl Located {
    pub fn with_node<T>(&self, work: impl FnOnce(&Record, Node) -> Result<T>) -> Result<T> {
        let record = self.line.to_record()?;
        work(&record, record.main_line().nth(self.at).context("the line is shorter than that")?)
    }

    pub fn game(&self) -> Result<Game> {
        self.with_node(|_, node| Ok(node.replayed(FOULS)?))
    }
}

pub fn game_of(request: Request) -> Result<Game> {
    request.keys::<Located>()?.game()
}

pub fn describe(request: Request, extras: &Extras) -> Result<Value> {
    request.keys::<Located>()?.with_node(|record, node| {
        let game = node.replayed(FOULS)?;
        let foul = |point: Point| Some((point.to_string(), game.board().foul(point)?.to_string().into()));
        let labels = node.labels().filter(|label| game.size().contains(label.0));
        let winner =
            game.outcome().map(|outcome| outcome.winner().map_or(json!("draw"), |side| json!(Text(side))));
        let mut position = json!(board::Json::new(&game));
        let details = [
            ("last", json!(game.history().last().and_then(|turn| turn.point()).map(Text))),
            ("to_move", json!(Text(game.to_move()))),
            ("winner", json!(winner)),
            ("status", json!(diagram::status(&game))),
            ("forbidden", game.forbidden_points().into_iter().filter_map(foul).collect::<Map<_, _>>().into()),
            ("labels", labels.map(|(point, text)| json!([Text(point), text])).collect()),
            ("title", json!(title(record))),
            (
                "opening",
                json!(OpeningName::of(&game).filter(|_| game.rule() == Rule::Renju).map(opening::full_name)),
            ),
            ("link", json!(link::write(&game))),
            ("book", json!(extras.book.as_ref().map(|book| book::Position::new(book, &game)))),
        ];
        details.into_iter().for_each(|(key, value)| position[key] = value);
        Ok(position)
    })
}

/// Who played, and where; empty if the record does not say.
pub fn title(record: &Record) -> String {
    let info = |info| record.info(info).filter(|text| !text.is_empty()).map(shortened);
    let players = match Info::PLAYERS.map(info) {
        [None, None] => None,
        names => Some(names.map(|name| name.unwrap_or_else(|| "?".to_owned())).join(" – ")),
    };
    [players, info(Info::Event), info(Info::Date)].into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub fn shortened(text: &str) -> String {
    const MAX_CHARS: usize = 80;
    text.chars().take(MAX_CHARS).collect()
}

/// The moves with their colours, if the rules allow them. Only a line that shows why Black loses may end in a foul.
pub fn turns(request: Request) -> Result<Vec<(Text<Color>, Text<Move>)>> {
    #[derive(Deserialize)]
    struct Moves {
        moves: Vec<Text<Move>>,
    }
    let Moves { moves } = request.keys()?;
    let mut game = game_of(request)?;
    game.ensure_ongoing()?;
    if let [Text(Move::Place(point))] = moves[..]
        && let Some(foul) = game.foul(point)
    {
        bail!("{point} is forbidden: {foul}");
    }
    let play = |turn: Text<Move>| {
        let color = game.to_move();
        game.play_move(turn.0)?;
        Ok((Text(color), turn))
    };
    moves.into_iter().map(play).collect()
}

pub fn compose(request: Request) -> Result<FlatRecord> {
    #[derive(Deserialize)]
    struct Stone {
        point: Text<Point>,
        color: Text<Color>,
    }
    #[derive(Deserialize)]
    struct Composed {
        rule: Text<Rule>,
        size: Text<Size>,
        stones: Vec<Stone>,
        to_move: Option<Text<Color>>,
    }
    let Composed { rule, size, stones, to_move } = request.keys()?;
    let stones = stones.iter().map(|stone| (stone.point.0, stone.color.0));
    let game = Game::from_stones(rule.0, size.0, stones, to_move.map_or(Color::Black, |color| color.0))?;
    FlatRecord::new(&Record::from(&game))
}
