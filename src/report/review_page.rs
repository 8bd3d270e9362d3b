//! A review as one page of HTML that needs no network.

use super::{json, svg};
use crate::game::Game;

pub fn render(game: &Game, review: &json::Review) -> serde_json::Result<String> {
    // With `<` escaped, no name can close the script that holds it.
    let data = serde_json::to_string(review)?.replace('<', "\\u003c");
    // The data goes in last, so that no name is taken for a placeholder.
    Ok(include_str!("review.html").replace("{board}", &svg::board(game)).replace("{review}", &data))
}
