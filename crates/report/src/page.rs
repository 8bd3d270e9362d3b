//! One page of HTML that needs no network. Its board and its theme are the analysis board's.

const THEME: &str = include_str!("../../../web/css/theme.css");
/// They become one module with the page's own, so no two may declare the same name.
const MODULES: &str = concat!(
    include_str!("../../../web/js/dom.js"),
    include_str!("../../../web/js/words.js"),
    include_str!("../../../web/js/board/geometry.js"),
    include_str!("../../../web/js/board/wood.js"),
    include_str!("../../../web/js/board/pieces.js"),
    include_str!("../../../web/js/board/board.js"),
);

/// Fills the empty style and scripts of `template`.
pub fn render(template: &str, style: &str, modules: &str, data: &serde_json::Value) -> String {
    let style = [THEME, style].concat();
    let script = without_imports(&[MODULES, modules].concat());
    // With `<` escaped, no name can close the script that holds it.
    let data = data.to_string().replace('<', "\\u003c");
    let contents =
        [("<style>", &style), (r#"type="module">"#, &script), (r#"type="application/json">"#, &data)];
    // The data goes in last, so that no name is taken for a tag.
    contents
        .iter()
        .fold(template.to_owned(), |page, (tag, text)| page.replacen(tag, &format!("{tag}{text}"), 1))
}

fn without_imports(modules: &str) -> String {
    let mut parts = modules.split("\nimport ");
    let head = parts.next().unwrap_or_default().to_owned();
    parts.fold(head, |script, part| script + part.split_once(';').map_or("", |(_import, rest)| rest))
}
