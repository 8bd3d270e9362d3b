use std::io::Write;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::batch::{Answer, Format, Reported};
use super::book::BookOption;
use super::options::{EngineOptions, SearchOptions, spinner};
use super::sources::Setting;
use fivefold_records::Record;
use fivefold_report::opening::{Json, text};
use fivefold_rules::opening::{Choice, Opening, OpeningRule, Step};
use fivefold_rules::split_moves;

#[derive(clap::Args)]
#[command(
    after_help = "With no limit given, the step gets 2s. A swap that is left out was not taken.\n\nExamples:\n  \
    fivefold opening --opening-rule rif h8h9i9\n  \
    fivefold opening --opening-rule soosorv8 h8h9h10 swap g9 3 stay --json"
)]
pub struct Args {
    /// The choices so far: points, swap, stay, add, and the number of offers; or one saved game
    #[arg(value_name = "MOVES")]
    words: Vec<String>,
    /// taraguchi10, soosorv8, yamaguchi, rif, swap2, swap, swap1, pro or longpro [default: the file's]
    #[arg(long, value_name = "R", required_unless_present = "words")]
    opening_rule: Option<OpeningRule>,
    #[command(flatten)]
    setting: Setting,
    #[command(flatten)]
    book: BookOption,
    #[command(flatten)]
    search: SearchOptions,
    /// Makes the advised stones repeat, under --nodes
    #[arg(long)]
    seed: Option<u64>,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    engine: EngineOptions,
}

impl Args {
    pub fn run(self, out: &mut impl Write) -> Result<()> {
        let (mut engine, limits) = self.search.apply(self.engine.factory()?(), Duration::from_secs(2));
        self.seed.into_iter().for_each(|seed| engine.set_seed(seed));
        let book = self.book.open()?;
        let name = self.words.join(" ");
        let answer = self.opening().and_then(|opening| {
            let _spinner = spinner(opening.rule().title());
            let advice = opening
                .step()
                .map(|_| engine.advise_guided(&opening, &limits, &book, &mut || false))
                .transpose()?;
            Ok(Answer { text: text(&opening, advice.as_ref()), json: Json::new(&opening, advice.as_ref()) })
        });
        if self.format.print(&name, answer, out)? { Ok(()) } else { Err(Reported.into()) }
    }

    fn opening(&self) -> Result<Opening> {
        if let [name] = &self.words[..]
            && (Path::new(name).is_file() || name.contains(['.', '/', '\\']))
        {
            let record = self.setting.read_only_record(Path::new(name))?;
            let mut opening = start(self.opening_rule, &record)?;
            record.follow(&mut opening)?;
            return Ok(opening);
        }
        let words = self.words.iter().flat_map(|word| word.split(|c: char| c.is_whitespace() || c == ','));
        let choices = words.flat_map(split_moves).map(str::parse).collect::<Result<Vec<Choice>, _>>()?;
        let mut opening = start(self.opening_rule, &self.setting.empty_record()?)?;
        for choice in choices {
            if let Some(implied) = implied_before(&opening, choice) {
                opening.choose(implied)?;
            }
            opening.choose(choice)?;
        }
        Ok(opening)
    }
}

fn start(rule: Option<OpeningRule>, record: &Record) -> Result<Opening> {
    record.new_opening(rule)?.context("no opening rule is stated; choose with --opening-rule")
}

/// What a point implies where a swap is due. In Swap2 only the two added stones would keep the opening going.
fn implied_before(opening: &Opening, next: Choice) -> Option<Choice> {
    match (opening.step()?.1, next) {
        (Step::SwapOrAddTwo, Choice::Point(_)) => Some(Choice::AddTwo),
        (Step::Swap | Step::SwapOrOfferTen, Choice::Point(_)) => Some(Choice::Stay),
        _ => None,
    }
}
