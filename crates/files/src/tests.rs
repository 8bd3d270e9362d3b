use std::fs;
use std::path::{Path, PathBuf};

use anyhow::bail;
use tempfile::TempDir;

use super::{Kind, Outputs};

fn outputs() -> Outputs {
    Outputs::default()
}

fn file(folder: &TempDir, name: &str, contents: &str) -> PathBuf {
    let path = folder.path().join(name);
    fs::write(&path, contents).unwrap();
    path
}

fn refusal(outputs: &mut Outputs, path: &Path, kind: Kind) -> String {
    format!("{:#}", outputs.check(path, kind).err().expect("a refusal"))
}

#[test]
fn an_input_or_another_output_is_refused_by_any_name() {
    let folder = TempDir::new().unwrap();
    let input = file(&folder, "input", "old");
    let mut outputs = Outputs::new([&input]);
    fs::create_dir(folder.path().join("sub")).unwrap();
    assert!(refusal(&mut outputs, &folder.path().join("sub/../input"), Kind::Report).contains("is an input"));
    outputs.check(&folder.path().join("new"), Kind::Network).unwrap();
    assert!(refusal(&mut outputs, &folder.path().join("sub/../new"), Kind::Report).contains("two outputs"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 2, "a check leaves nothing behind");
}

#[test]
fn a_path_that_cannot_be_written_is_refused_at_once() {
    let folder = TempDir::new().unwrap();
    let locked = file(&folder, "locked", "old");
    let mut permissions = fs::metadata(&locked).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&locked, permissions).unwrap();
    assert!(refusal(&mut outputs(), &locked, Kind::Report).contains("read-only"));
    assert!(refusal(&mut outputs(), folder.path(), Kind::Report).contains("a folder"));
    assert!(refusal(&mut outputs(), &folder.path().join("none/page"), Kind::Report).contains("page: "));
    assert!(refusal(&mut outputs(), &folder.path().join("none/"), Kind::Report).contains("not the name"));
}

#[test]
fn a_file_is_replaced_or_extended_only_by_its_own_kind() {
    let folder = TempDir::new().unwrap();
    let games = file(&folder, "a.games", "FFSP\u{1}");
    assert!(refusal(&mut outputs(), &games, Kind::Network).contains("holds self-play games"));
    assert!(refusal(&mut outputs(), &file(&folder, "a", "(;B[hh])"), Kind::Proof).contains("a game record"));
    assert!(outputs().check(&file(&folder, "b", "(;PL[B]FP[1])"), Kind::Proof).is_ok());
    assert!(
        refusal(&mut outputs(), &file(&folder, "c.txt", "h8 i9"), Kind::Report).contains("a game record")
    );
    assert!(outputs().check(&file(&folder, "d.sgf", "no game"), Kind::Proof).is_ok());
    assert!(outputs().append(&file(&folder, "e", "# Monday\npair-v1 0 0 1 0\n"), Kind::Results).is_ok());
    assert!(outputs().append(&games, Kind::Results).is_err());
    assert!(outputs().append(&file(&folder, "notes", "notes\n"), Kind::Results).is_err());
    let results = file(&folder, "results", "pair-v1 0 0 1 0\n");
    outputs().append(&results, Kind::Results).unwrap().write_all(b"more\n").unwrap();
    assert_eq!(fs::read_to_string(results).unwrap(), "pair-v1 0 0 1 0\nmore\n");
}

#[test]
fn added_lines_never_spoil_the_earlier_ones() {
    let folder = TempDir::new().unwrap();
    let results = file(&folder, "results", "pair-v1 0 0 1 0");
    outputs().append(&results, Kind::Results).unwrap().write_all(b"more\n").unwrap();
    assert_eq!(fs::read_to_string(&results).unwrap(), "pair-v1 0 0 1 0\nmore\n");
    let wide: Vec<u8> = "\u{FEFF}pair-v1 0 0 1 0\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(&results, wide).unwrap();
    assert!(format!("{:#}", outputs().append(&results, Kind::Results).err().unwrap()).contains("UTF-16"));
}

#[test]
fn a_failed_write_leaves_the_old_file_and_no_other() {
    let folder = TempDir::new().unwrap();
    let path = file(&folder, "page", "old");
    let written = outputs().check(&path, Kind::Report).unwrap().write_with::<()>(|out| {
        out.write_all(&vec![0; 1 << 20])?;
        bail!("the work failed")
    });
    assert!(written.is_err());
    assert_eq!(fs::read_to_string(path).unwrap(), "old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn modes_and_links_survive() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = TempDir::new().unwrap();
    let write = |path: &Path| outputs().check(path, Kind::Report).unwrap().write(b"new").unwrap();
    for mode in [0o600, 0o666, 0o750] {
        let path = file(&folder, "file", "old");
        fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
        write(&path);
        assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, mode);
    }
    let link = folder.path().join("link");
    symlink("target", &link).unwrap();
    write(&link);
    assert!(link.is_symlink());
    assert_eq!(fs::read_to_string(folder.path().join("target")).unwrap(), "new");
    let twin = folder.path().join("twin");
    fs::hard_link(folder.path().join("target"), &twin).unwrap();
    assert!(refusal(&mut Outputs::new([link]), &twin, Kind::Report).contains("is an input"));
}

#[test]
fn a_draft_that_a_kill_left_is_removed_and_one_in_use_is_not() {
    let folder = TempDir::new().unwrap();
    let path = file(&folder, "page", "old");
    let (open, left) = super::draft::beside(&path).unwrap().keep().unwrap();
    let write = || outputs().check(&path, Kind::Report).unwrap().write(b"new").unwrap();
    write();
    assert!(left.exists());
    // A test that forks beside this one may hold the file for a moment after it is closed.
    open.unlock().unwrap();
    write();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    assert_eq!(fs::read_to_string(&path).unwrap(), "new");
}
