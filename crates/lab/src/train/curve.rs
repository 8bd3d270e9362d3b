//! The loss curves as an SVG picture.

use super::{Epoch, Means};
use crate::plot::{self, Panel, Series};

pub fn svg(epochs: &[Epoch]) -> String {
    let panel = |title, loss: fn(Means) -> f32| {
        let series = |name, means: fn(&Epoch) -> Means| Series {
            name,
            points: (1..=u16::MAX)
                .zip(epochs)
                .map(|(number, epoch)| [number.into(), loss(means(epoch))])
                .collect(),
        };
        let series =
            vec![series("training", |epoch| epoch.training), series("held out", |epoch| epoch.held_out)];
        Panel { title, x_unit: "epochs", decimals: [0, 4], series }
    };
    plot::svg(&[panel("Value loss", |means| means.value), panel("Policy loss", |means| means.policy)])
}
