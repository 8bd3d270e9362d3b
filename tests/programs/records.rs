//! Records through the commands, and the safety of the files that commands write.

use std::fs;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::common::{BRAIN, TOOL, assert_matches, matches, run, tool};

const STUDY: &str =
    "(;FF[4]GM[4]CA[UTF-8]SZ[15]RU[4];B[hh]C[Start]LB[ii:a]\n(;W[ii];B[];W[aa])\n(;W[hi]C[甲]))\n";
/// Black wins by fours, with no search to speak of.
const WON: &str = "d8c8e8a1f8a3g6a5g7o1";

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = TempDir::new().unwrap();
        for (name, bytes) in files {
            let path = folder.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        Self(folder)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(TOOL);
        command.args(line.split(' ').map(|word| word.replace("BRAIN", &format!("'{BRAIN}'"))));
        command.current_dir(&self.0);
        command
    }

    /// The status, standard output and standard error.
    fn run(&self, line: &str) -> (i32, String, String) {
        parts(self.command(line).output().unwrap())
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json")).1).unwrap()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    /// Checks that the command fails for that cause, before any output and with `kept` as it was.
    fn refuses(&self, line: &str, cause: &str, kept: &str) {
        let before = self.read(kept);
        let (status, out, error) = self.run(line);
        assert!(status == 1 && out.is_empty() && error.contains(cause), "{line}: {status} {out} {error}");
        assert_eq!(self.read(kept), before, "{line}");
    }
}

fn parts(output: Output) -> (i32, String, String) {
    let [out, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), out, error)
}

fn quietly(out: &str) -> (i32, String, String) {
    (0, out.to_owned(), String::new())
}

#[test]
fn a_study_goes_to_a_library_and_back() {
    let folder = Folder::with(&[("study.sgf", STUDY.as_bytes())]);
    assert_eq!(folder.run("convert study.sgf -o study.lib"), quietly(""));
    assert_eq!(folder.run("convert study.lib --to sgf"), quietly(STUDY));
    assert_eq!(parts(run(TOOL, &["convert", "-", "--to", "sgf"], &folder.read("study.lib"))), quietly(STUDY));
    let warning =
        "warning: study.lib: a move string cannot hold 1 variation, 2 comments, 1 label, the rule\n";
    assert_eq!(folder.run("convert study.lib"), (0, "h8i9passa1\n".to_owned(), warning.to_owned()));
    assert!(folder.run("convert study.lib --to sgf --ply 2").1.ends_with("(;W[ii])\n(;W[hi]C[甲]))\n"));
    assert_eq!(folder.json("review study.lib --nodes 200")["moves"][2]["move"], "pass");
}

#[test]
fn sgf_of_several_lines_is_told_from_a_batch_on_standard_input() {
    assert_eq!(parts(run(TOOL, &["convert", "-", "--to", "sgf"], STUDY.as_bytes())), quietly(STUDY));
    let (status, out, error) = parts(run(TOOL, &["convert", "-"], b"(;B[hh]\n(;B[aa])\nh8i9\n"));
    assert_eq!((status, out.as_str()), (1, "a1\nh8i9\n"));
    assert_matches("error: stdin, line 1: the SGF is cut short…\n", &error);
}

#[test]
fn a_study_with_a_bad_main_line_is_still_converted() {
    let folder = Folder::with(&[("bad.sgf", b"(;GM[4];B[hh](;W[hh])(;W[ii]))")]);
    let (status, _, warning) = folder.run("convert bad.sgf -o copy.lib");
    assert!(status == 0 && warning.contains("against the rules: move 2"), "{warning}");
    assert_eq!(folder.run("convert copy.lib").0, 1);
}

#[test]
fn judge_tells_the_board_from_the_file() {
    let folder = Folder::with(&[("resigned.sgf", b"(;RE[W+R];B[hh])"), ("odd.sgf", b"(;RU[Pente];B[hh])")]);
    let resigned = folder.json("judge resigned.sgf");
    assert_eq!([&resigned["result"], &resigned["recorded"]], [&json!("ongoing"), &json!("white")]);
    assert_eq!(folder.json("judge h8")["recorded"], Value::Null);
    folder.refuses("judge odd.sgf", "\"Pente\" is not known; choose one with --rule", "odd.sgf");
    assert_eq!(folder.json("judge odd.sgf --rule renju")["moves"], 1);
}

#[test]
fn what_is_assumed_is_said() {
    let folder = Folder::with(&[]);
    let overline = "c8a1d8a3e8a5g8a7h8a9f8";
    let (status, out, note) = folder.run(&format!("judge {overline}"));
    assert!(status == 0 && out.contains("Black wins"));
    assert_matches(
        "note: …no rule is stated…renju, White wins…(exactly five), the game goes on…--rule\n",
        &note,
    );
    assert_eq!(folder.run(&format!("judge {overline} --rule freestyle")).2, "");
    assert!(
        folder.run(&format!("analyze {overline}a11")).2.contains("no rule is stated"),
        "it explains the error"
    );
    let (status, out, note) = folder.run("judge f8a1g8a3h6a5h7a7h8a9 --rule renju");
    assert!(status == 0 && out.contains("ongoing"));
    assert!(note.ends_with("move 9: h8 is a double three, but White played on, so it stands\n"), "{note}");
}

#[test]
fn an_ambiguous_position_is_said_to_be_read_one_way() {
    let folder = Folder::with(&[]);
    let (_, out, note) = folder.run("convert 7,7");
    assert!(out == "o15\n" && note.ends_with("7,7 is o15; the protocol's 7,7 is h8\n"), "{note}");
    let note = "note: h8i9 j7: read as 2 games; to give one, put it in quotes\n";
    assert_eq!(folder.run("convert h8i9 j7"), (0, "h8i9\nj7\n".to_owned(), note.to_owned()));
    assert_eq!(folder.run("convert h8i9 h8h9"), quietly("h8i9\nh8h9\n"));
}

#[test]
fn a_long_position_is_whole_in_json_and_cut_at_a_move_in_text() {
    let moves: String =
        (10..16).flat_map(|row| ["a", "e", "i", "m"].map(|column| format!("{column}{row}"))).collect();
    let moves = format!("h8{moves}")
        .replace("a12", "b12")
        .replace("e12", "f12")
        .replace("i12", "j12")
        .replace("m12", "n12");
    let folder = Folder::with(&[]);
    assert_eq!(folder.json(&format!("judge {moves}"))["input"], moves);
    assert!(folder.run(&format!("judge {moves}")).1.starts_with(&format!("{}…: ", &moves[..59])));
}

#[test]
fn several_files_become_one() {
    let folder =
        Folder::with(&[("a.psq", b"Piskvorky 15x15\n8,8,0\n"), ("b.psq", b"Piskvorky 15x15\n1,1,0\n")]);
    for _ in 0..2 {
        assert_eq!(folder.run("convert a.psq b.psq -o both.sgf"), quietly(""));
        assert_eq!(folder.run("convert both.sgf"), quietly("h8\na1\n"));
    }
}

#[test]
fn a_library_is_renju_unless_told_otherwise() {
    let folder = Folder::with(&[]);
    assert_eq!(folder.run("convert f8a1g8a3h6a5h7a7 -o a.lib"), quietly(""));
    assert_eq!(folder.json("judge a.lib")["forbidden"], json!(["h8"]));
    assert_eq!(folder.json("judge a.lib --rule standard")["rule"], "standard");
}

#[test]
fn a_diagram_or_a_link_can_be_piped_or_pasted() {
    for (moves, size) in
        [("f8a1g8a3h6a5h7a7", "15"), ("f8a1g8a3h6a5h7a7h8", "15"), ("", "20"), ("a1v9c3", "22x9")]
    {
        let diagram = tool(&["show", moves, "--rule", "renju", "--size", size]);
        assert_eq!(parts(run(TOOL, &["show", "-"], diagram.as_bytes())), quietly(&diagram));
        assert_eq!(tool(&["show", &diagram]), diagram);
    }
    let pasted = format!("xxxxx\nh8\n\n{}", tool(&["show", "a1b2"]));
    let (_, out, error) = parts(run(TOOL, &["convert", "-", "--to", "sgf"], pasted.as_bytes()));
    assert!(matches("…;B[hh])\n…AB[aa]PL[W];W[bb])\n", &out) && error.lines().count() == 1, "{out}{error}");
    assert_eq!(Folder::with(&[]).run("convert renjuportal.com/board?mvs=7786").1, "h8i9\n");
}

#[test]
fn an_encoding_can_be_given() {
    let folder = Folder::with(&[("game.sgf", b"(;PB[\xF1];B[hh])"), ("bare.txt", b"h\08\0")]);
    assert_eq!(folder.json("review game.sgf --nodes 100 --encoding koi8-r")["black"], "Я");
    assert_eq!(folder.run("convert bare.txt --encoding UTF-16LE"), quietly("h8\n"));
    assert_eq!(folder.run("judge game.sgf --encoding klingon").0, 2);
    assert!(folder.run("convert game.sgf --to sgf").2.ends_with("looks wrong, give --encoding\n"));
    assert_eq!(folder.run("convert game.sgf --to sgf --encoding koi8-r").2, "");
    assert_eq!(folder.run("judge game.sgf").2, "", "no text is shown");
    assert_eq!(parts(run(TOOL, &["convert", "-"], b"\xFF\xFEh\08\0\n\0a\x001\0")), quietly("h8\na1\n"));
}

#[test]
fn a_folder_is_searched_and_can_become_one_file() {
    let files: [(&str, &[u8]); 6] = [
        ("games/b.txt", b"h8i9j7\nh8h8h8\na1a2a3"),
        ("games/a/deep.SGF", b"(;B[bb])"),
        ("games/README.txt", b"Our games"),
        ("games/photo.png", b"\x89PNG"),
        ("games/.hidden.sgf", b"(;B[cc])"),
        ("empty/notes.md", b"h8"),
    ];
    let folder = Folder::with(&files);
    let (status, _, messages) = folder.run("convert games -o all.sgf");
    assert!(
        status == 1 && matches("note: …README.txt: skipped…\nerror: …b.txt, game 2: move 2…\n", &messages)
    );
    assert_eq!(folder.run("convert all.sgf"), quietly("b2\nh8i9j7\na1a2a3\n"));
    folder.refuses("convert games -o games/b.txt", "is an input", "games/b.txt");
    folder.refuses("convert all.sgf -o one.lib", "takes one game", "all.sgf");
    folder.refuses("convert empty -o all.sgf", "holds no game record", "all.sgf");
    assert_eq!(folder.run("convert https://gomocalc.com/#/h8i9"), quietly("h8i9\n"));
}

#[test]
fn no_output_replaces_an_input_or_another_kind_of_file() {
    let fixture = |name: &str| fs::read(format!("tests/fixtures/{name}")).unwrap();
    let folder = Folder::with(&[
        ("t.net", &fixture("v2.net")),
        ("w.bin", &fixture("v1-patterns.bin")),
        ("x.games", &fixture("v1.games")),
        ("study.sgf", STUDY.as_bytes()),
        ("all.rif", b"<database><game><move>h8</move></game></database>"),
    ]);
    folder.refuses("convert h8 -o all.rif", "only read", "all.rif");
    folder.refuses(&format!("solve {WON} --net t.net --proof t.net"), "is an input", "t.net");
    folder.refuses("review h8 --patterns w.bin --html w.bin", "is an input", "w.bin");
    folder.refuses(&format!("solve {WON} --proof study.sgf"), "holds a game record", "study.sgf");
    folder.refuses("show h8 -o t.net", "holds a network", "t.net");
    folder.refuses("convert -o study.sgf h8i9 h8h9", "takes one game", "study.sgf");
    folder.refuses("match BRAIN BRAIN --results x.games", "holds self-play games", "x.games");
    // A search of this length would outlast any test.
    folder.refuses("review study.sgf --time 100h --html nowhere/page.html", "page.html: ", "study.sgf");
}

#[test]
fn a_second_match_keeps_the_games_of_the_first() {
    let folder = Folder::with(&[("games/0-00002.psq", b"earlier")]);
    assert_eq!(folder.run("match BRAIN BRAIN --nodes 50 --games 2 --size 9 --save games").0, 0);
    assert_eq!(folder.read("games/0-00002.psq"), b"earlier");
    assert_eq!(folder.json("judge games/0.2-00002.psq")["size"], "9x9");
}

#[cfg(unix)]
#[test]
fn standard_output_by_name_adds_to_a_log() {
    let folder = Folder::with(&[("log", b"before\n")]);
    let log = fs::File::options().append(true).open(folder.0.path().join("log")).unwrap();
    assert!(folder.command("convert h8 -o /dev/stdout").stdout(log).status().unwrap().success());
    assert_eq!(folder.read("log"), b"before\nh8\n");
}

#[cfg(unix)]
#[test]
fn control_characters_do_not_reach_a_terminal() {
    let folder = Folder::with(&[("a\x1b[2J.sgf", "(;CA[UTF-8]PB[\u{9b}\x07];B[hh])".as_bytes())]);
    assert!(folder.run("judge a\x1b[2J.sgf").1.starts_with(r"a\u{1b}[2J.sgf: ongoing"));
    let (_, piped, warning) = folder.run("convert a\x1b[2J.sgf --to sgf");
    assert!(piped.contains("PB[\u{FFFD}\u{FFFD}]") && warning.contains("control characters"), "{piped}");
    let file = fs::File::create(folder.0.path().join("kept")).unwrap();
    assert!(folder.command("convert a\x1b[2J.sgf --to sgf").stdout(file).status().unwrap().success());
    assert!(String::from_utf8(folder.read("kept")).unwrap().contains("PB[\u{9b}\x07]"));
    assert!(folder.run("judge b\x07.sgf").2.starts_with(r"error: b\u{7}.sgf: "));
    assert!(folder.run("review a\x1b[2J.sgf --nodes 100 --json").1.contains(r#""black":"\u009b\u0007""#));
}

#[test]
fn a_picture_goes_by_its_name_and_marks_fouls() {
    let folder = Folder::with(&[]);
    let fouls = |moves: &str| {
        assert_eq!(folder.run(&format!("show {moves} --rule renju -o board.svg")), quietly(""));
        let svg = String::from_utf8(folder.read("board.svg")).unwrap();
        assert!(svg.starts_with("<svg"));
        svg.lines().filter(|line| line.contains(r#"class="foul""#)).collect::<String>()
    };
    assert_eq!(fouls("h8"), "");
    assert!(matches("<path …M8 8m…", &fouls("f8a1g8a3h6a5h7a7")));
    assert!(matches(r#"<circle …cx="8" cy="8"…"#, &fouls("f8a1g8a3h6a5h7a7h8")));
}

#[test]
fn a_proof_sets_up_stones_only_at_its_root() {
    let proof = "(;AB[dh][eh][fh]PL[B]FP[1];B[gh]AW[ch][hh])";
    let folder = Folder::with(&[("proof.sgf", proof.as_bytes())]);
    folder.refuses("verify proof.sgf", "stones are set up below the root", "proof.sgf");
}
