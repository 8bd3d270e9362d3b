//! The options that choose games by their headings.

use anyhow::{Context, Result, ensure};
use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};

use fivefold_collections::{Date, Filter, ResultFilter, opening_named};
use fivefold_rules::Color;
use fivefold_rules::opening::OpeningName;

const HEADING: &str = "Filters";

#[derive(clap::Args)]
pub struct Filters {
    /// A name or part of one; case, accents and the order of words do not matter
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new(), help_heading = HEADING)]
    player: Option<String>,
    /// The player's colour, after any swap
    #[arg(long, alias = "colour", requires = "player", ignore_case = true, help_heading = HEADING,
        value_parser = PossibleValuesParser::new(["black", "white"]).try_map(|text| text.parse::<Color>()))]
    color: Option<Color>,
    /// The name on the other side
    #[arg(long, value_name = "NAME", value_parser = NonEmptyStringValueParser::new(), help_heading = HEADING)]
    opponent: Option<String>,
    /// Words in the name of the event
    #[arg(long, value_name = "WORDS", value_parser = NonEmptyStringValueParser::new(), help_heading = HEADING)]
    event: Option<String>,
    /// The earliest year, month or day, such as 2019 or 2019-08-03
    #[arg(long, value_name = "DATE", help_heading = HEADING)]
    since: Option<Date>,
    /// The latest, likewise
    #[arg(long, value_name = "DATE", help_heading = HEADING)]
    until: Option<Date>,
    /// Who won; win and loss are the player's
    #[arg(long, ignore_case = true, help_heading = HEADING, value_parser =
        PossibleValuesParser::new(["black", "white", "draw", "win", "loss"]).try_map(|text| text.parse::<ResultFilter>()))]
    result: Option<ResultFilter>,
    /// Such as soosorv8, taraguchi10, rif or swap2, or words in the name of the game's rule
    #[arg(long, value_name = "R", value_parser = NonEmptyStringValueParser::new(), help_heading = HEADING)]
    opening_rule: Option<String>,
    /// One of the 26 openings, such as D4 or Kagetsu
    #[arg(long, value_name = "NAME", value_parser = parse_opening, help_heading = HEADING)]
    opening: Option<OpeningName>,
}

impl Filters {
    pub fn filter(&self) -> Filter {
        Filter {
            player: self.player.clone(),
            color: self.color,
            opponent: self.opponent.clone(),
            event: self.event.clone(),
            since: self.since,
            until: self.until,
            result: self.result,
            opening_rule: self.opening_rule.clone(),
            opening: self.opening,
            ..Filter::default()
        }
    }

    pub fn are_given(&self) -> bool {
        self.filter() != Filter::default()
    }

    /// Whether they tell the player's side from the other.
    pub fn name_a_side(&self) -> bool {
        self.player.is_some() || self.opponent.is_some()
    }

    pub fn check(&self) -> Result<()> {
        let is_the_players = matches!(self.result, Some(ResultFilter::Win | ResultFilter::Loss));
        ensure!(!is_the_players || self.name_a_side(), "--result win and loss are a player's; give --player");
        Ok(())
    }
}

fn parse_opening(text: &str) -> Result<OpeningName> {
    opening_named(text).context("expected D1 to D13, I1 to I13, or a name such as Kagetsu")
}
