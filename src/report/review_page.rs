//! A review as one page of HTML that needs no network. Its board and its style are the analysis board's.

use serde_json::json;

use super::{board, json};
use crate::game::Game;

const PAGE: &str = include_str!("../../web/review.html");
const STYLE: &str = concat!(
    include_str!("../../web/css/theme.css"),
    include_str!("../../web/css/layout.css"),
    include_str!("../../web/css/moves.css"),
);
/// They become one module, so no two may declare the same name.
const MODULES: &str = concat!(
    include_str!("../../web/js/dom.js"),
    include_str!("../../web/js/words.js"),
    include_str!("../../web/js/graph.js"),
    include_str!("../../web/js/board/geometry.js"),
    include_str!("../../web/js/board/wood.js"),
    include_str!("../../web/js/board/pieces.js"),
    include_str!("../../web/js/board/board.js"),
    include_str!("../../web/js/review-page.js"),
);

pub fn render(game: &Game, review: &json::Review) -> String {
    let script = without_imports(MODULES);
    // With `<` escaped, no name can close the script that holds it.
    let data = json!({"review": review, "board": board::Json::new(game)}).to_string().replace('<', "\\u003c");
    let contents =
        [("<style>", STYLE), (r#"type="module">"#, &script), (r#"type="application/json">"#, &data)];
    // The data goes in last, so that no name is taken for a tag.
    contents.iter().fold(PAGE.to_owned(), |page, (tag, text)| page.replacen(tag, &format!("{tag}{text}"), 1))
}

fn without_imports(modules: &str) -> String {
    let mut parts = modules.split("\nimport ");
    let head = parts.next().unwrap_or_default().to_owned();
    parts.fold(head, |script, part| script + part.split_once(';').map_or("", |(_import, rest)| rest))
}
