//! Draws the desktop ratios beside their goals, as SVG.

/// Truestep's time for a scene, and its goal, as multiples of Rapier's.
pub struct Bar {
    pub scene: &'static str,
    pub ratio: f64,
    pub goal: f64,
}

// In pixels.
const WIDTH: usize = 640;
const LEFT: f64 = 100.0;
const LONGEST: f64 = 360.0;
const TOP: usize = 64;
const PITCH: usize = 32;
const THICKNESS: usize = 18;

const MET: &str = "#2b7bba";
const MISSED: &str = "#d9822b";

pub fn svg(bars: &[Bar]) -> String {
    let most = bars
        .iter()
        .map(|bar| bar.ratio.max(bar.goal))
        .fold(1.0, f64::max);
    let x = |ratio: f64| (LEFT + LONGEST * ratio / most).round();
    let (bottom, peer) = (TOP + PITCH * bars.len(), x(1.0));
    let (height, above) = (bottom + 8, TOP - 12);
    // Its own background keeps it readable on a dark page.
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" font-family="sans-serif" font-size="13">
<rect width="100%" height="100%" fill="white"/>
<text x="16" y="22" font-weight="bold">Time of a step, as a multiple of Rapier's. A black mark is the goal.</text>
<text x="{peer}" y="{}" text-anchor="middle" fill="dimgray">Rapier</text>
<path d="M{peer} {above}V{bottom}" stroke="dimgray" stroke-dasharray="3"/>
"#,
        above - 4
    );
    for (index, &Bar { scene, ratio, goal }) in bars.iter().enumerate() {
        let y = TOP + PITCH * index;
        let (baseline, length, mark) = (y + THICKNESS - 4, x(ratio) - LEFT, x(goal));
        let colour = if ratio <= goal { MET } else { MISSED };
        let (figures, verdict) = (x(most) + 16.0, super::verdict(ratio <= goal));
        svg += &format!(
            r#"<text x="16" y="{baseline}">{scene}</text>
<rect x="{LEFT}" y="{y}" width="{length}" height="{THICKNESS}" fill="{colour}"/>
<path d="M{mark} {}v{}" stroke="black" stroke-width="3"/>
<text x="{figures}" y="{baseline}">{ratio:.2} (goal {goal:.1}, {verdict})</text>
"#,
            y - 3,
            THICKNESS + 6
        );
    }
    svg + "</svg>\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bars_and_goals_share_one_scale_and_a_miss_shows() {
        let (scene, goal) = ("scene", 1.0);
        let svg = svg(&[0.5, 2.0].map(|ratio| Bar { scene, ratio, goal }));
        assert!(svg.contains(&format!(r#"width="90" height="18" fill="{MET}""#)));
        assert!(svg.contains(&format!(r#"width="360" height="18" fill="{MISSED}""#)));
        assert!(svg.contains(r#"d="M280 61v24""#));
    }
}
