//! A network's file.
//!
//! Inside an [`Envelope`] marked `FFNN`, in this order:
//!
//! 1. The shape, as six `u16`: the reach along a line, the channels, a tile's outputs, the width of the hidden
//!    layers, the channels that are mixed, and the width of the mixing's hidden layer.
//! 2. One codebook of `i8` rows for both colours, or one for each.
//! 3. The [`Layers::tensors`] as `i16`.
//! 4. A whole pattern-weight file, since the network builds on those.
//!
//! Versions 1 and 2 state no shape. Up to version 3 the tensors end early, and the rest are read as zeros: those
//! change no value or prior, and give every position the typical uncertainty.

use std::sync::Arc;

use super::features::REACH;
use super::{CHANNELS, HIDDEN, Layers, MIXED, MIXING_HIDDEN, Network, Shape, TILE_OUTPUTS};
use crate::eval::envelope::{Envelope, FileError, Opened, read_i16s, write_i16s};
use crate::eval::weights::Weights;

const ENVELOPE: Envelope = Envelope { magic: b"FFNN", version: 4, kind: "network" };

const DIMENSIONS: [i16; 6] =
    [REACH as i16, CHANNELS as i16, TILE_OUTPUTS as i16, HIDDEN as i16, MIXED as i16, MIXING_HIDDEN as i16];

impl Network {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut contents: Vec<u8> = write_i16s(&DIMENSIONS).collect();
        contents.extend(bytemuck::cast_slice::<_, u8>(&self.codebook));
        for tensor in self.layers.clone().tensors() {
            contents.extend(write_i16s(tensor));
        }
        contents.extend(self.patterns.to_bytes());
        ENVELOPE.seal(self.books(), &contents)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let Opened { version, count: books, mut contents } = ENVELOPE.open(bytes)?;
        let mut take = |len: usize| contents.split_off(..len).ok_or(FileError::WrongLength);
        if version >= 3 {
            let mut dimensions = DIMENSIONS;
            read_i16s(take(size_of_val(&DIMENSIONS))?, &mut dimensions);
            if dimensions != DIMENSIONS {
                return Err(FileError::UnknownShape { found: dimensions, known: DIMENSIONS });
            }
        }
        let codebook = bytemuck::cast_slice(take(books * Shape::ROWS * CHANNELS)?).to_vec();
        let tensor_count = match version {
            1 => 12,
            2 => 14,
            3 => 21,
            _ => usize::MAX,
        };
        let mut layers: Box<Layers<i16>> = bytemuck::zeroed_box();
        for tensor in layers.tensors().into_iter().take(tensor_count) {
            read_i16s(take(size_of_val(tensor))?, tensor);
        }
        let patterns = Weights::from_bytes(contents).map_err(|cause| FileError::Patterns(Box::new(cause)))?;
        Ok(Self::new(codebook, layers, Arc::new(patterns)))
    }
}
