//! `persp`: a surface seen in perspective.

use super::Options;
use super::axes::tick_labels;
use super::brushes::{Brushes, cycled, draw};
use super::surface::surface;
use super::window::{annotate, begin};
use crate::canvas::contour::Surface;
use crate::canvas::{Anchor, Canvas, Clipping, Colour, Dashes, Label, Lettering, Pen, Point, Rect, Scale};
use crate::eval::prelude::*;
use crate::packages::grdevices::{colours, finite_range};
use nalgebra::{Matrix4, Vector3};

type Place = Vector3<f64>;

struct Camera {
    limits: [[f64; 2]; 3],
    /// From the data's units to those of the box, which is at most 2 long.
    scale: Place,
    /// From the data's units to homogeneous coordinates on the screen.
    matrix: Matrix4<f64>,
}

impl Camera {
    fn new(limits: [[f64; 2]; 3], options: &Options) -> Camera {
        let (centre, mut half) =
            (Place::from(limits.map(|[a, b]| (a + b) / 2.0)), Place::from(limits.map(|[a, b]| (b - a) / 2.0)));
        if !options.flag("scale", true) {
            half = Place::repeat(half.max());
        }
        let scale = Place::new(1.0, 1.0, options.real("expand", 1.0)).component_div(&half);
        let turn = |axis: Place, degrees: f64| Matrix4::new_rotation(axis * degrees.to_radians());
        let (distance, mut lens) = (options.real("d", 1.0), Matrix4::identity());
        lens[(3, 2)] = -distance.recip();
        let stand_back = Matrix4::new_translation(&(Place::z() * -(options.real("r", 3f64.sqrt()) + distance)));
        let rotation = turn(Place::x(), options.real("phi", 15.0))
            * turn(Place::y(), -options.real("theta", 0.0))
            * turn(Place::x(), -90.0);
        let matrix =
            lens * stand_back * rotation * Matrix4::new_nonuniform_scaling(&scale) * Matrix4::new_translation(&-centre);
        Camera { limits, scale, matrix }
    }

    fn project(&self, place: Place) -> Point {
        let seen = self.matrix * place.push(1.0);
        Point::new(seen.x / seen.w, seen.y / seen.w)
    }

    fn on_page(&self, canvas: &Canvas, place: Place) -> Point {
        let Point { x, y } = self.project(place);
        canvas.place(x, y)
    }

    fn depth(&self, place: Place) -> f64 {
        (self.matrix * place.push(1.0)).w
    }

    /// A corner of the box, whose number has a bit for each axis.
    fn corner(&self, number: usize) -> Place {
        Place::from([0, 1, 2].map(|axis| self.limits[axis][number >> axis & 1]))
    }

    /// Whether the face at one end of an axis, which holds this corner, is turned to the viewer.
    fn faces_viewer(&self, axis: usize, corner: usize) -> bool {
        let base = corner & 1 << axis;
        let [a, b, c] = [base, base | 1 << ((axis + 1) % 3), base | 1 << ((axis + 2) % 3)]
            .map(|corner| self.project(self.corner(corner)));
        ((b.x - a.x) * (c.y - a.y) > (b.y - a.y) * (c.x - a.x)) == (base != 0)
    }

    /// Each edge of the box as its axis and its first corner, with how many of its two faces are turned to the viewer.
    fn edges(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        let edges = (0..3)
            .flat_map(|axis| (0..8).filter(move |corner| corner >> axis & 1 == 0).map(move |corner| (axis, corner)));
        edges.map(|(axis, corner)| {
            (axis, corner, (1..3).filter(|step| self.faces_viewer((axis + step) % 3, corner)).count())
        })
    }

    fn edge(&self, canvas: &Canvas, axis: usize, corner: usize) -> [Point; 2] {
        [corner, corner | 1 << axis].map(|corner| self.on_page(canvas, self.corner(corner)))
    }
}

declare!(
    builtin(
        "persp",
        "x, y, z, xlim, ylim, zlim, xlab = NULL, ylab = NULL, zlab = NULL, main = NULL, sub = NULL, theta = 0, \
         phi = 15, r = sqrt(3), d = 1, scale = TRUE, expand = 1, col = \"white\", border = NULL, ltheta = -135, \
         lphi = 0, shade = NA, box = TRUE, axes = TRUE, nticks = 5, ticktype = \"simple\", ...",
        persp
    )
    .generic()
    .invisible()
    .help("Draws a surface in perspective, and returns the viewing matrix.", "persp(volcano, theta = 30, phi = 30)")
);
fn persp(r: &Interp, args: &mut Args) -> Result {
    let (options, (surface, _)) = (Options::checked(args), surface(args, false)?);
    let (mut limits, mut names) = ([[0.0; 2]; 3], Vec::new());
    for (axis, (name, values)) in [("x", &surface.x), ("y", &surface.y), ("z", &surface.z)].into_iter().enumerate() {
        limits[axis] = options.reals(&format!("{name}lim"))?.try_into().unwrap_or(finite_range(values));
        if !(limits[axis][0] < limits[axis][1] && limits[axis].iter().all(|end| end.is_finite())) {
            bail!("invalid '{name}' limits");
        }
        let written = if args.has(name) { args.label(name) } else { name.to_uppercase() };
        let given = super::plotmath::labels(r, options.get(&format!("{name}lab")).unwrap_or(&written.into()))?;
        names.push(given.into_iter().flatten().next().unwrap_or("".into()));
    }
    let (camera, fills) = (Camera::new(limits, &options), colours(r, args.value("col")?)?);
    let seen = Rect::around(&(0..8).map(|corner| camera.project(camera.corner(corner))).collect::<Vec<_>>());
    begin(r, &options.parameters_and("").with("asp", 1.0), [[seen.left, seen.right], [seen.bottom, seen.top]])?;
    let (has_box, is_detailed) =
        (args.flag("box")?, args.choice_of("ticktype", &["simple", "detailed"])? == "detailed");
    draw(r, &options.without("col"), |canvas, brushes| {
        let outline = |canvas: &mut Canvas, in_front: bool, dashes| {
            for (axis, corner, _) in camera.edges().filter(|edge| has_box && (edge.2 == 2) == in_front) {
                canvas.line(&camera.edge(canvas, axis, corner), Pen { dashes, ..canvas.style.pen() });
            }
        };
        outline(canvas, false, Dashes::Solid);
        facets(canvas, &camera, &surface, &fills, brushes, &options);
        outline(canvas, true, Dashes::numbered(3));
        for (axis, name) in names.iter().enumerate().filter(|_| has_box && options.flag("axes", true)) {
            let intervals = is_detailed.then(|| options.real("nticks", 5.0).clamp(1.0, 100.0) as usize);
            canvas.unclipped(Clipping::Figure, |canvas| draw_axis(canvas, &camera, axis, name, intervals));
        }
    })?;
    annotate(r, &options.without("xlab ylab"))?;
    Ok(Value::matrix(camera.matrix.transpose().as_slice(), 4, 4))
}

/// Paints the cells from back to front.
fn facets(
    canvas: &mut Canvas,
    camera: &Camera,
    surface: &Surface,
    fills: &[Colour],
    brushes: &Brushes,
    options: &Options,
) {
    let (azimuth, height) = (options.real("ltheta", -135.0).to_radians(), options.real("lphi", 0.0).to_radians());
    let light = Place::new(azimuth.sin() * height.cos(), -azimuth.cos() * height.cos(), height.sin());
    let place = |node: usize| Place::new(surface.point(node).x, surface.point(node).y, surface.z[node]);
    let depth = |cell: &[usize; 4]| camera.depth((place(cell[0]) + place(cell[2])).xy().push(0.0) / 2.0);
    let mut cells: Vec<[usize; 4]> = surface.cells().collect();
    cells.sort_by(|a, b| depth(b).total_cmp(&depth(a)));
    for cell in cells {
        let corners = cell.map(place);
        let [first, second] =
            [corners[2] - corners[0], corners[3] - corners[1]].map(|diagonal| diagonal.component_mul(&camera.scale));
        let brightness =
            ((first.cross(&second).normalize().dot(&light) + 1.0) / 2.0).powf(options.real("shade", 0.0).max(0.0));
        let [red, green, blue, alpha] =
            cycled(fills, cell[0] - cell[0] / surface.x.len()).unwrap_or(Colour::CLEAR).shares();
        let (fill, border) =
            (Colour::from_shares([red, green, blue].map(|share| share * brightness), alpha), brushes.border(0));
        let pen = if border.is_visible() || !fill.is_opaque() { border } else { Pen::NONE.coloured(fill) };
        canvas.polygon(&corners.map(|corner| camera.on_page(canvas, corner)), fill, pen);
    }
}

/// Draws ticks, or an arrow, along the lowest or leftmost edge of the box's outline that runs along an axis.
fn draw_axis(canvas: &mut Canvas, camera: &Camera, axis: usize, name: &Label, intervals: Option<usize>) {
    let rank = |corner: usize| {
        let [from, to] = camera.edge(canvas, axis, corner);
        if axis == 2 { from.x + to.x } else { from.y + to.y }
    };
    let candidates = camera.edges().filter(|edge| edge.0 == axis && (axis == 2 || edge.1 < 4)).map(|edge| edge.1);
    let Some(corner) = candidates.min_by(|&a, &b| rank(a).total_cmp(&rank(b))) else { return };
    let ([from, to], pen) = (camera.edge(canvas, axis, corner), canvas.style.pen().solid());
    let (middle, centre) = (from.towards(to, 0.5), camera.on_page(canvas, (camera.corner(0) + camera.corner(7)) / 2.0));
    let across = Point::polar(canvas.character().y, (to - from).angle()).rotated(90.0);
    let out =
        if (middle + across - centre).length() > (middle - across - centre).length() { across } else { across * -1.0 };
    if let Some(intervals) = intervals {
        let ticks = Scale::between(camera.limits[axis], false, intervals).tick_values(intervals);
        for (&tick, text) in ticks.iter().zip(tick_labels(&ticks)) {
            let mut place = camera.corner(corner);
            place[axis] = tick;
            let foot = camera.on_page(canvas, place);
            canvas.line(&[foot, foot + out * 0.4], pen);
            canvas.text(&Label::Plain(text), foot + out * 1.15, Anchor::CENTRE, &canvas.lettering(canvas.style.axis));
        }
    } else {
        let [tail, tip] = [0.1, 0.9].map(|share| from.towards(to, share) + out * 0.5);
        canvas.line(&[tail, tip], pen);
        canvas.arrow_head(tail, tip, 0.1, 10.0, pen);
    }
    let degrees = ((to - from).angle().to_degrees() + 80.0).rem_euclid(180.0) - 80.0;
    let lettering = Lettering { degrees, ..canvas.lettering(canvas.style.label) };
    canvas.text(name, middle + out * if intervals.is_some() { 2.4 } else { 1.2 }, Anchor::new(0.5, 0.5), &lettering);
}
