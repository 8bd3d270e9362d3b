use std::sync::Arc;

use super::*;
use crate::games::Record;
use crate::{labels, selfplay};
use fivefold_core::eval::nnue::{Layers, Network, SHORTLIST_GAP, Widths};
use fivefold_core::eval::{EvalConfig, PRIOR_UNIT, RatedMove, Source, StaticEval, VALUE_UNIT};
use fivefold_core::simd::Portable;
use fivefold_core::threat::{RuleKind, for_rule};
use fivefold_engine::Engine;
use fivefold_rules::{Rule, Size};

/// It stays as it is, so that a new network changes no test of the trainer.
fn fixed_network() -> Arc<Network> {
    Arc::new(Network::from_bytes(include_bytes!("../../../../tests/fixtures/v4.net")).unwrap())
}

fn games(rule: Rule, size: &str, count: u32) -> Vec<Record> {
    let plan =
        crate::Plan { rule, size: size.parse::<Size>().unwrap(), nodes: 200, seed: 1, count: 0, jobs: 1 };
    let mut engine = Engine::with_evaluation(fixed_network().into());
    (0..count).map(|index| selfplay::play(&mut engine, &plan, index).unwrap()).collect()
}

/// The codebook, then each of the layers' tensors.
fn tensor(all: &mut Tensors, number: usize) -> Vec<&mut f32> {
    match number.checked_sub(1) {
        None => all.rows.iter_mut().flat_map(|row| &mut row.0).collect(),
        Some(at) => all.layers.0.tensors(Widths::FULL).into_iter().nth(at).unwrap(),
    }
}

#[test]
fn gradients_match_finite_differences() {
    const STEP: f32 = 1e-3;
    let rng = &mut Rng::with_seed(1);
    let patterns = fixed_network().patterns.clone();
    let mut weights = Learner::from_noise(Rule::Renju, patterns.clone(), rng).weights;
    weights.layers.0.mixing.output.fill_with(|| rng.f32() - 0.5);
    // With flat priors every move is on the shortlist, so no step can move one across its edge.
    weights.layers.0.policy_shortcut = [0.02; 2];
    let records = games(Rule::Renju, "12x9", 4);
    let mut samples: Vec<_> =
        records.iter().flat_map(|record| Sample::all_of(record, &patterns)).take(12).collect();
    // The gradient leaves out how the value moves the uncertainties' targets. Against such scores it hardly does.
    samples.iter_mut().zip([1e3, -1e3, 1e3].iter().cycle()).for_each(|(sample, &score)| sample.score = score);
    let Layers { plain, refined, from_moves, .. } = &mut weights.layers.0;
    for matrix in [&mut plain.uncertainty[..], &mut refined.uncertainty, from_moves] {
        matrix.as_flattened_mut().fill_with(|| rng.f32() - 0.5);
    }
    let loss = |weights: &Tensors, mut gradients: Option<&mut Tensors>| {
        let mut pass = Pass::new(weights);
        let losses = samples.iter().map(|sample| pass.learn(Portable, sample, gradients.as_deref_mut()));
        losses.map(|losses| f64::from(losses.objective)).sum::<f64>()
    };
    let mut gradients = Tensors::zeroed(weights.rows.len());
    loss(&weights, Some(&mut gradients));
    for number in 0..=weights.layers.0.tensors(Widths::FULL).len() {
        let mut gradients: Vec<_> =
            tensor(&mut gradients, number).into_iter().map(|gradient| *gradient).enumerate().collect();
        gradients.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
        let mut error = 0.0;
        let mut size = 0.0;
        for &(at, gradient) in gradients.iter().take(4) {
            let original = *tensor(&mut weights, number)[at];
            let [above, below] = [STEP, -STEP].map(|step| {
                *tensor(&mut weights, number)[at] = original + step;
                loss(&weights, None)
            });
            *tensor(&mut weights, number)[at] = original;
            error += ((above - below) / f64::from(2.0 * STEP) - f64::from(gradient)).abs();
            size += f64::from(gradient.abs());
        }
        // A step that crosses the bend of a rectifier costs a little accuracy.
        assert!(error < 0.05 * size, "tensor {number}: off by {error} in {size}");
    }
}

#[test]
fn integer_inference_matches_the_trainer() {
    fn assert_close(eval: StaticEval, outputs: &pass::Outputs) {
        let value = outputs.log_odds().clamp(-15.0, 15.0);
        assert!((eval.value as f32 / VALUE_UNIT as f32 - value).abs() < 0.1, "{eval:?} {value}");
        for (rounded, exact) in [eval.downside, eval.upside].into_iter().zip(outputs.uncertainties()) {
            let ratio = rounded.distance() as f32 / (exact * VALUE_UNIT as f32).clamp(39.0, 440.0);
            assert!((0.8..1.25).contains(&ratio), "{rounded:?} {exact}");
        }
    }

    /// Returns the error in each prior.
    fn check<R: RuleKind>(record: &Record, network: &Arc<Network>, weights: &Tensors) -> Vec<f32> {
        let eval_config = EvalConfig { source: Source::Network(network.clone()), ..EvalConfig::default() };
        let mut pass = Pass::new(weights);
        let mut samples = Sample::all_of(record, &network.patterns).into_iter();
        let mut errors = Vec::new();
        labels::for_each::<R>(record, |position, label| {
            pass.forward(Portable, &samples.next().unwrap());
            let mut evaluator = eval_config.evaluator(position, record.rule, record.size);
            assert_close(evaluator.static_eval(position), &pass.plain);

            let mut moves: Vec<_> = label.moves.iter().map(|&cell| RatedMove::new(cell, 0)).collect();
            evaluator.rate_moves(position, label.threatened, &mut moves);
            let floor = moves.iter().max().unwrap().prior() - SHORTLIST_GAP;
            let unmixed = moves.clone();
            evaluator.mix_priors(position, label.threatened, &mut moves);
            // Rounding may move one across the edge of the shortlist.
            let is_clear = |unmixed: &RatedMove| (unmixed.prior() - floor).abs() > PRIOR_UNIT / 4;
            if unmixed.iter().all(is_clear) {
                assert_close(evaluator.refined_eval(position).unwrap(), &pass.refined);
            }
            for ((rated, unmixed), logit) in moves.iter().zip(&unmixed).zip(&pass.logits) {
                if is_clear(unmixed) {
                    errors.push((rated.prior() as f32 / PRIOR_UNIT as f32 - logit).abs());
                }
            }
        });
        errors
    }
    let mixing = Network::from_bytes(include_bytes!("../../../../tests/fixtures/v5.net")).unwrap();
    assert!(mixing.has_mixing() && mixing.refines());
    for (rule, size) in Rule::ALL.into_iter().zip(["20", "15", "15", "22x9", "12"]) {
        let learner = Learner::from_network(rule, &mixing, &mut Rng::with_seed(0));
        let embedded = Arc::new(learner.network());
        assert!(rule == Rule::Renju || embedded.to_bytes() == mixing.to_bytes());
        let records = games(rule, size, 3);
        let errors =
            records.iter().flat_map(|record| for_rule!(rule, check(record, &embedded, &learner.weights)));
        let errors: Vec<f32> = errors.collect();
        // The policy's weights are rounded down, which shows only at the rare cell whose sums are huge.
        let worst = errors.iter().copied().fold(0.0, f32::max);
        let mean = errors.iter().sum::<f32>() / errors.len() as f32;
        assert!(errors.len() > 100 && mean < 0.03 && worst < 0.25, "{rule}: {mean} {worst}");
    }
}

#[test]
fn only_a_plan_that_holds_nothing_out_learns_from_every_game() {
    let mut records = games(Rule::Freestyle, "10", 20);
    let whole: Vec<_> = records.iter().map(Record::pack).collect();
    let at = whole.iter().position(PackedRecord::is_held_out).unwrap();
    records[at].turns.truncate(1);
    let cut: Vec<_> = records.iter().map(Record::pack).collect();
    let network = |holds_out, games: &[PackedRecord]| {
        let plan =
            Plan { epochs: 1, rate: 0.03, final_rate: 0.0, batch: 100, seed: 3, threads: 1, holds_out };
        let learner = Learner::from_network(Rule::Freestyle, &fixed_network(), &mut Rng::with_seed(1));
        let mut state = Checkpoint::new(learner, 0);
        run(&plan, games, &mut state, |_| Ok(())).unwrap();
        state.learner.network().to_bytes()
    };
    assert!(network(true, &whole) == network(true, &cut));
    assert!(network(false, &whole) != network(false, &cut));
}

#[test]
fn training_lowers_the_loss_and_resumes_exactly() {
    let records = games(Rule::Freestyle, "10", 40).iter().map(Record::pack).collect::<Vec<_>>();
    let plan =
        Plan { epochs: 12, rate: 0.03, final_rate: 0.0, batch: 100, seed: 3, threads: 3, holds_out: true };
    let start = |seed, games: &[PackedRecord]| {
        let patterns = Arc::new(crate::fit::seed_weights());
        let learner = Learner::from_noise(Rule::Freestyle, patterns, &mut Rng::with_seed(seed));
        Checkpoint::new(learner, plan.fingerprint(games))
    };
    let mut whole = start(1, &records);
    let mut saved = Vec::new();
    run(&plan, &records, &mut whole, |state| {
        if state.epochs.len() == 9 {
            saved = state.bytes();
        }
        Ok(())
    })
    .unwrap();
    let [before, after] = [0, 11].map(|epoch| whole.epochs[epoch].training);
    assert!(after.value < before.value && after.policy < before.policy, "{before:?} {after:?}");

    let mut resumed = start(1, &records).resumed_from(&saved).unwrap();
    assert_eq!(resumed.epochs, whole.epochs[..9]);
    run(&plan, &records, &mut resumed, |_| Ok(())).unwrap();
    assert!(resumed.bytes() == whole.bytes());

    for other in [start(2, &records), start(1, &records[1..])] {
        assert!(other.resumed_from(&saved).err().unwrap().to_string().contains("other games or options"));
    }
}

#[test]
fn most_searches_end_within_a_trained_networks_uncertainties() {
    let network = fixed_network();
    let learner = Learner::from_network(Rule::Freestyle, &network, &mut Rng::with_seed(0));
    let mut pass = Pass::new(&learner.weights);
    let records = games(Rule::Freestyle, "15", 40);
    let samples: Vec<_> =
        records.iter().flat_map(|record| Sample::all_of(record, &network.patterns)).collect();
    let mut within = [0; 2];
    for sample in &samples {
        pass.forward(Portable, sample);
        let error = pass.plain.log_odds().clamp(-sample::DECIDED, sample::DECIDED) - sample.score;
        let [downside, upside] = pass.plain.uncertainties();
        within[0] += usize::from(error <= downside);
        within[1] += usize::from(-error <= upside);
    }
    for count in within {
        assert!((count as f32 / samples.len() as f32 - pass::UNCERTAINTY_QUANTILE).abs() < 0.08, "{count}");
    }
}
