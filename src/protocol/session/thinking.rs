//! The commands that search.

use std::io::Write;
use std::time::Duration;

use super::{Halt, Session, Step};
use crate::clock::Instant;
use crate::engine::{Engine, Limits, Swap2Choice};
use crate::game::{Game, Outcome, Point};
use crate::protocol::inbox::Urge;
use crate::protocol::monitor::Monitor;
use crate::protocol::stones::{Owner, pair, pairs};
use crate::search::Query;

impl<W: Write> Session<'_, W> {
    /// Searches `lines` lines, and plays the best.
    pub(super) fn make_move(&mut self, lines: usize) -> Step {
        let game = self.game_to_play()?;
        let variety_seed = (self.settings.is_against_human && lines == 1).then(|| self.engine.rng.u64(..));
        let query = Query { extra_lines: lines - 1, banned: self.banned.clone(), variety_seed };
        let analysis = self.think(|engine, limits, monitor| {
            let analysis = engine.examine(&game, limits, &query, monitor)?;
            monitor.show(&analysis)?;
            Ok(analysis)
        })?;
        self.stones()?.add(analysis.best, Owner::Engine)?;
        if let Some(foul) = game.foul(analysis.best) {
            self.voice.say(format_args!(
                "MESSAGE game over: {}",
                self.voice.outcome(&Outcome::Foul(analysis.best, foul))
            ))?;
        } else {
            self.announce_result(Owner::Opponent)?;
        }
        self.voice.report(&analysis)?;
        self.may_ponder = true;
        Ok(self.voice.say(pair(analysis.best))?)
    }

    /// Plays `count` stones that bring the score near `target`, or an ordinary move if there are none.
    pub(super) fn balance(&mut self, count: usize, target: i32) -> Step {
        let game = self.game_to_play()?;
        match self
            .think(|engine, limits, monitor| Ok(engine.balance(&game, count, target, limits, monitor)))?
        {
            Some(balanced) => {
                self.add_in_turn(&balanced.stones)?;
                Ok(self.voice.say(pairs(&balanced.stones))?)
            }
            None => self.make_move(1),
        }
    }

    pub(super) fn swap2_board(&mut self, points: &[Point]) -> Step {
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
        Ok(self.voice.say(reply)?)
    }

    /// Chooses in the current position, and records the stones of an offer.
    pub(super) fn swap2(&mut self) -> Step<Swap2Choice> {
        let game = self.game_to_play()?;
        let choice = self.think(|engine, limits, monitor| engine.swap2(&game, limits, monitor))?;
        self.add_in_turn(if let Swap2Choice::Offer(stones) = &choice { stones } else { &[] })?;
        Ok(choice)
    }

    /// Fills the table on the opponent's time, until any command comes.
    pub(super) fn ponder(&mut self) {
        let (limits, inbox) = (Limits::new().move_time(Duration::MAX), self.inbox);
        let is_useful = self.may_ponder && self.settings.ponders && !self.settings.limits().is_repeatable();
        if let Some(stones) = self.stones.as_ref().filter(|_| is_useful && !inbox.has_more()) {
            // A finished game leaves nothing to think about.
            let _ =
                self.engine.think_until(&stones.game(self.settings.rule(), Owner::Opponent), &limits, || {
                    inbox.has_more()
                });
        }
    }

    fn game_to_play(&mut self) -> Step<Game> {
        let game = self.announce_result(Owner::Engine)?;
        self.ensure_ongoing(&game)?;
        Ok(game)
    }

    /// Adds stones for each side in turn, and leaves open which side the engine has.
    fn add_in_turn(&mut self, points: &[Point]) -> Step {
        let stones = self.stones()?;
        points.iter().try_for_each(|&point| stones.add(point, stones.next))?;
        stones.is_unassigned = true;
        Ok(())
    }

    /// Runs `work` on the clock, under the inbox's eye.
    fn think<T>(
        &mut self,
        work: impl FnOnce(&mut Engine, &Limits, &mut Monitor<W>) -> anyhow::Result<T>,
    ) -> Step<T> {
        let mut limits = self.settings.limits();
        limits.started = Some(self.clock_started);
        let mut monitor =
            Monitor::new(self.inbox, &mut self.voice, limits.is_endless(), self.settings.detail);
        let result = work(&mut self.engine, &limits, &mut monitor);
        if monitor.urge == Urge::Quit {
            return Err(Halt::Ended);
        }
        self.settings.charge_move(self.clock_started.elapsed());
        self.clock_started = Instant::now();
        Ok(result.map_err(|error| error.to_string())?)
    }
}
