//! The command line that starts an engine.

use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{self, Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

/// A program that is given by its path runs in its own folder, where engines look for their files.
pub fn to_process(command: &str) -> Result<Command> {
    let (name, arguments) = split(command)?;
    if !name.contains('/') {
        let mut process = Command::new(name);
        process.args(arguments);
        return Ok(process);
    }
    let path = path::absolute(name)?;
    let mut process = Command::new(&path);
    process.current_dir(path.parent().unwrap_or(&path)).args(arguments.iter().map(|word| anchored(word)));
    Ok(process)
}

/// Of the contents of the program and of the files among its arguments. It is stored, so it must never change.
pub fn checksum(command: &str) -> Result<String> {
    let (name, arguments) = split(command)?;
    let files = arguments.iter().map(|word| PathBuf::from(option_and_value(word).1));
    let mut hasher = crc32fast::Hasher::new();
    for path in program_file(&name).into_iter().chain(files).filter(|path| path.is_file()) {
        hash_file(&path, &mut hasher).with_context(|| path.display().to_string())?;
    }
    Ok(format!("{:08x}", hasher.finalize()))
}

fn hash_file(path: &Path, hasher: &mut crc32fast::Hasher) -> io::Result<()> {
    let mut file = BufReader::new(File::open(path)?);
    while let len @ 1.. = file.fill_buf()?.len() {
        hasher.update(file.buffer());
        file.consume(len);
    }
    Ok(())
}

/// The program and its arguments. A command that names a file as it stands is all program, spaces and quotes too.
fn split(command: &str) -> Result<(String, Vec<String>)> {
    // A backslash would be read as an escape.
    let command = if cfg!(windows) { command.replace('\\', "/") } else { command.to_owned() };
    let words = shell_words::split(&command);
    let is_one_word = words.as_ref().is_ok_and(|words| words[..] == [command.as_str()]);
    if !is_one_word && Path::new(&command).is_file() {
        let folder = if command.contains('/') { "" } else { "./" };
        return Ok((format!("{folder}{command}"), Vec::new()));
    }
    let mut words = words?.into_iter();
    Ok((words.next().context("the command is empty")?, words.collect()))
}

/// The file that the system would run.
fn program_file(name: &str) -> Option<PathBuf> {
    let folders = if name.contains('/') { OsString::new() } else { env::var_os("PATH")? };
    let names = [name.to_owned(), format!("{name}{}", env::consts::EXE_SUFFIX)];
    env::split_paths(&folders)
        .flat_map(|folder| names.each_ref().map(|name| folder.join(name)))
        .find(|path| path.is_file())
}

/// The two parts of a word such as `--net=a.net`. Any other word is all value.
fn option_and_value(word: &str) -> (&str, &str) {
    word.split_at(word.find('=').filter(|_| word.starts_with('-')).map_or(0, |at| at + 1))
}

/// An argument, or the value of an option, that names a file here must name the same one from another folder.
fn anchored(word: &str) -> OsString {
    let (option, value) = option_and_value(word);
    let path = Path::new(value);
    let is_path = path.is_file() || (path.is_dir() && value.contains('/'));
    match path::absolute(path) {
        Ok(path) if is_path => [option.as_ref(), path.as_os_str()].into_iter().collect(),
        _ => word.into(),
    }
}
