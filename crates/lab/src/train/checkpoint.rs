//! The exact state of a run between two epochs, and its file.
//!
//! Inside an [`Envelope`] marked `FFCP`, in this order:
//!
//! 1. As `u32`: the run's fingerprint, the steps taken, the number of epochs, and the length of the next part.
//! 2. The whole file of the network so far. It states the shape, and holds the pattern weights.
//! 3. The `i8` rows that the codebook started from.
//! 4. As `f32`: the losses of each [`Epoch`]; the codebook's terms; and in the order of a network's file the layers,
//!    Adam's means, its squares and Muon's momentum.
//!
//! Version 1 lacks the refined value, which then starts as the plain one.

use anyhow::{Result, ensure};
use bytemuck::cast_slice_mut;

use super::codebook::Codebook;
use super::learner::{Learner, Moments};
use super::totals::Epoch;
use fivefold_core::eval::envelope::{Envelope, FileError, Opened};
use fivefold_core::eval::nnue::{Network, TENSORS, UNREFINED_TENSORS, Widths};

const ENVELOPE: Envelope = Envelope { magic: b"FFCP", version: 2, kind: "checkpoint" };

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
        contents.extend(self.floats(TENSORS).flat_map(|number| number.to_le_bytes()));
        ENVELOPE.seal(network.books(), &contents)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let Opened { version, mut contents, .. } = ENVELOPE.open(bytes)?;
        let tensors = if version == 1 { UNREFINED_TENSORS } else { TENSORS };
        let mut take = |len: usize| contents.split_off(..len).ok_or(FileError::WrongLength);
        let header = take(16)?.as_chunks().0;
        let [fingerprint, steps, epochs, network_len] = [0, 1, 2, 3].map(|at| u32::from_le_bytes(header[at]));
        ensure!(epochs <= u16::MAX.into(), "damaged: {epochs} epochs");
        let network = Network::from_bytes(take(network_len as usize)?)?;
        let start = bytemuck::cast_slice(take(size_of_val(&network.codebook[..]))?).to_vec();
        let learner = Learner { steps, ..Learner::new(Codebook::new(start), network.patterns) };
        let mut state = Self { learner, epochs: bytemuck::zeroed_vec(epochs as usize), fingerprint };
        ensure!(contents.len() == 4 * state.floats(tensors).count(), FileError::WrongLength);
        for (number, &bytes) in state.floats(tensors).zip(contents.as_chunks().0) {
            *number = f32::from_le_bytes(bytes);
            ensure!(number.is_finite(), "damaged: it holds the number {number}");
        }
        if version == 1 {
            let layers = &mut state.learner.weights.layers.0;
            layers.refined = layers.plain;
        }
        state.learner.codebook.compose(&mut state.learner.weights.rows);
        Ok(state)
    }

    /// In the order of a file whose layers have that many `tensors`.
    fn floats(&mut self, tensors: usize) -> impl Iterator<Item = &mut f32> {
        let Learner { weights, codebook, moments, .. } = &mut self.learner;
        let Moments { means, squares, momentum } = &mut **moments;
        let layers = [&mut weights.layers.0, means, squares, momentum];
        let layers = layers
            .into_iter()
            .flat_map(move |each| each.tensors(Widths::FULL).into_iter().take(tensors))
            .flatten();
        cast_slice_mut(&mut self.epochs).iter_mut().chain(cast_slice_mut(&mut codebook.terms)).chain(layers)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn unpacked(packed: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        std::io::copy(&mut lz4_flex::frame::FrameDecoder::new(packed), &mut bytes).unwrap();
        bytes
    }

    #[test]
    fn version_1_opens_whole() {
        let bytes = unpacked(include_bytes!("../../../../tests/fixtures/v1-checkpoint.lz4"));
        let migrated = Checkpoint::from_bytes(&bytes).unwrap().bytes();
        let mut state = Checkpoint::from_bytes(&migrated).unwrap();
        assert_eq!((state.fingerprint, state.learner.steps, state.epochs.len()), (7, 9, 1));
        assert_eq!(
            [state.epochs[0].held_out.value, state.learner.moments.momentum.policy_shortcut[1]]
                .map(|x| x.to_string()),
            ["0.5", "0.25"]
        );
        let floats: Vec<_> =
            state.floats(UNREFINED_TENSORS).flat_map(|number| number.to_le_bytes()).collect();
        assert!(bytes[..bytes.len() - 4].ends_with(&floats));
    }

    #[test]
    fn version_2_opens_whole() {
        let bytes = unpacked(include_bytes!("../../../../tests/fixtures/v2-checkpoint.lz4"));
        let mut state = Checkpoint::from_bytes(&bytes).unwrap();
        assert_eq!(state.learner.moments.squares.refined.uncertainty_bias[1].to_string(), "0.125");
        assert!(state.bytes() == bytes);
    }
}
