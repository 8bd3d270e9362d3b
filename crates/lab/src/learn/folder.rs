//! The files of a run. Each but the games is written whole or not at all, so a kill leaves none half done.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::lineage::{Board, Lineage};
use super::progress::Progress;
use crate::train::Checkpoint;
use fivefold_core::eval::nnue::Network;
use fivefold_files::{self as files, Kind, Lock, Outputs};

pub struct Folder {
    root: PathBuf,
    /// Held until the run ends.
    _lock: Lock,
}

impl Folder {
    pub fn open(root: &Path) -> Result<Self> {
        let open = || {
            for part in ["games", "nets", "best"] {
                fs::create_dir_all(root.join(part))?;
            }
            anyhow::Ok(Self { root: root.to_owned(), _lock: Lock::beside(&root.join("progress.tsv"))? })
        };
        open().with_context(|| root.display().to_string())
    }

    pub fn games(&self, board: &Board, generation: u32) -> PathBuf {
        self.root.join(format!("games/{}-{}-{generation:04}.games", board.rule, board.side))
    }

    /// The candidate of a generation, which `make` supplies if it is not there yet. Generation 0 is the start.
    pub fn network_or(
        &self,
        lineage: &Lineage,
        generation: u32,
        make: impl FnOnce() -> Result<Arc<Network>>,
    ) -> Result<Arc<Network>> {
        let path = self.network_path(lineage, generation);
        if !path.exists() {
            write(&path, Kind::Network, &make()?.to_bytes())?;
        }
        self.network(lineage, generation)
    }

    pub fn network(&self, lineage: &Lineage, generation: u32) -> Result<Arc<Network>> {
        files::read(&self.network_path(lineage, generation), |bytes| {
            Ok(Arc::new(Network::from_bytes(bytes)?))
        })
    }

    pub fn network_path(&self, lineage: &Lineage, generation: u32) -> PathBuf {
        self.root.join(format!("nets/{}-{generation:04}.net", lineage.name))
    }

    /// What a candidate was rounded from, unless it has been deleted for room.
    pub fn checkpoint(&self, lineage: &Lineage, generation: u32) -> Result<Option<Checkpoint>> {
        let path = self.checkpoint_path(lineage, generation);
        path.exists().then(|| files::read(&path, Checkpoint::from_bytes)).transpose()
    }

    pub fn save_checkpoint(&self, lineage: &Lineage, generation: u32, state: &mut Checkpoint) -> Result<()> {
        write(&self.checkpoint_path(lineage, generation), Kind::Checkpoint, &state.bytes())
    }

    fn checkpoint_path(&self, lineage: &Lineage, generation: u32) -> PathBuf {
        self.network_path(lineage, generation).with_extension("checkpoint")
    }

    pub fn save_best(&self, lineage: &Lineage, network: &Network) -> Result<()> {
        write(&self.root.join(format!("best/{}.net", lineage.name)), Kind::Network, &network.to_bytes())
    }

    pub fn progress(&self) -> Result<Progress> {
        let path = self.root.join("progress.tsv");
        if !path.exists() {
            return Ok(Progress::default());
        }
        files::read(&path, |bytes| Progress::parse(&String::from_utf8_lossy(bytes)))
    }

    pub fn save_progress(&self, progress: &Progress) -> Result<()> {
        write(&self.root.join("progress.tsv"), Kind::Report, progress.to_text().as_bytes())?;
        write(&self.root.join("progress.svg"), Kind::Report, progress.svg().as_bytes())
    }
}

fn write(path: &Path, kind: Kind, bytes: &[u8]) -> Result<()> {
    Outputs::new(None::<&Path>).check(path, kind)?.write(bytes)
}
