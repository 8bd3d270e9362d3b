//! The losses of many samples.

use super::pass::Losses;

/// Mean cross-entropies.
#[derive(Clone, Copy, Debug, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Means {
    pub value: f32,
    pub policy: f32,
    pub unmixed_policy: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Epoch {
    pub training: Means,
    pub held_out: Means,
}

/// The sum of each loss, and the number of samples in it.
#[derive(Default)]
pub struct Totals {
    value: f64,
    policy: f64,
    unmixed_policy: f64,
    value_count: usize,
    policy_count: usize,
}

impl From<Losses> for Totals {
    fn from(losses: Losses) -> Self {
        let [unmixed_policy, policy] = losses.policy.unwrap_or_default().map(f64::from);
        let policy_count = usize::from(losses.policy.is_some());
        Self { value: losses.value.into(), policy, unmixed_policy, value_count: 1, policy_count }
    }
}

impl std::ops::AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.value += other.value;
        self.policy += other.policy;
        self.unmixed_policy += other.unmixed_policy;
        self.value_count += other.value_count;
        self.policy_count += other.policy_count;
    }
}

impl std::iter::Sum for Totals {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut totals = Self::default();
        parts.for_each(|part| totals += part);
        totals
    }
}

impl Totals {
    pub fn means(&self) -> Means {
        let mean = |sum: f64, count: usize| (sum / count.max(1) as f64) as f32;
        Means {
            value: mean(self.value, self.value_count),
            policy: mean(self.policy, self.policy_count),
            unmixed_policy: mean(self.unmixed_policy, self.policy_count),
        }
    }
}
