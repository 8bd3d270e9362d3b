//! From game records and libraries to a database.

use super::Book;
use super::entry::MAX_TEXT_BYTES;
use super::error::Result;
use super::marks::Dialect;
use super::position::Position;
use fivefold_records::{Node, Record};
use fivefold_rules::{Color, Game, Rule, format_moves};

/// How often one kind of thing was left out, and where first.
#[derive(Default)]
struct Tally {
    count: usize,
    first: String,
}

impl Tally {
    fn add(&mut self, place: impl FnOnce() -> String) {
        if self.count == 0 {
            self.first = place();
        }
        self.count += 1;
    }

    /// `one` and `many` start the sentence, and `why` ends it.
    fn sentence(&self, one: &str, many: &str, why: &str) -> Option<String> {
        let Self { count, first } = self;
        match count {
            0 => None,
            1 => Some(format!("{one} {why} ({first})")),
            _ => Some(format!("{count} {many} {why} (the first {first})")),
        }
    }
}

#[derive(Default)]
struct Omissions {
    illegal_lines: Tally,
    keyless_positions: Tally,
    long_comments: Tally,
    labels: Tally,
}

impl Book {
    /// Adds the positions of `record` that have at most `most_stones`, with their comments and labels.
    /// Returns what a database cannot hold, in sentences.
    pub fn import(&mut self, record: &Record, rule: Rule, most_stones: usize) -> Result<Vec<String>> {
        let dialect = Dialect::of(record);
        let mut omitted = Omissions::default();
        let mut stack = vec![(record.root(), Game::new(rule, record.size()))];
        while let Some((node, mut game)) = stack.pop() {
            if advance(node, &mut game).is_none() {
                omitted.illegal_lines.add(|| place(&game));
                continue;
            }
            let position = Position::of(&game)?;
            if position.stone_count() > most_stones {
                continue;
            }
            self.import_node(node, &game, &position, dialect, &mut omitted)?;
            stack.extend(node.children().map(|child| (child, game.clone())));
        }
        let Omissions { illegal_lines, keyless_positions, long_comments, labels } = omitted;
        let sentences = [
            illegal_lines.sentence(
                "a line is",
                "lines are",
                &format!("cut off at a move that {rule} does not allow"),
            ),
            keyless_positions.sentence(
                "a position is",
                "positions are",
                "left out: a database holds only those of moves in turn, with one pass at most",
            ),
            long_comments.sentence(
                "a comment is",
                "comments are",
                &format!("cut: a position holds {MAX_TEXT_BYTES} bytes of text"),
            ),
            labels.sentence(
                "a label is",
                "labels are",
                "left out: only an empty point holds one, and only a short one",
            ),
        ];
        Ok(sentences.into_iter().flatten().collect())
    }

    fn import_node(
        &mut self,
        node: Node,
        game: &Game,
        position: &Position,
        dialect: Dialect,
        omitted: &mut Omissions,
    ) -> Result<()> {
        // A later position may have a key again.
        let Ok(key) = position.key() else {
            omitted.keyless_positions.add(|| counts(game));
            return Ok(());
        };
        self.update(key.clone(), |_| {})?;
        for (point, label) in node.labels().filter(|label| !label.1.trim().is_empty()) {
            let after = game.board().is_empty(point).then(|| position.key_after(point)).flatten();
            let mut is_kept = false;
            if let Some(after) = after {
                let (known, text) = dialect.read(label, node, position.stone_count());
                if let Some(known) = known {
                    self.update(after, |entry| entry.learn_from(&known))?;
                }
                is_kept = text.is_empty() || self.add_label(key.clone(), &position.places_of(point), text)?;
            }
            if !is_kept {
                omitted.labels.add(|| format!("on {point} {}", place(game)));
            }
        }
        if let Some(comment) = node.comment()
            && !self.add_comment(key, comment)?
        {
            omitted.long_comments.add(|| place(game));
        }
        Ok(())
    }
}

/// Makes `game` the one after `node`, if the rules allow it.
fn advance(node: Node, game: &mut Game) -> Option<()> {
    if node.setup().next().is_some() || (node.parent().is_none() && node.turn().is_none()) {
        let set_up = node.game().ok()?;
        *game = Game::from_stones(game.rule(), game.size(), set_up.stones(), set_up.to_move()).ok()?;
    } else if let Some((color, turn)) = node.turn() {
        // Players go on after a foul that nobody saw.
        game.pardon_foul();
        (color == game.to_move()).then(|| game.play_move(turn).ok())??;
    }
    Some(())
}

fn place(game: &Game) -> String {
    if game.moves().is_empty() {
        "at the start".to_owned()
    } else {
        format!("after {}", format_moves(game.moves(), ""))
    }
}

fn counts(game: &Game) -> String {
    let [black, white] = Color::BOTH.map(|color| game.stones().filter(|stone| stone.1 == color).count());
    format!("with {black} black stones to {white} white, and {} to move", game.to_move())
}
