//! The exact state of a run between two epochs, and its file.
//!
//! Inside an [`Envelope`] marked `FFCP`, in this order:
//!
//! 1. As `u32`: the run's fingerprint, the steps taken, the number of epochs, and the length of the next part.
//! 2. The whole file of the network so far. It states the shape, and holds the pattern weights.
//! 3. The `i8` rows that the codebook started from.
//! 4. As `f32`: the losses of each [`Epoch`]; the codebook's terms; and in the order of a network's file the layers,
//!    Adam's means, its squares and Muon's momentum.

use anyhow::{Result, ensure};
use bytemuck::cast_slice_mut;

use super::codebook::Codebook;
use super::learner::{Learner, Moments};
use super::totals::Epoch;
use fivefold_core::eval::envelope::{Envelope, FileError};
use fivefold_core::eval::nnue::{Network, Widths};

const ENVELOPE: Envelope = Envelope { magic: b"FFCP", version: 1, kind: "checkpoint" };

pub struct Checkpoint {
    pub learner: Learner,
    pub epochs: Vec<Epoch>,
    fingerprint: u32,
}

impl Checkpoint {
    /// The start of a run, whose plan and games have that `fingerprint`.
    pub fn new(learner: Learner, fingerprint: u32) -> Self {
        let mut hasher = crc32fast::Hasher::new_with_initial(fingerprint);
        let network = learner.network().to_bytes();
        // Any bytes followed by their own checksum hash alike.
        hasher.update(&network[..network.len() - 4]);
        Self { learner, epochs: Vec::new(), fingerprint: hasher.finalize() }
    }

    /// A later state of the same run.
    pub fn resumed_from(&self, bytes: &[u8]) -> Result<Self> {
        let later = Self::from_bytes(bytes)?;
        ensure!(
            later.fingerprint == self.fingerprint,
            "it holds a run with other games or options; to go on from it, give it to --from"
        );
        Ok(later)
    }

    pub fn bytes(&mut self) -> Vec<u8> {
        let network = self.learner.network();
        let file = network.to_bytes();
        let header = [self.fingerprint, self.learner.steps, self.epochs.len() as u32, file.len() as u32];
        let mut contents: Vec<u8> = header.into_iter().flat_map(u32::to_le_bytes).collect();
        contents.extend(file);
        contents.extend(bytemuck::cast_slice::<_, u8>(&self.learner.codebook.start));
        contents.extend(self.floats().flat_map(|number| number.to_le_bytes()));
        ENVELOPE.seal(network.books(), &contents)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut contents = ENVELOPE.open(bytes)?.contents;
        let mut take = |len: usize| contents.split_off(..len).ok_or(FileError::WrongLength);
        let header = take(16)?.as_chunks().0;
        let [fingerprint, steps, epochs, network_len] = [0, 1, 2, 3].map(|at| u32::from_le_bytes(header[at]));
        ensure!(epochs <= u16::MAX.into(), "damaged: {epochs} epochs");
        let network = Network::from_bytes(take(network_len as usize)?)?;
        let start = bytemuck::cast_slice(take(size_of_val(&network.codebook[..]))?).to_vec();
        let learner = Learner { steps, ..Learner::new(Codebook::new(start), network.patterns) };
        let mut state = Self { learner, epochs: bytemuck::zeroed_vec(epochs as usize), fingerprint };
        ensure!(contents.len() == 4 * state.floats().count(), FileError::WrongLength);
        for (number, &bytes) in state.floats().zip(contents.as_chunks().0) {
            *number = f32::from_le_bytes(bytes);
            ensure!(number.is_finite(), "damaged: it holds the number {number}");
        }
        state.learner.codebook.compose(&mut state.learner.weights.rows);
        Ok(state)
    }

    /// In the order of the file.
    fn floats(&mut self) -> impl Iterator<Item = &mut f32> {
        let Learner { weights, codebook, moments, .. } = &mut self.learner;
        let Moments { means, squares, momentum } = &mut **moments;
        let layers = [&mut weights.layers.0, means, squares, momentum];
        let layers = layers.into_iter().flat_map(|each| each.tensors(Widths::FULL)).flatten();
        cast_slice_mut(&mut self.epochs).iter_mut().chain(cast_slice_mut(&mut codebook.terms)).chain(layers)
    }
}

#[test]
fn version_1_opens_whole() {
    let packed = include_bytes!("../../../../tests/fixtures/v1-checkpoint.lz4");
    let mut bytes = Vec::new();
    std::io::copy(&mut lz4_flex::frame::FrameDecoder::new(&packed[..]), &mut bytes).unwrap();
    let mut state = Checkpoint::from_bytes(&bytes).unwrap();
    assert_eq!((state.fingerprint, state.learner.steps, state.epochs.len()), (7, 9, 1));
    assert_eq!(
        [state.epochs[0].held_out.value, state.learner.moments.momentum.policy_shortcut[1]]
            .map(|x| x.to_string()),
        ["0.5", "0.25"]
    );
    assert!(state.bytes() == bytes);
}
