//! The loss curves as an SVG picture.

use super::{Epoch, Means};

const PANEL: (f32, f32) = (320.0, 220.0);
const MARGIN: f32 = 60.0;

pub fn svg(epochs: &[Epoch]) -> String {
    let (width, height) = (2.0 * PANEL.0 + 3.0 * MARGIN, PANEL.1 + 2.0 * MARGIN);
    let value = panel(epochs, "Value", MARGIN, |means| means.value);
    let policy = panel(epochs, "Policy", PANEL.0 + 2.0 * MARGIN, |means| means.policy);
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
{value}{policy}</svg>
"#
    )
}

fn panel(epochs: &[Epoch], title: &str, left: f32, loss: fn(Means) -> f32) -> String {
    let series: [Vec<f32>; 2] = [
        epochs.iter().map(|epoch| loss(epoch.training)).collect(),
        epochs.iter().map(|epoch| loss(epoch.held_out)).collect(),
    ];
    let (low, high) =
        series.iter().flatten().fold((f32::MAX, f32::MIN), |(low, high), &y| (low.min(y), high.max(y)));
    let ((width, height), count) = (PANEL, epochs.len());
    let [training, held_out] = series.map(|losses| {
        let point = |(epoch, y): (usize, &f32)| {
            format!(
                "{:.1},{:.1}",
                width * (epoch + 1) as f32 / count as f32,
                height * (high - y) / (high - low).max(1e-6)
            )
        };
        losses.iter().enumerate().map(point).collect::<Vec<_>>().join(" ")
    });
    format!(
        r#"<g transform="translate({left},{MARGIN})">
<rect width="{width}" height="{height}" fill="none" stroke="silver"/>
<text y="-12">{title} loss: <tspan fill="steelblue">training</tspan>, <tspan fill="firebrick">held out</tspan></text>
<text x="-4" y="4" text-anchor="end">{high:.4}</text><text x="-4" y="{height}" text-anchor="end">{low:.4}</text>
<text x="{width}" y="{height}" dy="16" text-anchor="end">epoch {count}</text>
<polyline points="{training}" fill="none" stroke="steelblue" stroke-width="2"/>
<polyline points="{held_out}" fill="none" stroke="firebrick" stroke-width="2"/>
</g>
"#
    )
}
