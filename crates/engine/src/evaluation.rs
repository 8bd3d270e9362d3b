//! Other weights and kernels than the built-in ones, for comparing them.

use std::str::FromStr;
use std::sync::Arc;

use super::Engine;
use fivefold_core::eval::nnue::Network;
use fivefold_core::eval::weights::Weights;
use fivefold_core::eval::{EvalConfig, Source};
use fivefold_core::simd::Simd;

/// What an engine evaluates with. The default is the embedded networks on the fastest kernels.
#[derive(Clone, Default)]
pub struct Evaluation(pub(crate) EvalConfig);

/// Why an [`Evaluation`] cannot be had.
#[derive(Debug, thiserror::Error)]
pub enum EvaluationError {
    /// What is wrong with the file.
    #[error("{0}")]
    BadWeights(String),
    /// Those that there are.
    #[error("this processor has only {0}")]
    NoSuchInstructionSet(String),
}

impl Evaluation {
    /// From a network file.
    pub fn network(bytes: &[u8]) -> Result<Self, EvaluationError> {
        let network =
            Network::from_bytes(bytes).map_err(|error| EvaluationError::BadWeights(format!("{error:#}")))?;
        Ok(Arc::new(network).into())
    }

    /// From a file of pattern weights.
    pub fn patterns(bytes: &[u8]) -> Result<Self, EvaluationError> {
        let weights =
            Weights::from_bytes(bytes).map_err(|error| EvaluationError::BadWeights(format!("{error:#}")))?;
        Ok(Self::from_source(Source::Patterns(Arc::new(weights))))
    }

    /// The built-in pattern weights, without a network.
    pub fn embedded_patterns() -> Self {
        Self::from_source(Source::EmbeddedPatterns)
    }

    /// Runs on these kernels. All give the same results.
    pub fn set_instruction_set(&mut self, set: InstructionSet) {
        self.0.simd = set.0;
    }

    fn from_source(source: Source) -> Self {
        Self(EvalConfig { source, ..EvalConfig::default() })
    }
}

impl From<Arc<Network>> for Evaluation {
    fn from(network: Arc<Network>) -> Self {
        Self::from_source(Source::Network(network))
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
    /// An engine that evaluates so, whatever the rule.
    ///
    /// ```
    /// use fivefold::{Engine, Evaluation};
    ///
    /// # let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../weights/renju.net");
    /// let engine = Engine::with_evaluation(Evaluation::network(&std::fs::read(file)?)?);
    /// assert!(Evaluation::network(b"no network").is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn with_evaluation(evaluation: Evaluation) -> Self {
        Self { eval_config: evaluation.0, ..Self::new() }
    }

    /// Its evaluation, as the core takes it.
    pub fn eval_config(&self) -> &EvalConfig {
        &self.eval_config
    }
}
