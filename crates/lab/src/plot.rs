//! Line plots as SVG.

use std::fmt::Write;

const PANEL_WIDTH: f32 = 320.0;
const PANEL_HEIGHT: f32 = 220.0;
const MARGIN: f32 = 60.0;
const COLORS: [&str; 4] = ["steelblue", "firebrick", "seagreen", "darkorange"];

/// Its text is ours, and is not escaped.
pub struct Panel {
    pub title: &'static str,
    /// What the number at the end of the horizontal axis counts. That axis starts at zero.
    pub x_unit: &'static str,
    /// Digits after the point on each axis.
    pub decimals: [usize; 2],
    pub series: Vec<Series>,
}

pub struct Series {
    pub name: &'static str,
    pub points: Vec<[f32; 2]>,
}

/// The panels side by side.
pub fn svg(panels: &[Panel]) -> String {
    let width = panels.len() as f32 * (PANEL_WIDTH + MARGIN) + MARGIN;
    let height = PANEL_HEIGHT + 2.0 * MARGIN;
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">
<rect width="100%" height="100%" fill="white"/>
"#
    );
    for (at, panel) in panels.iter().enumerate() {
        let left = MARGIN + at as f32 * (PANEL_WIDTH + MARGIN);
        let _ = write!(svg, "<g transform=\"translate({left},{MARGIN})\">\n{}</g>\n", panel.contents());
    }
    svg + "</svg>\n"
}

impl Panel {
    fn contents(&self) -> String {
        let Self { title, x_unit, decimals: [x_decimals, y_decimals], series } = self;
        let points = || series.iter().flat_map(|series| &series.points);
        let right = points().map(|[x, _]| *x).fold(0.0, f32::max);
        let low = points().map(|[_, y]| *y).reduce(f32::min).unwrap_or(0.0);
        let high = points().map(|[_, y]| *y).fold(low, f32::max);
        let place = |[x, y]: &[f32; 2]| {
            let across = PANEL_WIDTH * x / right.max(f32::EPSILON);
            let down = PANEL_HEIGHT * (high - y) / (high - low).max(f32::EPSILON);
            format!("{across:.1},{down:.1}")
        };
        let mut legend = Vec::new();
        let mut lines = String::new();
        for (Series { name, points }, color) in series.iter().zip(COLORS) {
            legend.push(format!(r#"<tspan fill="{color}">{name}</tspan>"#));
            let points = points.iter().map(place).collect::<Vec<_>>().join(" ");
            let _ = writeln!(
                lines,
                r#"<polyline points="{points}" fill="none" stroke="{color}" stroke-width="2"/>"#
            );
        }
        let legend = legend.join(", ");
        format!(
            r#"<rect width="{PANEL_WIDTH}" height="{PANEL_HEIGHT}" fill="none" stroke="silver"/>
<text y="-12">{title}: {legend}</text>
<text x="-4" y="4" text-anchor="end">{high:.y_decimals$}</text>
<text x="-4" y="{PANEL_HEIGHT}" text-anchor="end">{low:.y_decimals$}</text>
<text x="{PANEL_WIDTH}" y="{PANEL_HEIGHT}" dy="16" text-anchor="end">{right:.x_decimals$} {x_unit}</text>
{lines}"#
        )
    }
}
