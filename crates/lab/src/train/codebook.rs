//! The codebook as it is trained.
//!
//! A row is its starting value plus several terms, most of them shared with like shapes, so that a rare shape
//! inherits a sensible row.

use std::collections::HashMap;

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};
use fastrand::Rng;
use rayon::prelude::*;

use super::algebra::{add, vectorised};
use super::noise::randomise;
use super::pass::FloatRow;
use crate::adam::Step;
use fivefold_core::eval::nnue::{CHANNELS, ROW_ONE, Row, Shape};
use fivefold_core::threat::{Classifier, LineClass, ray, ray_id};
use fivefold_rules::{Color, Rule};

const MAX_ROW: f32 = i8::MAX as f32 / ROW_ONE as f32;
const SHARED_DECAY: f32 = 0.02;
/// A row's own term has few samples behind it, so it moves slowly and is pulled hard towards nothing.
const OWN_RATE: f32 = 0.3;
const OWN_DECAY: f32 = 1.0;
/// A thread takes this many rows or terms at a time.
const BLOCK: usize = 128;

/// What rows have in common.
#[derive(PartialEq, Eq, Hash)]
enum SharedTerm {
    /// Both sides' line classes, and the codebook.
    Classes([u8; 2], usize),
    /// One side's stones and obstacles, and which side that is.
    Stones([usize; 2], usize),
    /// The cells on one side.
    Ray(usize),
}

/// The terms of a row. One without a stone has none.
type RowTerms = ArrayVec<u32, 6>;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Term {
    weights: [f32; CHANNELS],
    /// Adam's.
    means: [f32; CHANNELS],
    squares: [f32; CHANNELS],
}

pub struct Codebook {
    pub start: Vec<Row>,
    /// Each row's own, and then the shared ones.
    pub terms: Vec<Term>,
    terms_by_row: Vec<RowTerms>,
    /// For each term, the rows that it is part of.
    users: Vec<Vec<u32>>,
    /// Of the rows, over all threads.
    gradients: Vec<FloatRow>,
}

impl Codebook {
    pub fn new(start: Vec<Row>) -> Self {
        let (terms_by_row, term_count) = terms_by_row(start.len() / Shape::ROWS);
        let mut users = vec![Vec::new(); term_count];
        for (row, row_terms) in (0..).zip(&terms_by_row) {
            row_terms.iter().for_each(|&term| users[term as usize].push(row));
        }
        Self {
            terms: bytemuck::zeroed_vec(term_count),
            gradients: bytemuck::zeroed_vec(start.len()),
            start,
            terms_by_row,
            users,
        }
    }

    pub fn randomise(&mut self, rng: &mut Rng) {
        for shared in &mut self.terms[self.start.len()..] {
            randomise(&mut shared.weights, 0.08, rng);
        }
    }

    /// Takes step `number` against the sum of `parts`.
    pub fn step(&mut self, parts: &[&[FloatRow]], number: u32, rate: f32) {
        in_blocks(
            &mut self.gradients,
            #[inline(always)]
            |row, sum| {
                sum.0 = [0.0; CHANNELS];
                for part in parts {
                    add(&mut sum.0, &part[row].0);
                }
            },
        );
        let own = Step::new(number, rate * OWN_RATE, OWN_DECAY);
        let shared = Step::new(number, rate, SHARED_DECAY);
        in_blocks(
            &mut self.terms,
            #[inline(always)]
            |at, Term { weights, means, squares }| {
                let mut gradients = [0.0; CHANNELS];
                for &row in &self.users[at] {
                    add(&mut gradients, &self.gradients[row as usize].0);
                }
                let step = if at < self.start.len() { own } else { shared };
                step.apply(weights, &gradients, [means, squares]);
            },
        );
    }

    pub fn compose(&self, rows: &mut [FloatRow]) {
        in_blocks(
            rows,
            #[inline(always)]
            |at, row| {
                let mut sum = [0.0; CHANNELS];
                for (sum, &start) in sum.iter_mut().zip(&self.start[at]) {
                    *sum = f32::from(start) / ROW_ONE as f32;
                }
                for &term in &self.terms_by_row[at] {
                    add(&mut sum, &self.terms[term as usize].weights);
                }
                for (weight, sum) in row.0.iter_mut().zip(sum) {
                    *weight = sum.clamp(-MAX_ROW, MAX_ROW);
                }
            },
        );
    }
}

/// Calls `work` with each item and its place, on all threads.
fn in_blocks<T: Send>(items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
    items.par_chunks_mut(BLOCK).enumerate().for_each(|(block, items)| {
        vectorised(
            #[inline(always)]
            || {
                for (at, item) in items.iter_mut().enumerate() {
                    work(block * BLOCK + at, item);
                }
            },
        );
    });
}

/// The terms of each row, and how many terms there are.
fn terms_by_row(books: usize) -> (Vec<RowTerms>, usize) {
    let mut classifier = Classifier::new(Rule::Freestyle, Color::Black);
    let row_count = books * Shape::ROWS;
    let mut terms_by_row = vec![RowTerms::new(); row_count];
    let mut shared = HashMap::new();
    let mut term = |shared_term: SharedTerm| {
        let next = row_count + shared.len();
        *shared.entry(shared_term).or_insert(next as u32)
    };
    for shape in Shape::all().filter(|shape| shape.rays().is_sorted() && shape.rows()[0] != 0) {
        let [own, other]: [(LineClass, [usize; 2]); 2] = Color::BOTH.map(|color| {
            let rays = shape.rays().map(|number| ray(number, color));
            let ids = [ray_id(rays[0]), ray_id(rays[1])];
            (classifier.class([&rays[0], &rays[1]], ids), [ids[0].min(ids[1]), ids[0].max(ids[1])])
        });
        for book in 0..books {
            let row = book * Shape::ROWS + usize::from(shape.rows()[0]);
            terms_by_row[row] = RowTerms::from([
                row as u32,
                term(SharedTerm::Classes([own.0 as u8, other.0 as u8], book)),
                term(SharedTerm::Ray(shape.rays()[0])),
                term(SharedTerm::Ray(shape.rays()[1])),
                term(SharedTerm::Stones(own.1, 0)),
                term(SharedTerm::Stones(other.1, 1)),
            ]);
        }
    }
    (terms_by_row, row_count + shared.len())
}
