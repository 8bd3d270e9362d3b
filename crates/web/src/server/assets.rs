//! The files of the page. They are part of the program, so no request reads from the disk.

use include_dir::{Dir, include_dir};

static STYLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../web/css");
static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../web/js");

/// The media type and the text.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let text = |folder: &'static Dir, name| folder.get_file(name)?.contents_utf8();
    let path = path.strip_prefix('/')?;
    Some(match path.split_once('/').unwrap_or(("", path)) {
        ("", "" | "index.html") => ("text/html; charset=utf-8", include_str!("../../../../web/index.html")),
        ("", "icon.svg") => ("image/svg+xml", include_str!("../../../../web/icon.svg")),
        ("", "manifest.json") => ("application/json", include_str!("../../../../web/manifest.json")),
        ("css", name) => ("text/css; charset=utf-8", text(&STYLES, name)?),
        ("js", name) => ("text/javascript; charset=utf-8", text(&SCRIPTS, name)?),
        _ => return None,
    })
}

#[test]
fn only_the_page_is_served() {
    assert!(["/", "/css/theme.css", "/js/board/board.js"].iter().all(|path| find(path).is_some()));
    assert_eq!(["/js/../package.json", "/package.json", "index.html"].map(find), [None; 3]);
}
