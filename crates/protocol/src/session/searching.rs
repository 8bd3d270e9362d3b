//! The commands that search.

use std::io::Write;

use super::{CommandError, CommandResult, Session};
use crate::monitor::Monitor;
use crate::queue::Interrupt;
use crate::stones::{Owner, pair, pairs};
use fivefold_core::clock::Instant;
use fivefold_engine::{Analysis, AnalysisOptions, Engine, Guide, Limits, Swap2Choice};
use fivefold_rules::{Game, Outcome, Point};

impl<W: Write> Session<'_, W> {
    pub(super) fn make_move(&mut self) -> CommandResult {
        self.play_best(1, Limits::for_play_if_timed)
    }

    /// Searches `lines` lines for their scores, even where the move is forced, and plays the best.
    pub(super) fn analyze(&mut self, lines: usize) -> CommandResult {
        self.play_best(lines, Limits::for_analysis)
    }

    fn play_best(&mut self, lines: usize, purpose: fn(Limits) -> Limits) -> CommandResult {
        let game = self.game_to_play()?;
        self.database.expects_offers = false;
        let analysis = self.search(&game, lines, purpose)?;
        self.stones()?.add(analysis.best, Owner::Engine)?;
        if let Some(foul) = game.foul(analysis.best) {
            self.output.send(format_args!(
                "MESSAGE game over: {}",
                self.output.outcome(&Outcome::Foul(analysis.best, foul))
            ))?;
        } else {
            self.announce_result(Owner::Opponent)?;
        }
        self.output.report(&analysis)?;
        self.may_ponder = true;
        Ok(self.output.send(pair(analysis.best))?)
    }

    fn search(
        &mut self,
        game: &Game,
        lines: usize,
        purpose: fn(Limits) -> Limits,
    ) -> CommandResult<Analysis> {
        self.load_database(self.settings.spare_time())?;
        let mut guidance = self.database.guidance(game);
        guidance.choice.take_if(|choice| lines > 1 || self.banned.contains(&choice.point));
        // The GUI's user may be asking for a deeper search than the stored one.
        guidance.searches_anyway = self.settings.is_analysing && !guidance.is_settled();
        let is_varied = self.settings.is_against_human && lines == 1;
        let mirrored = if lines > 1 { self.mirrored_fifth_moves(game) } else { Vec::new() };
        let excluded = self.banned.iter().copied().chain(mirrored);
        let options = AnalysisOptions::new().lines(lines).exclude(excluded).varied(is_varied);
        let found = self.think(|engine, limits, _, monitor| {
            let found =
                engine.analyze_guided(game, &purpose(limits.clone()), &options, &guidance, monitor)?;
            monitor.show(&found.searched)?;
            Ok(found)
        })?;
        if !guidance.is_settled() && !found.searched.is_cut_short {
            self.store_analysis(
                game,
                &found.searched,
                self.banned.is_empty() && guidance.blocked.is_empty(),
            )?;
        }
        if found.overruled.is_some() {
            self.output.send("MESSAGE the move is from the database")?;
        }
        Ok(found.chosen())
    }

    /// Plays `count` stones that bring the score near `target`, or an ordinary move if there are none.
    pub(super) fn balance(&mut self, count: usize, target: i32) -> CommandResult {
        let game = self.game_to_play()?;
        let found = self.think(|engine, limits, guide, monitor| {
            Ok(engine.balance(&game, count, target, limits, guide, monitor))
        })?;
        match found {
            Some(balanced) => {
                self.add_in_turn(&balanced.stones)?;
                Ok(self.output.send(pairs(&balanced.stones))?)
            }
            None => self.make_move(),
        }
    }

    pub(super) fn swap2_board(&mut self, points: &[Point]) -> CommandResult {
        if !matches!(points.len(), 0 | 3 | 5) {
            return Err(format!("SWAP2BOARD: expected 0, 3 or 5 stones, got {}", points.len()).into());
        }
        let owners = [Owner::Opponent, Owner::Engine].into_iter().cycle();
        self.set_board("SWAP2BOARD", points.iter().copied().zip(owners).collect())?;
        let reply = match self.swap2()? {
            Swap2Choice::TakeBlack => "SWAP".to_owned(),
            Swap2Choice::TakeWhite(point) => self.add_in_turn(&[point]).map(|()| pair(point))?,
            Swap2Choice::Offer(stones) => pairs(&stones),
        };
        Ok(self.output.send(reply)?)
    }

    /// Chooses in the current position, and records the stones of an offer.
    pub(super) fn swap2(&mut self) -> CommandResult<Swap2Choice> {
        let game = self.game_to_play()?;
        let choice =
            self.think(|engine, limits, guide, monitor| Ok(engine.swap2(&game, limits, guide, monitor)?))?;
        let offered: &[Point] = if let Swap2Choice::Offer(stones) = &choice { stones } else { &[] };
        self.add_in_turn(offered)?;
        Ok(choice)
    }

    /// Fills the table on the opponent's time, until any command comes.
    pub(super) fn ponder(&mut self) {
        let is_useful = self.may_ponder && self.settings.ponders && !self.settings.limits().is_repeatable();
        if is_useful
            && !self.queue.has_more()
            && let Some(stones) = &self.stones
        {
            let game = stones.game(&self.settings, Owner::Opponent);
            // A finished game leaves nothing to think about.
            let _ = self.engine.think_until(&game, &Limits::infinite(), || self.queue.has_more());
        }
    }

    fn game_to_play(&mut self) -> CommandResult<Game> {
        let game = self.announce_result(Owner::Engine)?;
        self.ensure_ongoing(&game)?;
        Ok(game)
    }

    /// Adds stones for each side in turn, and leaves open which side the engine has.
    fn add_in_turn(&mut self, points: &[Point]) -> CommandResult {
        let stones = self.stones()?;
        points.iter().try_for_each(|&point| stones.add(point, stones.next))?;
        stones.is_unassigned = true;
        Ok(())
    }

    /// Runs `work` on the clock, while the queue may interrupt it.
    pub(super) fn think<T>(
        &mut self,
        work: impl FnOnce(&mut Engine, &Limits, &dyn Guide, &mut Monitor<W>) -> anyhow::Result<T>,
    ) -> CommandResult<T> {
        self.load_database(self.settings.spare_time())?;
        let limits = self.settings.limits().started_at(self.clock_started);
        let mut monitor =
            Monitor::new(self.queue, &mut self.output, limits.is_endless(), self.settings.detail);
        let result = work(&mut self.engine, &limits, &self.database, &mut monitor);
        if monitor.interrupt == Interrupt::Quit {
            return Err(CommandError::Ended);
        }
        self.settings.charge_move(self.clock_started.elapsed());
        self.clock_started = Instant::now();
        Ok(result.map_err(|error| error.to_string())?)
    }
}
