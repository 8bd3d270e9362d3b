//! The losses that the trainers lower.

/// The cross-entropy of a logit against a target probability, and its derivative.
pub fn logistic_loss(logit: f32, target: f32) -> (f32, f32) {
    let loss = logit.max(0.0) - logit * target + (-logit.abs()).exp().ln_1p();
    (loss, 1.0 / (1.0 + (-logit).exp()) - target)
}

/// The cross-entropy of a softmax against `target`: places in `logits` with shares that add up to 1.
/// Turns `logits` into its derivatives, times `weight`.
#[inline(always)]
pub fn softmax_loss(logits: &mut [f32], target: &[(usize, f32)], weight: f32) -> f32 {
    let top = logits.iter().copied().fold(f32::MIN, f32::max);
    let shortfall: f32 = target.iter().map(|&(at, share)| share * (top - logits[at])).sum();
    let mut total = 0.0;
    for logit in logits.iter_mut() {
        *logit = (*logit - top).max(-16.0).exp();
        total += *logit;
    }
    logits.iter_mut().for_each(|share| *share *= weight / total);
    target.iter().for_each(|&(at, share)| logits[at] -= weight * share);
    shortfall + total.ln()
}

/// The pinball loss, which is least where `estimate` is that `quantile` of the targets, and its derivative.
pub fn quantile_loss(estimate: f32, target: f32, quantile: f32) -> (f32, f32) {
    let gradient = f32::from(target < estimate) - quantile;
    (gradient * (estimate - target), gradient)
}
