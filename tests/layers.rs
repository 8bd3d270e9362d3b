//! The modules of `src` import one way, and the front ends stay on the facade.

use std::fs;
use std::path::{Path, PathBuf};

const CORE: [&str; 5] = ["threat", "simd", "eval", "solve", "search"];
const FRONT_ENDS: [&str; 7] = ["book", "report", "protocol", "tui", "web", "arena", "cli"];

/// In the order of `lib.rs`.
fn modules() -> Vec<&'static str> {
    let declared =
        |line: &'static str| line.trim_start_matches("pub ").strip_prefix("mod ")?.strip_suffix(';');
    include_str!("../src/lib.rs").lines().filter_map(declared).collect()
}

fn files_under(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files_under(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.with_extension("rs")].into_iter().filter(|file| file.exists()).collect(),
    }
}

/// The first word of each path in `source` that starts with `crate::`.
fn imports(source: &str) -> Vec<String> {
    let code: String = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let first_word =
        |path: &str| path.trim().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect();
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(first_word).collect()
}

/// Each file of `module` but its tests, with each name that it imports.
fn imports_of(module: &str) -> Vec<(PathBuf, String)> {
    let mut found = Vec::new();
    for file in files_under(&Path::new("src").join(module)) {
        if !file.to_string_lossy().ends_with("tests.rs") {
            let names = imports(&fs::read_to_string(&file).unwrap());
            found.extend(names.into_iter().map(|name| (file.clone(), name)));
        }
    }
    found
}

#[test]
fn imports_are_found() {
    let source = "use crate::{proof, record::Record};\n// crate::cli\nfn f() { crate::eval::g() }";
    assert_eq!(imports(source), ["proof", "record", "eval"]);
    assert!(CORE.iter().chain(&FRONT_ENDS).all(|module| modules().contains(module)));
    assert!(imports_of("protocol").iter().any(|(_, name)| name == "engine"));
}

#[test]
fn each_module_uses_only_those_above_it() {
    let modules = modules();
    for (at, module) in modules.iter().enumerate() {
        for (file, name) in imports_of(module) {
            assert!(!modules[at + 1..].contains(&name.as_str()), "{} uses {name}", file.display());
        }
    }
}

#[test]
fn only_the_lab_looks_behind_the_facade() {
    for (file, name) in FRONT_ENDS.into_iter().flat_map(imports_of) {
        assert!(
            file.starts_with("src/cli/lab") || !CORE.contains(&name.as_str()),
            "{} uses {name}",
            file.display()
        );
    }
}
