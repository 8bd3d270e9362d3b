use std::ffi::OsString;
use std::io::{self, IsTerminal, Write};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use clap::ValueEnum;

use super::book::{BookOption, note_other_board};
use super::input::{Input, Inputs};
use super::options::{allows_color, parse_time};
use super::sources::Setting;
use fivefold_records::{Fouls, Node, Record};
use fivefold_rules::opening::OpeningRule;
use fivefold_rules::{Game, Point, parse_moves};
use fivefold_tui::{JobRunner, Player, Session, line_mode, terminal};

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  fivefold play\n  fivefold play --black engine --white human --level 6 --rule renju\n  \
    fivefold play game.sgf --ply 20\n  \
    printf 'h8\\nhint\\nquit\\n' | fivefold play"
)]
pub struct Args {
    /// Where to start: a move string such as h8i9j7, a game file, or - for stdin
    #[arg(value_name = "INPUT")]
    sources: Vec<OsString>,
    #[command(flatten)]
    setting: Setting,
    /// taraguchi10, soosorv8, yamaguchi, rif, swap2, swap, swap1, pro or longpro; Black opens [default: the file's]
    #[arg(long, value_name = "R")]
    opening_rule: Option<OpeningRule>,
    #[command(flatten)]
    book: BookOption,
    /// Start after this many moves of the game; redo plays the rest
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// human or engine, or Black's stones in a composed position; may be given for each [default: human]
    #[arg(long, value_name = "PLAYER|POINTS", value_parser = parse_side)]
    black: Vec<Side>,
    /// Likewise for White [default: engine]
    #[arg(long, value_name = "PLAYER|POINTS", value_parser = parse_side)]
    white: Vec<Side>,
    /// Who moves in a composed position [default: White if Black has more stones]
    #[arg(long, ignore_case = true, value_parser = ["black", "white"], conflicts_with = "sources")]
    to_move: Option<String>,
    /// From 1, with no look-ahead, to 10, full strength
    #[arg(long, default_value_t = 2, value_parser = clap::value_parser!(u8).range(1..=10))]
    level: u8,
    /// The most that the engine thinks about a move
    #[arg(long, default_value = "1s", value_parser = parse_time)]
    time: Duration,
    /// Makes the engine answer the same moves in the same way
    #[arg(long)]
    seed: Option<u64>,
}

#[derive(Clone)]
enum Side {
    Player(Player),
    Stones(String),
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let players = [player(&self.black, Player::Human), player(&self.white, Player::Engine)];
        let stones = [stones(&self.black), stones(&self.white)];
        ensure!(
            self.sources.is_empty() || stones == [None, None],
            "give either a game or a composed position"
        );
        // Once the game has come through standard input, keys are read from the terminal itself.
        let has_keys = io::stdin().is_terminal() || self.sources.iter().any(|source| source == "-");
        let mut inputs = Inputs::new(self.sources, self.setting, self.ply, stones, self.to_move);
        inputs.fouls = Fouls::StandUnlessLast;
        let book = self.book.open()?;
        // An opening rule brings a rule of its own.
        inputs.follow(book.as_ref().filter(|_| self.opening_rule.is_none()));
        let (name, Input { game, record }) = only_input(&inputs, self.opening_rule)?;
        book.iter().for_each(|book| note_other_board("--book", book, &game));
        let later = later_moves(&record, &game);
        let session =
            Session::new(record.resume(game, self.opening_rule).context(name)?, players, self.level)
                .followed_by(later);
        let runner = JobRunner::new(self.time, self.seed).with_book(book);
        if has_keys && io::stdout().is_terminal() {
            terminal::run(session, runner, allows_color())
        } else {
            line_mode::run(session, runner, io::stdin().lock(), out)
        }
    }
}

/// With its name. A game that states no rule gets the usual one of the opening rule.
fn only_input(inputs: &Inputs, opening_rule: Option<OpeningRule>) -> Result<(String, Input)> {
    let mut found = None;
    inputs.for_each_of(Some("play"), &mut |name, record| {
        let load = |mut record: Record| {
            if let Some(rule) = record.rule().or(opening_rule.map(OpeningRule::usual_rule)) {
                record.state_rule(rule);
            }
            inputs.load(name, record)
        };
        found = Some((name.to_owned(), record.and_then(load).with_context(|| name.to_owned())?));
        Ok(())
    })?;
    found.context("there is no game in the input")
}

/// Those of the main line that `--ply` left out, up to any pass.
fn later_moves(record: &Record, game: &Game) -> Vec<Point> {
    let turns = record.main_line().filter_map(Node::turn).skip(game.history().len());
    turns.map_while(|(_, turn)| turn.point()).collect()
}

fn player(sides: &[Side], default: Player) -> Player {
    sides.iter().fold(default, |last, side| if let Side::Player(player) = side { *player } else { last })
}

fn stones(sides: &[Side]) -> Option<String> {
    let lists =
        sides.iter().filter_map(|side| if let Side::Stones(list) = side { Some(list.clone()) } else { None });
    lists.reduce(|all, list| format!("{all} {list}"))
}

fn parse_side(text: &str) -> Result<Side> {
    let stones = |_| parse_moves(text).map(|_| Side::Stones(text.to_owned()));
    let side = Player::from_str(text, true).map(Side::Player).or_else(stones);
    side.map_err(|_| anyhow!("expected human, engine, or points such as h8i9"))
}
