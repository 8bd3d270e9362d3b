//! A review as one page of HTML.

use serde_json::json;

use super::{board, json, page};
use fivefold_rules::Game;

const PAGE: &str = include_str!("../../../web/review.html");
const STYLE: &str =
    concat!(include_str!("../../../web/css/layout.css"), include_str!("../../../web/css/moves.css"));
const MODULES: &str =
    concat!(include_str!("../../../web/js/graph.js"), include_str!("../../../web/js/review-page.js"));

pub fn render(game: &Game, review: &json::Review) -> String {
    page::render(PAGE, STYLE, MODULES, &json!({"review": review, "board": board::Json::new(game)}))
}
