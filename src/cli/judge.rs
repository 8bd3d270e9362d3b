use std::io::Write;

use anyhow::Result;

use super::batch::{Answer, Format};
use super::input::{Input, Inputs};
use super::messages::note_doubtful_encoding;
use fivefold_records::Info;
use fivefold_report::json::GameResult;
use fivefold_report::{diagram, opening};
use fivefold_rules::opening::OpeningName;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  fivefold judge --rule renju f8a1g8a3h6a5h7a7\n  fivefold judge --json games/*.psq"
)]
pub struct Args {
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    format: Format,
}

impl Args {
    pub fn run(mut self, out: &mut impl Write) -> Result<()> {
        self.inputs.answer_every_line();
        self.format.answer_all(&self.inputs, None, out, |name, input| {
            if self.format.json
                && Info::PLAYERS
                    .iter()
                    .any(|&player| input.record.info(player).is_some_and(|name| !name.is_ascii()))
            {
                note_doubtful_encoding(name, &input.record);
            }
            Ok(judge(name, &input))
        })
    }
}

fn judge(name: &str, Input { game, record }: &Input) -> Answer<GameResult> {
    let json = GameResult::new(game, record);
    let GameResult { result, recorded, moves, forbidden, .. } = &json;
    let mut text = format!("{name}: {result} after {moves} moves: {}", diagram::status(game));
    if let Some(recorded) = recorded.filter(|recorded| recorded != result) {
        text += "; recorded result: ";
        text += recorded;
    }
    if !forbidden.is_empty() {
        text += "; forbidden to Black: ";
        text += &forbidden.join(" ");
    }
    if let Some(name) = OpeningName::of(game) {
        text += "; opening ";
        text += &opening::full_name(name);
    }
    Answer { text: text + "\n", json }
}
