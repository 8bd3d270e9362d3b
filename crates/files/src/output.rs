//! The one way to write a file: check it before the work starts, then write it whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::identity::{Identity, is_descriptor, resolve};
use super::{Kind, draft};

/// The files that one command reads, and those that it has said it will write.
#[derive(Default)]
pub struct Outputs {
    inputs: Vec<Identity>,
    claimed: Vec<Identity>,
}

/// A file that has passed the checks.
pub struct Output {
    /// As the user gave it.
    name: PathBuf,
    target: Target,
}

enum Target {
    /// A regular file or none yet, at a path without links.
    File(PathBuf),
    /// Whatever standard output is, by any name. Opening it again would lose its place.
    Stdout,
    Stderr,
    /// A device, a pipe or an open descriptor, which cannot be replaced.
    Stream,
}

impl Outputs {
    pub fn new(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        // A terminal may well be both read and written.
        let files = inputs.into_iter().filter(|path| path.as_ref().is_file());
        let inputs = files.filter_map(|path| Identity::of(path.as_ref()).ok()).collect();
        Self { inputs, claimed: Vec::new() }
    }

    /// Checks that `path` can be written with contents of `kind`, and that nothing else is lost by it.
    pub fn check(&mut self, path: &Path, kind: Kind) -> Result<Output> {
        self.claim(path)?;
        let check = || {
            let output = Output::at(path)?;
            if let Target::File(path) = &output.target {
                ensure_replaceable(path, kind)?;
                draft::beside(path)?;
            }
            anyhow::Ok(output)
        };
        check().with_context(|| path.display().to_string())
    }

    /// The same for a file that must replace nothing.
    pub fn check_new(&mut self, path: &Path, kind: Kind) -> Result<Output> {
        ensure!(fs::symlink_metadata(path).is_err(), "{} exists already", path.display());
        self.check(path, kind)
    }

    /// Opens `path` to add lines to it. It must be new, empty or of `kind` already.
    pub fn append(&mut self, path: &Path, kind: Kind) -> Result<Box<dyn Write>> {
        self.claim(path)?;
        let open = || {
            let is_begun = fs::metadata(path).is_ok_and(|metadata| metadata.is_file() && metadata.len() > 0);
            let output = Output::at(path)?;
            let needs_line_end = match &output.target {
                Target::File(path) if is_begun => ensure_extendable(path, kind)?,
                _ => false,
            };
            let mut file = output.open_at_end()?;
            if needs_line_end {
                file.write_all(b"\n")?;
            }
            anyhow::Ok(file)
        };
        open().with_context(|| path.display().to_string())
    }

    fn claim(&mut self, path: &Path) -> Result<()> {
        let name = path.display();
        if fs::metadata(path).is_ok_and(|metadata| !metadata.is_file()) {
            return Ok(());
        }
        let identity = Identity::of(path).with_context(|| name.to_string())?;
        ensure!(!self.inputs.contains(&identity), "{name} is an input, and would be overwritten");
        ensure!(!self.claimed.contains(&identity), "{name} is given for two outputs");
        self.claimed.push(identity);
        Ok(())
    }
}

impl Output {
    fn at(name: &Path) -> Result<Self> {
        let output = |target| Ok(Self { name: name.to_owned(), target });
        let metadata = match fs::metadata(name) {
            Ok(metadata) => metadata,
            Err(error) if error.kind() == ErrorKind::NotFound => return output(Target::File(resolve(name)?)),
            Err(error) => bail!(error),
        };
        ensure!(!metadata.is_dir(), "this is a folder");
        let identity = Identity::of(name).ok();
        let is = |stream: &str| identity.is_some() && Identity::of(Path::new(stream)).ok() == identity;
        if is("/dev/stdout") {
            return output(Target::Stdout);
        }
        if is("/dev/stderr") {
            return output(Target::Stderr);
        }
        if !metadata.is_file() {
            return output(Target::Stream);
        }
        let path = resolve(name)?;
        if is_descriptor(&path) {
            return output(Target::Stream);
        }
        // Renaming over a file asks only the folder's permission, and the superuser may open anything.
        ensure!(!metadata.permissions().readonly(), "the file is read-only");
        OpenOptions::new().write(true).open(&path)?;
        output(Target::File(path))
    }

    pub fn name(&self) -> &Path {
        &self.name
    }

    pub fn is_stdout(&self) -> bool {
        matches!(self.target, Target::Stdout)
    }

    /// Whether it is a regular file, which no terminal reads as it is written.
    pub fn is_file(&self) -> bool {
        self.name.is_file() || matches!(self.target, Target::File(_))
    }

    /// May be called again, as for a checkpoint.
    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        self.write_with(|out| Ok(out.write_all(bytes)?))
    }

    /// If `fill` fails, a file stays as it was.
    pub fn write_with<T>(&self, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        let write = || {
            let Target::File(path) = &self.target else {
                return fill_buffered(self.open_at_end()?, fill);
            };
            let draft = draft::beside(path)?;
            let value = fill_buffered(draft.as_file(), fill)?;
            // Otherwise a power cut could leave the name on an empty file.
            draft.as_file().sync_all()?;
            draft.persist(path).map_err(|failure| failure.error)?;
            Ok(value)
        };
        write().with_context(|| self.name.display().to_string())
    }

    fn open_at_end(&self) -> io::Result<Box<dyn Write>> {
        Ok(match &self.target {
            Target::Stdout => Box::new(io::stdout()),
            Target::Stderr => Box::new(io::stderr()),
            Target::Stream => Box::new(OpenOptions::new().append(true).open(&self.name)?),
            Target::File(path) => Box::new(OpenOptions::new().append(true).create(true).open(path)?),
        })
    }
}

/// True if the last line has no end, as some editors leave it.
fn ensure_extendable(path: &Path, kind: Kind) -> Result<bool> {
    match Kind::of_file(path)? {
        Some(held) if held == kind => {}
        Some(held) => bail!("the file holds {held}, not {kind}"),
        None => bail!("the file holds something other than {kind}"),
    }
    let mut file = File::open(path)?;
    let mut last = [0; 2];
    file.seek(SeekFrom::End(-2))?;
    file.read_exact(&mut last)?;
    ensure!(!last.contains(&0), "the file is UTF-16; save it as UTF-8 first");
    Ok(last[1] != b'\n')
}

fn ensure_replaceable(path: &Path, kind: Kind) -> Result<()> {
    if !path.exists() {
        return Ok(());
    }
    // This catches `train -o *.games`, where the shell makes the first input the output.
    match Kind::of_file(path)? {
        Some(held) if held != kind && (held, kind) != (Kind::Proof, Kind::Record) => {
            bail!(
                "the file holds {held}, and would be overwritten with {kind}; remove it first if that is meant"
            )
        }
        _ => Ok(()),
    }
}

fn fill_buffered<T>(out: impl Write, fill: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let value = fill(&mut out)?;
    out.flush()?;
    Ok(value)
}
