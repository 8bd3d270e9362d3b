//! A network's file.
//!
//! Inside an [`Envelope`] marked `FFNN`, in this order:
//!
//! 1. The shape, as six `u16`: the reach along a line, the channels, a tile's outputs, the width of the first
//!    hidden layer, the channels that are mixed, and the width of the mixing's hidden layer.
//! 2. One codebook of `i8` rows for both colours, or one for each.
//! 3. The [`Layers::tensors`] as `i16`.
//! 4. A whole pattern-weight file, since the network builds on those.
//!
//! Any [`Widths`] up to this release's open. Versions 1 and 2 state no shape. Up to version 4 the tensors end
//! early, and the rest are read as zeros: those change no value or prior, give every position the typical
//! uncertainty, and refine no value.

use std::sync::Arc;

use super::features::REACH;
use super::{CHANNELS, Layers, MIXED, MIXING_HIDDEN, Network, Shape, TENSORS, UNREFINED_TENSORS, Widths};
use crate::eval::envelope::{Envelope, FileError, Opened, read_i16s, write_i16s};
use crate::eval::weights::Weights;

const ENVELOPE: Envelope = Envelope { magic: b"FFNN", version: 5, kind: "network" };

type Dimensions = [i16; 6];

/// Those of the versions that state none.
const FIRST_DIMENSIONS: Dimensions = [4, 32, 16, 32, 32, 32];

fn dimensions(Widths { tile, first }: Widths) -> Dimensions {
    [REACH, CHANNELS, tile, first, MIXED, MIXING_HIDDEN].map(|number| number as i16)
}

fn widths(found: Dimensions) -> Result<Widths, FileError> {
    let within = |at: usize, full: usize| (found[at] as usize).min(full);
    let Widths { tile, first } = Widths::FULL;
    let widths = Widths { tile: within(2, tile), first: within(3, first) };
    if dimensions(widths) != found {
        return Err(FileError::UnknownShape { found, known: dimensions(Widths::FULL) });
    }
    Ok(widths)
}

impl Network {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut contents: Vec<u8> = write_i16s(&dimensions(Widths::FULL)).collect();
        contents.extend(bytemuck::cast_slice::<_, u8>(&self.codebook));
        let mut layers = self.layers.clone();
        contents
            .extend(layers.tensors(Widths::FULL).into_iter().flatten().flat_map(|each| each.to_le_bytes()));
        contents.extend(self.patterns.to_bytes());
        ENVELOPE.seal(self.books(), &contents)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, FileError> {
        let Opened { version, count: books, mut contents } = ENVELOPE.open(bytes)?;
        let mut take = |len: usize| contents.split_off(..len).ok_or(FileError::WrongLength);
        let (dimension_count, tensor_count) = match version {
            1 => (0, 12),
            2 => (0, 14),
            3 => (6, 21),
            4 => (6, UNREFINED_TENSORS),
            _ => (6, TENSORS),
        };
        let mut found = FIRST_DIMENSIONS;
        read_i16s(take(2 * dimension_count)?, &mut found);
        let widths = widths(found)?;
        let codebook = bytemuck::cast_slice(take(books * Shape::ROWS * CHANNELS)?).to_vec();
        let mut layers: Box<Layers<i16>> = bytemuck::zeroed_box();
        for tensor in layers.tensors(widths).into_iter().take(tensor_count) {
            read_i16s(take(2 * tensor.len())?, tensor);
        }
        let patterns = Weights::from_bytes(contents).map_err(|cause| FileError::Patterns(Box::new(cause)))?;
        Ok(Self::new(codebook, layers, Arc::new(patterns)))
    }
}
