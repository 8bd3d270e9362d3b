//! Yixin-Board's commands.

use std::fmt::Write as _;
use std::io::Write;

use super::{CommandResult, Session};
use crate::request::Request;
use crate::stones::Owner;
use crate::yixin::Yixin;
use fivefold_engine::{Engine, Swap2Choice};
use fivefold_rules::{Point, Size};

/// The largest table that the GUI offers, as a power of two of kilobytes: 64 GB.
const MAX_HASH_POWER: u32 = 26;

impl<W: Write> Session<'_, W> {
    pub(super) fn execute_yixin(&mut self, command: Yixin) -> CommandResult {
        self.settings.uses_yixin_commands = true;
        self.settings.is_analysing |= !command.is_opening_step();
        if command.asks_for_move() {
            self.stones()?.hand_turn_to(Owner::Engine);
        }
        match command {
            Yixin::ShowInfo => {
                self.output.is_for_yixin_board = true;
                self.settings.keeps_table = true;
                self.output.send(format_args!("MESSAGE INFO MAX_THREAD_NUM {}", Engine::MAX_THREADS))?;
                self.output.send(format_args!("MESSAGE INFO MAX_HASH_SIZE {MAX_HASH_POWER}"))?;
            }
            Yixin::Board(list) => self.set_board("YXBOARD", list)?.is_unassigned = true,
            Yixin::ShowForbid => self.show_forbidden()?,
            Yixin::Stop => self.may_ponder = false,
            Yixin::Analyze(lines) => self.analyze(lines)?,
            Yixin::Balance(count, target) => self.balance(count, target)?,
            Yixin::Swap2(step) => self.swap2_step(step)?,
            Yixin::Request(Request::Soosorv(step, count), points) => {
                self.soosorv_step(step, count, &points)?
            }
            Yixin::Request(Request::Query(query), moves) => self.query_database(query, &moves)?,
            Yixin::Request(Request::Edit(edit), moves) => self.edit_database(&edit, &moves)?,
            Yixin::File(request) => self.database_file(&request)?,
            Yixin::SaveDatabase => self.save_database()?,
            Yixin::Ban(points) => {
                let fits_a_board = |point: &&Point| usize::from(point.x.max(point.y)) < Size::MAX_SIDE;
                self.banned.extend(points.iter().filter(fits_a_board));
                self.banned.sort_unstable();
                self.banned.dedup();
            }
            Yixin::Unban(points) => self.banned.retain(|point| !points.contains(point)),
            Yixin::UnbanAll => self.banned.clear(),
            Yixin::ClearHash => self.engine.clear(),
            Yixin::NotOffered(word) => {
                self.output.send(format_args!("MESSAGE Fivefold does not offer {word}"))?;
            }
            Yixin::Ignored => {}
        }
        Ok(())
    }

    fn show_forbidden(&mut self) -> CommandResult {
        let mut line = "FORBID ".to_owned();
        if let Some(game) = self.stones.as_ref().map(|stones| stones.game(&self.settings, stones.next)) {
            for point in game.size().points().filter(|&point| game.foul(point).is_some()) {
                let _ = write!(line, "{:02}{:02}", point.x, point.y);
            }
        }
        Ok(self.output.send(line + ".")?)
    }

    fn swap2_step(&mut self, step: u8) -> CommandResult {
        if step == 1 {
            self.set_board("YXSWAP2STEP1", Vec::new())?;
        }
        let placed = self.stones()?.clone().game(&self.settings, Owner::Engine).stones().count();
        let due = [0, 3, 5][usize::from(step - 1)];
        if placed != due {
            return Err(format!("step {step} of Swap2 needs {due} stones, not {placed}").into());
        }
        match self.swap2()? {
            Swap2Choice::TakeBlack => self.output.send(format_args!("MESSAGE SWAP2 SWAP{} YES", step - 1))?,
            // The GUI then asks for the move with BOARD.
            Swap2Choice::TakeWhite(_) => {
                self.output.send(format_args!("MESSAGE SWAP2 SWAP{} NO", step - 1))?
            }
            Swap2Choice::Offer(points) => {
                for (point, number) in points.iter().zip(placed + 1..) {
                    self.output.send(format_args!("MESSAGE SWAP2 MOVE{number} {} {}", point.x, point.y))?;
                }
            }
        }
        Ok(())
    }
}
