use fastrand::Rng;

use super::pass::POLICY_WEIGHT;
use super::*;
use crate::engine::Engine;
use crate::eval::network::features::Tiling;
use crate::eval::{EvalConfig, PRIOR_UNIT, RatedMove, Source, VALUE_UNIT};
use crate::game::Size;
use crate::lab::{labels, selfplay};
use crate::threat::{RuleKind, for_rule};

fn games(rule: Rule, size: &str, count: u32) -> Vec<Record> {
    let plan = selfplay::Plan {
        rule,
        size: size.parse::<Size>().unwrap(),
        nodes: 200,
        seed: 1,
        games: count,
        jobs: 1,
    };
    (0..count).map(|index| selfplay::play(&mut Engine::new(), &plan, index).unwrap()).collect()
}

#[test]
fn gradients_match_finite_differences() {
    const STEP: f32 = 2e-3;
    let rng = &mut Rng::with_seed(1);
    let mut weights = Learner::new(Rule::Renju, None, rng).weights;
    let patterns = Network::embedded(Rule::Renju).patterns.clone();
    let samples: Vec<_> = games(Rule::Renju, "12x9", 2)
        .iter()
        .flat_map(|record| Sample::all_of(record, &patterns))
        .take(16)
        .collect();
    let loss = |weights: &Tensors, mut gradients: Option<&mut Tensors>| {
        let mut pass = Pass::new(weights);
        let losses = samples.iter().map(|sample| pass.learn(sample, gradients.as_deref_mut()));
        losses
            .map(|losses| f64::from(losses.outcome) + f64::from(POLICY_WEIGHT * losses.policy.unwrap_or(0.0)))
            .sum::<f64>()
    };
    let mut gradients = Tensors::zeroed(2);
    loss(&weights, Some(&mut gradients));
    let tensors: [fn(&mut Tensors) -> &mut [f32]; 15] = [
        |all| bytemuck::cast_slice_mut(&mut all.rows),
        |all| &mut all.layers.cell_bias,
        |all| all.layers.tile.as_flattened_mut(),
        |all| &mut all.layers.tile_bias,
        |all| all.layers.first.as_flattened_mut(),
        |all| &mut all.layers.first_bias,
        |all| all.layers.second.as_flattened_mut(),
        |all| &mut all.layers.second_bias,
        |all| all.layers.outcome.as_flattened_mut(),
        |all| &mut all.layers.outcome_bias,
        |all| &mut all.layers.outcome_shortcut,
        |all| all.layers.policy.as_flattened_mut().as_flattened_mut(),
        |all| &mut all.layers.policy_shortcut,
        |all| all.layers.board_policy.as_flattened_mut(),
        |all| all.layers.tile_policy.as_flattened_mut(),
    ];
    for (number, tensor) in tensors.into_iter().enumerate() {
        let mut slopes: Vec<_> = tensor(&mut gradients).iter().copied().enumerate().collect();
        slopes.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let (mut error, mut size) = (0.0, 0.0);
        for &(at, slope) in slopes.iter().take(12) {
            let original = tensor(&mut weights)[at];
            let [above, below, _] = [STEP, -STEP, 0.0].map(|step| {
                tensor(&mut weights)[at] = original + step;
                loss(&weights, None)
            });
            error += ((above - below) / f64::from(2.0 * STEP) - f64::from(slope)).abs();
            size += f64::from(slope.abs());
        }
        // A step that crosses the bend of a rectifier costs a little accuracy.
        assert!(error < 0.05 * size, "tensor {number}: off by {error} in {size}");
    }
}

#[test]
fn integer_inference_matches_the_trainer() {
    fn check<R: RuleKind>(record: &Record) -> usize {
        let embedded = Network::embedded(record.rule);
        let learner = Learner::new(record.rule, Some(&embedded), &mut Rng::with_seed(0));
        let network = Arc::new(learner.network(embedded.patterns.clone()));
        assert!(network.to_bytes() == embedded.to_bytes());
        let (eval_config, mut pass, mut checked) = (
            EvalConfig { source: Source::Network(network), ..EvalConfig::default() },
            Pass::new(&learner.weights),
            0,
        );
        let mut errors = Vec::new();
        labels::for_each::<R>(record, |position, label| {
            let value = pass.forward(&Sample::new(
                position,
                &label,
                &Tiling::new(record.size),
                &embedded.patterns,
                false,
            ));
            let mut evaluator = eval_config.evaluator(position, record.rule, record.size);
            let integer = evaluator.value(position);
            assert!(
                (integer as f32 / VALUE_UNIT as f32 - value.clamp(-15.0, 15.0)).abs() < 0.08,
                "{integer} {value}"
            );
            let mut moves: Vec<_> = label.moves.iter().map(|&cell| RatedMove::new(cell, 0)).collect();
            evaluator.rate_moves(position, label.threatened, &mut moves);
            let priors = moves.iter().map(|rated| rated.prior() as f32 / PRIOR_UNIT as f32);
            errors.extend(priors.zip(&pass.logits).map(|(prior, logit)| (prior - logit).abs()));
            checked += 1;
        });
        // The policy's weights are rounded down, which shows only at the rare cell whose sums are huge.
        let worst = errors.iter().copied().fold(0.0, f32::max);
        let mean = errors.iter().sum::<f32>() / errors.len().max(1) as f32;
        assert!(mean < 0.025 && worst < 0.2, "{mean} {worst}");
        checked
    }
    for (rule, size) in Rule::ALL.into_iter().zip(["20", "15", "15", "22x9", "12"]) {
        assert!(games(rule, size, 3).iter().map(|record| for_rule!(rule, check(record))).sum::<usize>() > 10);
    }
}

#[test]
fn training_lowers_the_loss_and_repeats() {
    let records = games(Rule::Freestyle, "10", 40);
    let plan = Plan {
        rule: Rule::Freestyle,
        start: None,
        patterns: Arc::new(crate::lab::fit::seed_weights()),
        epochs: 12,
        rate: 0.03,
        seed: 3,
    };
    let [first, second] = [(); 2].map(|()| {
        let mut last = None;
        run(&plan, &records, |network, epochs| {
            last = Some((network.to_bytes(), epochs.to_vec()));
            Ok(())
        })
        .unwrap();
        last.unwrap()
    });
    assert!(first.0 == second.0);
    let (before, after) = (first.1[0].training, first.1[11].training);
    assert!(after.value < before.value && after.policy < before.policy, "{before:?} {after:?}");
}
