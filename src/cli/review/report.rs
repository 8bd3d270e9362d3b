//! The review of a collection, which ends with a summary.

use std::io::Write;
use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use serde_json::json;

use super::{Args, DEFAULT_TIME, Files};
use crate::batch::{Answer, Reported};
use crate::collection::Loaded;
use crate::convert::write_text;
use crate::messages::note;
use fivefold_collections::{CollectedGame, Summary, Tally, review_from};
use fivefold_engine::Review;
use fivefold_records::{self as record, Reader};
use fivefold_report::games::Heading;
use fivefold_report::summary_page::{self, Row};
use fivefold_report::{diagram, json, plain, review_text, summary};
use fivefold_rules::{Color, Game};

/// What the games so far have come to.
#[derive(Default)]
struct Report<'a> {
    summary: Summary<'a>,
    rows: Vec<Row>,
    /// Each game with its review, if `--sgf` wants them.
    annotated: String,
    has_bad_game: bool,
}

impl Args {
    pub(super) fn review_collection(&self, files: &Files, out: &mut impl Write) -> Result<()> {
        self.filters.check()?;
        ensure!(self.inputs.ply.is_none(), "--ply cannot cut the games of a summary");
        let (sources, setting) = self.inputs.sources();
        ensure!(!sources.is_empty(), "a composed position has no moves to sum up");
        let factory = self.engine.factory()?;
        let new_engine = || self.search.apply(factory(), DEFAULT_TIME).0;
        let limits = self.search.apply(factory(), DEFAULT_TIME).1;
        let loaded = Loaded::read(sources, setting, files.sgf.is_some())?;
        let selection = loaded.select(&self.filters.filter());
        ensure!(!selection.is_empty(), "no game passes the filters");
        loaded.note_unstated_rules(&selection);

        let mut report = Report::default();
        let ending = self.jobs.run(
            &selection.games_with_sides().collect::<Vec<_>>(),
            (&new_engine, self.search.threads()),
            |engine, (collected, _), should_stop| {
                let game = collected.game()?;
                let first = self.from.map_or(collected.given_moves() + 1, usize::from);
                let review = review_from(engine, &game, first, &limits, &mut { should_stop });
                anyhow::Ok((game, review))
            },
            |&(collected, sides), reviewed| {
                let answer = reviewed.and_then(|(game, review)| {
                    report.add(&loaded, collected, sides, (&game, &review));
                    if files.sgf.is_some() {
                        report.annotate(&loaded.sgf(collected)?, &game, &review)?;
                    }
                    Ok(self.answer(&loaded, collected, sides, (&game, &review)))
                });
                report.has_bad_game |= !self.format.print(collected.source(), answer, out)?;
                Ok(ControlFlow::Continue(()))
            },
        )?;

        if ending.is_interrupted {
            note(
                &loaded.name,
                &format!("stopped after {} of {} games", report.summary.games(), selection.len()),
            );
        }
        let summary =
            summary::Json::new(&report.summary, selection.players(), !ending.is_interrupted, &loaded.numbers);
        // With nothing reviewed, an earlier report is worth more.
        if summary.games > 0 {
            files
                .page
                .iter()
                .try_for_each(|page| page.write(summary_page::render(&summary, &report.rows).as_bytes()))?;
            if let Some(sgf) = &files.sgf {
                sgf.write_with(|out| write_text(&loaded.name, &report.annotated, sgf.is_file(), out))?;
            }
        }
        let answer = Answer { text: summary.text(), json: json!({"summary": summary}) };
        self.format.print(&loaded.name, Ok(answer), out)?;
        ending.pass_on()?;
        ensure!(!report.has_bad_game && !loaded.has_skipped(), Reported);
        loaded.status()
    }

    /// For one player, the text has only that player's mistakes.
    fn answer(
        &self,
        loaded: &Loaded,
        collected: CollectedGame,
        sides: [bool; 2],
        (game, review): (&Game, &Review),
    ) -> Answer<json::Review> {
        let text = if self.filters.name_a_side() {
            let heading = Heading::new(collected, &loaded.numbers);
            let mut mistakes = review.clone();
            mistakes.moves.retain(|own| sides[own.color.index()] && own.remark.is_some());
            format!(
                "game {}: {}\n{}",
                heading.number,
                plain::line(&heading.title()),
                review_text::table(&mistakes)
            )
        } else {
            let name = plain::line(collected.source());
            format!(
                "{name}: {}\n{}\n{}",
                diagram::status(game),
                review_text::rule(game),
                review_text::table(review)
            )
        };
        let names = Color::BOTH.map(|color| collected.player(color).to_owned());
        Answer { text: text + "\n", json: json::Review::new(game, names, review) }
    }
}

impl<'a> Report<'a> {
    fn add(
        &mut self,
        loaded: &Loaded,
        collected: CollectedGame<'a>,
        sides: [bool; 2],
        (game, review): (&Game, &Review),
    ) {
        self.summary.add(collected, game, sides, review);
        for color in Color::BOTH.into_iter().filter(|color| sides[color.index()]) {
            let tally = summary::Tally::new(Tally::of(color, collected.result(), review));
            self.rows.push(Row::new(Heading::new(collected, &loaded.numbers), color, tally, review));
        }
    }

    fn annotate(&mut self, sgf: &str, game: &Game, review: &Review) -> Result<()> {
        let mut record = Reader::new().read_text(sgf).only()?;
        review_text::annotate(&mut record, game, review)?;
        let mut bytes = Vec::new();
        record.write(record::Format::Sgf, &mut bytes)?;
        self.annotated += str::from_utf8(&bytes)?;
        Ok(())
    }
}
