//! The files of the page. They are part of the program, so no request reads from the disk.

macro_rules! embedded {
    ($($name:literal,)*) => { &[$(($name, include_str!(concat!("../../../web/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embedded![
    "index.html",
    "icon.svg",
    "manifest.json",
    "css/dialogs.css",
    "css/layout.css",
    "css/moves.css",
    "css/panels.css",
    "css/theme.css",
    "css/tree.css",
    "js/address.js",
    "js/autosave.js",
    "js/board/board.js",
    "js/board/geometry.js",
    "js/board/input.js",
    "js/board/pieces.js",
    "js/board/wood.js",
    "js/dialogs/opening.js",
    "js/dialogs/saving.js",
    "js/dialogs/starting.js",
    "js/dom.js",
    "js/editing.js",
    "js/engine.js",
    "js/graph.js",
    "js/messages.js",
    "js/modes/analysis.js",
    "js/modes/match.js",
    "js/modes/play.js",
    "js/modes/ratings.js",
    "js/modes/review.js",
    "js/modes/setup.js",
    "js/modes/solve.js",
    "js/modes/tabs.js",
    "js/move-list.js",
    "js/navigation.js",
    "js/page.js",
    "js/preview.js",
    "js/server.js",
    "js/settings.js",
    "js/storage.js",
    "js/study.js",
    "js/tree.js",
    "js/view.js",
    "js/words.js",
];

/// The media type and the text.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, text) = FILES.iter().find(|file| file.0 == wanted)?;
    let kind = match name.rsplit('.').next()? {
        "html" => "text/html; charset=utf-8",
        "css" => "text/css; charset=utf-8",
        "js" => "text/javascript; charset=utf-8",
        "svg" => "image/svg+xml",
        _ => "application/json",
    };
    Some((kind, text))
}

#[test]
fn all_that_a_file_imports_is_embedded() {
    let mut count = 0;
    for (name, text) in FILES {
        let imports = text.lines().filter(|line| !line.contains("@import"));
        for import in imports.filter_map(|line| line.split_once(" from \"")?.1.strip_suffix("\";")) {
            let mut path: Vec<_> = name.split('/').collect();
            path.truncate(path.len() - 1 - import.matches("../").count());
            path.push(import.trim_start_matches(['.', '/']));
            assert!(find(&format!("/{}", path.join("/"))).is_some(), "{name} imports {import}");
            count += 1;
        }
    }
    assert!(count > FILES.len());
    assert_eq!([find("/../Cargo.toml"), find("/package.json"), find("index.html")], [None; 3]);
}
