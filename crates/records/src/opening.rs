//! An opening's rule, swaps and offers in a record.

use super::property::{OFFERS, RESULT, RULE, SWAPS};
use super::{Node, NodeId, Record, Result};
use fivefold_rules::opening::{Choice, Opening, OpeningError, OpeningRule, Step};
use fivefold_rules::{Game, LiveGame, Move, Point, split_moves};

impl Record {
    /// A game with its opening's choices and any resignation.
    pub fn of_live_game(live: &LiveGame) -> Result<Self> {
        let mut record = Self::from(live.game());
        live.opening().iter().try_for_each(|opening| record.set_opening(opening))?;
        if let Some(loser) = live.resigned() {
            record.set_value(NodeId::ROOT, RESULT, ["W+R", "B+R"][loser.index()])?;
        }
        Ok(record)
    }

    /// An empty board of this size under `rule`, or else under the record's own opening rule.
    /// The game's rule is that opening rule's usual one, unless the record states another.
    pub fn new_opening(&self, rule: Option<OpeningRule>) -> Result<Option<Opening>, OpeningError> {
        let start =
            |rule: OpeningRule| Opening::new(rule, self.rule().unwrap_or(rule.usual_rule()), self.size());
        rule.or(self.opening_rule()).map(start).transpose()
    }

    /// Goes on from `game`, which is on the main line, in mid-opening too.
    /// Without `rule` the record's own opening rule holds, if the moves fit it.
    pub fn resume(&self, game: Game, rule: Option<OpeningRule>) -> Result<LiveGame, OpeningError> {
        let follow = || {
            let Some(mut opening) = self.new_opening(rule)? else { return Ok(game.clone().into()) };
            self.follow_until(&mut opening, game.history().len())?;
            let untold = OpeningError::Untold(opening.rule());
            LiveGame::with_opening(game.clone(), opening).ok_or(untold)
        };
        follow().or_else(|error| if rule.is_some() { Err(error) } else { Ok(game.into()) })
    }

    /// Keeps what the moves do not tell.
    fn set_opening(&mut self, opening: &Opening) -> Result<()> {
        let rule = opening.game().rule();
        let title = opening.rule().title();
        let name =
            if rule == opening.rule().usual_rule() { title.to_owned() } else { format!("{rule} {title}") };
        self.set_value(NodeId::ROOT, RULE, &name)?;

        let mark = |choice: &Choice| match choice {
            Choice::Swap => Some('R'),
            Choice::Stay => Some('-'),
            Choice::AddTwo => Some('+'),
            Choice::Declare(_) if opening.rule() == OpeningRule::Taraguchi10 => Some('+'),
            Choice::Declare(_) | Choice::Point(_) => None,
        };
        self.set_value(NodeId::ROOT, SWAPS, &opening.choices().iter().filter_map(mark).collect::<String>())?;

        let missing = opening.offer_count().filter(|&count| opening.offers().len() < count);
        let offers =
            missing.iter().map(usize::to_string).chain(opening.offers().iter().map(Point::to_string));
        self.set_value(NodeId::ROOT, OFFERS, &offers.collect::<Vec<_>>().join(" "))
    }

    /// The one that `RU` names.
    pub fn opening_rule(&self) -> Option<OpeningRule> {
        let name = self.root().value(RULE)?.trim();
        name.parse().ok().or_else(|| name.split_once(' ')?.1.parse().ok())
    }

    /// Takes the steps of `opening` as far as the record tells them. A swap that it omits was not taken.
    pub fn follow(&self, opening: &mut Opening) -> Result<(), OpeningError> {
        self.follow_until(opening, usize::MAX)
    }

    /// Likewise, but where the record goes on past `ply` moves, no choice after that move is taken.
    fn follow_until(&self, opening: &mut Opening, ply: usize) -> Result<(), OpeningError> {
        let moves: Vec<_> = self.main_line().filter_map(Node::turn).take(6).map(|turn| turn.1).collect();
        let mut marks = self.root().value(SWAPS).unwrap_or_default().chars();
        let words = self.root().value(OFFERS).unwrap_or_default().split([' ', ',']).flat_map(split_moves);
        let listed: Vec<Choice> =
            words.take(fivefold_rules::Size::MAX_AREA).filter_map(|word| word.parse().ok()).collect();
        let mut offers: Vec<Point> = listed.iter().filter_map(|choice| choice.point()).collect();
        let stated_count = listed.iter().copied().find(|choice| matches!(choice, Choice::Declare(_)));
        let has_offers = !listed.is_empty();
        // Databases list only the offers that were not kept.
        offers.extend(moves.get(4).and_then(|turn| turn.point()).filter(|kept| !offers.contains(kept)));

        while let Some((_, step)) = opening.step() {
            let played = opening.game().moves().len();
            let next_move = moves.get(played).copied().and_then(Move::point);
            if played == ply && next_move.is_some() {
                break;
            }
            let choice = match step {
                Step::Place(_) | Step::Keep => next_move.map(Choice::Point),
                Step::Offer => offers.get(opening.offers().len()).copied().map(Choice::Point),
                Step::Declare => {
                    stated_count.or((!offers.is_empty()).then_some(Choice::Declare(offers.len())))
                }
                Step::SwapOrOfferTen if has_offers => Some(Choice::Declare(opening.most_offers())),
                _ => match marks.next() {
                    Some('R' | 'r') => Some(Choice::Swap),
                    Some('+') if step == Step::SwapOrAddTwo => Some(Choice::AddTwo),
                    Some(_) => Some(Choice::Stay),
                    None => next_move.map(|_| Choice::Stay),
                },
            };
            let Some(choice) = choice else { break };
            opening.choose(choice)?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Format;
    use fivefold_rules::opening::testing::{after, start};
    use fivefold_rules::{Rule, Size};

    fn sgf(opening: &Opening) -> String {
        let mut record = Record::from(opening.game());
        record.set_opening(opening).unwrap();
        let mut text = Vec::new();
        record.write(Format::Sgf, &mut text).unwrap();
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn an_opening_comes_back_from_sgf_at_every_step() {
        let mut rng = fastrand::Rng::with_seed(1);
        for (rule, game_rule) in
            OpeningRule::ALL.into_iter().flat_map(|rule| Rule::ALL.map(|other| (rule, other)))
        {
            let empty = Opening::new(rule, game_rule, Size::default()).unwrap();
            let mut opening = empty.clone();
            while let Some(choice) = rng.choice(opening.legal_choices()) {
                opening.choose(choice).unwrap();
                let record: Record = sgf(&opening).parse().unwrap();
                assert_eq!((record.rule(), record.opening_rule()), (Some(game_rule), Some(rule)));
                let mut read = empty.clone();
                record.follow(&mut read).unwrap();
                assert_eq!(read.choices(), opening.choices());
            }
        }
    }

    #[test]
    fn an_earlier_ply_leaves_the_choices_after_it_open() {
        let rule = OpeningRule::Soosorv8;
        let record: Record = sgf(&after(rule, "h8 h9 h10 swap g9 2 stay i9 i8 i8")).parse().unwrap();
        for (ply, choices) in [(1, "h8"), (3, "h8 h9 h10"), (4, "h8 h9 h10 swap g9")] {
            let mut read = start(rule);
            record.follow_until(&mut read, ply).unwrap();
            assert_eq!(read, after(rule, choices));
        }
    }

    #[test]
    fn the_spelling_is_that_of_the_databases() {
        let opening = after(OpeningRule::Soosorv8, "h8 h9 h10 swap g9 2 stay i9 i8 i8");
        assert!(sgf(&opening).contains("RU[Soosorv-8]FO[i9 i8]SW[R-];B[hh]"));
        let record: Record =
            "(;RU[Soosyrv-8]FO[i9]SW[R];B[hh];W[hi];B[hj];W[gi];B[ih];W[aa])".parse().unwrap();
        let mut read = start(record.opening_rule().unwrap());
        record.follow(&mut read).unwrap();
        assert_eq!(read, opening);
    }
}
