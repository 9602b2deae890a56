//! Ground from formulas: the heights of a terrain, a surface, and where a material lies on either.

use std::fmt::Write;

use truestep::{Real, Vec3, limits, math};
use truestep_game::logic::{Op, Operator};

use super::most;
use crate::error::Result;
use crate::formula::{Unknowns, evaluate};
use crate::heightmap::HeightMap;
use crate::source::{Allowed, Table, Value};
use crate::work;

/// The most samples along a side.
const SIDE: Allowed<'_, u32> = Allowed(2..=1025, "");

/// A `where`: whether a material lies at a place.
pub(super) struct Region(Vec<Op>);

impl Region {
    pub(super) fn read(value: &Value<'_>) -> Result<Self> {
        value
            .formula(&mut Unknowns(&["x", "y", "z", "slope", "u", "v"]))
            .map(Self)
    }

    /// That of trying so many cells.
    pub(super) fn work(&self, cells: usize) -> u64 {
        work::of(cells, work::CELL + work::of(self.0.len(), work::OP))
    }

    /// Whether it has the middle of a quadrilateral, whose corners go round it.
    pub(super) fn has(&self, corners: [Vec3; 4], [u, v]: [Real; 2]) -> bool {
        let middle = corners
            .into_iter()
            .fold(Vec3::ZERO, |sum, corner| sum + corner);
        let [x, y, z] = middle.to_array().map(|part| part / 4);
        let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]);
        let slope =
            Operator::Atan2.apply(&[Operator::Hypot.apply(&[normal.x, normal.z]), normal.y]);
        evaluate(&self.0, &[x, y, z, slope, u, v]) != 0
    }
}

/// `heightmap = { samples, y }`, about a centre. With the heights of its black and its white, unless those are given.
pub(super) fn heights(
    table: &Table<'_>,
    centre: Vec3,
    cell: [Real; 2],
    range: Option<[Real; 2]>,
) -> Result<(HeightMap, [Real; 2])> {
    table.allow(&["samples", "y"])?;
    let [columns, rows] = table.require("samples")?.counts(SIDE)?;
    let formula = table.require("y")?;
    let ops = formula.formula(&mut Unknowns(&["x", "z"]))?;
    formula.spend(work::of(ops.len(), work::OP * u64::from(columns * rows)))?;
    let along = |middle: Real, cell: Real, count: u32, index: u32| {
        middle.saturating_add(
            cell.saturating_mul_int(2 * i64::from(index) + 1 - i64::from(count)) / 2,
        )
    };
    let allowed = Allowed(range.map_or(limits::HEIGHT, |[low, high]| low..=high), "m");
    let height = |index: u32| {
        let [x, z] = [
            along(centre.x, cell[0], columns, index % columns),
            along(centre.z, cell[1], rows, index / columns),
        ];
        match evaluate(&ops, &[x, z]) {
            y if allowed.0.contains(&y) && limits::HEIGHT.contains(&y) => Ok(y),
            y => Err(formula.refuse(format_args!(
                "it gives {y:.2} at x = {x}, z = {z}, and {allowed}"
            ))),
        }
    };
    let heights: Vec<Real> = (0..columns * rows).map(height).collect::<Result<_>>()?;
    let bounds = heights
        .iter()
        .fold([Real::MAX, Real::MIN], |[low, high], &y| {
            [low.min(y), high.max(y)]
        });
    let [low, high] = range.unwrap_or(bounds);
    let level = |y: &Real| {
        let share = math::div(y.saturating_sub(low), high.saturating_sub(low)).unwrap_or_default();
        (share * 65_535).round().to_num::<u16>().to_le_bytes()
    };
    let samples = heights.iter().flat_map(level).collect();
    Ok((
        HeightMap {
            columns,
            rows,
            samples,
        },
        [low, high],
    ))
}

/// `surface = { samples, u, v, x, y, z, patches }`, as the text of an OBJ file, so that it is a model like any other.
pub(super) fn surface(table: &Table<'_>) -> Result<String> {
    table.allow(&["samples", "u", "v", "x", "y", "z", "patches"])?;
    let [columns, rows] = table
        .require("samples")?
        .counts(SIDE)?
        .map(|count| count as usize);
    let ranges: [[Real; 2]; 2] = [table.require("u")?.to()?, table.require("v")?.to()?];
    // In halves, for the middles of faces.
    let parameters = |halves: [usize; 2]| {
        [0, 1].map(|axis| {
            let share = Real::from_num(halves[axis]) / (2 * ([columns, rows][axis] as i64 - 1));
            Operator::Mix.apply(&[ranges[axis][0], ranges[axis][1], share])
        })
    };
    let formula = |key| table.require(key)?.formula(&mut Unknowns(&["u", "v"]));
    let formulas = [formula("x")?, formula("y")?, formula("z")?];
    let ops = formulas.iter().map(Vec::len).sum();
    table.spend(work::of(
        columns * rows,
        work::SURFACE_SAMPLE + work::of(ops, work::OP),
    ))?;
    let mut patches = Vec::new();
    for patch in table.tables("patches", most::PATCHES)? {
        patch.allow(&["where", "material"])?;
        let region = Region::read(&patch.require("where")?)?;
        patch.spend(region.work(columns * rows))?;
        patches.push((region, patch.require("material")?.to::<&str>()?));
    }

    let (mut text, mut points) = (String::new(), Vec::new());
    for index in 0..columns * rows {
        let [u, v] = parameters([2 * (index % columns), 2 * (index / columns)]);
        let point = formulas.each_ref().map(|ops| evaluate(ops, &[u, v]));
        if let Some(part) = point
            .into_iter()
            .find(|part| !limits::VERTEX.contains(part))
        {
            let allowed = Allowed(limits::VERTEX, "m");
            return Err(table.error(format_args!(
                "it reaches {part:.0} m at u = {u:.2}, v = {v:.2}, and {allowed}"
            )));
        }
        // To a tenth of a millimetre, so that edges which meet are joined.
        let [x, y, z] = point.map(|part| (part * 10_000).round().to_num::<i64>());
        _ = writeln!(text, "v {x}e-4 {y}e-4 {z}e-4");
        points.push(Vec3::from(point));
    }
    let mut faces = vec![String::new(); patches.len() + 1];
    for first in (0..columns * (rows - 1)).filter(|first| first % columns < columns - 1) {
        let corners = [first, first + columns, first + columns + 1, first + 1];
        let middle = parameters([2 * (first % columns) + 1, 2 * (first / columns) + 1]);
        let patch = patches
            .iter()
            .rposition(|(region, _)| region.has(corners.map(|corner| points[corner]), middle));
        let [a, b, c, d] = corners.map(|corner| corner + 1);
        _ = writeln!(
            faces[patch.map_or(0, |patch| patch + 1)],
            "f {a} {b} {c}\nf {a} {c} {d}"
        );
    }
    text += &faces[0];
    for ((_, material), own) in patches.iter().zip(&faces[1..]) {
        _ = write!(
            text,
            "usemtl {}\n{own}",
            material.replace(char::is_control, " ")
        );
    }
    Ok(text)
}
