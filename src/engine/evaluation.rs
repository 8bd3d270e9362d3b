//! Other weights and kernels than the built-in ones, for comparing them.

use std::str::FromStr;
use std::sync::Arc;

use super::Engine;
use crate::eval::network::Network;
use crate::eval::weights::Weights;
use crate::eval::{EvalConfig, Source};
use crate::simd::Simd;

/// What an engine evaluates with. The default is the embedded networks on the fastest kernels.
#[derive(Clone, Default)]
pub struct Evaluation(EvalConfig);

#[derive(Debug, thiserror::Error)]
pub enum EvaluationError {
    #[error("{0}")]
    BadWeights(String),
    #[error("this processor has only {0}")]
    NoSuchInstructionSet(String),
}

impl Evaluation {
    /// From a network file.
    pub fn network(bytes: &[u8]) -> Result<Self, EvaluationError> {
        let network =
            Network::from_bytes(bytes).map_err(|error| EvaluationError::BadWeights(format!("{error:#}")))?;
        Ok(Self::from_source(Source::Network(Arc::new(network))))
    }

    /// From a file of pattern weights.
    pub fn patterns(bytes: &[u8]) -> Result<Self, EvaluationError> {
        let weights =
            Weights::from_bytes(bytes).map_err(|error| EvaluationError::BadWeights(format!("{error:#}")))?;
        Ok(Self::from_source(Source::Patterns(Arc::new(weights))))
    }

    pub fn embedded_patterns() -> Self {
        Self::from_source(Source::EmbeddedPatterns)
    }

    pub fn set_instruction_set(&mut self, set: InstructionSet) {
        self.0.simd = set.0;
    }

    fn from_source(source: Source) -> Self {
        Self(EvalConfig { source, ..EvalConfig::default() })
    }
}

/// A set of kernels that this processor can run.
#[derive(Clone, Copy, Default)]
pub struct InstructionSet(Simd);

impl FromStr for InstructionSet {
    type Err = EvaluationError;

    fn from_str(name: &str) -> Result<Self, EvaluationError> {
        Simd::available().find(|simd| simd.name() == name).map(Self).ok_or_else(|| {
            let names: Vec<_> = Simd::available().map(Simd::name).collect();
            EvaluationError::NoSuchInstructionSet(names.join(", "))
        })
    }
}

impl Engine {
    pub(crate) fn with_evaluation(evaluation: Evaluation) -> Self {
        Self { eval_config: evaluation.0, ..Self::new() }
    }
}
