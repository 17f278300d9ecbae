//! What goes around a plot: text in the margins, axes and the frame.

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Bottom,
    Left,
    Top,
    Right,
}

impl Side {
    pub const ALL: [Side; 4] = [Side::Bottom, Side::Left, Side::Top, Side::Right];

    /// 0 if the side runs along x, and 1 if along y.
    pub fn direction(self) -> usize {
        self as usize % 2
    }

    /// The point `outwards` inches beyond this side of a region, a `share` of the way along it.
    pub fn point(self, region: Rect, share: f64, outwards: f64) -> Point {
        match self {
            Side::Bottom => region.at(share, 0.0) - Point::new(0.0, outwards),
            Side::Left => region.at(0.0, share) - Point::new(outwards, 0.0),
            Side::Top => region.at(share, 1.0) + Point::new(0.0, outwards),
            Side::Right => region.at(1.0, share) + Point::new(outwards, 0.0),
        }
    }

    /// Whether text runs along this side under R's `las`.
    pub fn is_parallel(self, label_direction: i32) -> bool {
        matches!((label_direction, self.direction()), (0, _) | (1, 0) | (3, 1))
    }
}

/// Where text stands in a margin. A NaN justification is chosen to suit the side and direction.
#[derive(Clone, Copy, Debug)]
pub struct MarginPlace {
    pub side: Side,
    pub line: f64,
    /// How far along the side.
    pub share: f64,
    pub outer: bool,
    pub parallel: bool,
    /// Along the text, and across it.
    pub justification: [f64; 2],
}

#[derive(Clone, Debug)]
pub struct Axis {
    pub side: Side,
    /// Each tick's coordinate, with its label.
    pub ticks: Vec<(f64, Option<Label>)>,
    /// How far out from its usual place the axis lies, in margin lines.
    pub line: f64,
    pub pen: Pen,
    pub tick_pen: Pen,
    pub justification: [f64; 2],
    /// The least room between labels, in widths of an "m"; NaN for the usual.
    pub gap: f64,
}

impl Canvas {
    pub fn margin_text(&mut self, label: &Label, place: MarginPlace, role: Role) {
        let MarginPlace { side, parallel, justification: [along, across], .. } = place;
        let or = |given: f64, usual: f64| if given.is_finite() { given } else { usual };
        let bias = self.style.baseline_bias;
        let (lift, anchor) = match side {
            _ if !parallel => {
                let ends_at_plot = matches!(side, Side::Bottom | Side::Left);
                (0.0, Anchor::new(or(along, f64::from(ends_at_plot)), or(across, 0.5)))
            }
            Side::Bottom | Side::Right => (1.0 - bias, Anchor::new(or(along, 0.5), or(across, 0.0))),
            Side::Top | Side::Left => (bias, Anchor::new(or(along, 0.5), or(across, 0.0))),
        };
        let region = if place.outer { self.regions.inner } else { self.regions.plot };
        let point = side.point(region, place.share, place.line * self.regions.line() + lift * self.regions.text_line);
        let degrees = if parallel == (side.direction() == 1) { 90.0 } else { 0.0 };
        let lettering = Lettering { degrees, ..self.lettering(role) };
        let clipping = if place.outer { Clipping::Device } else { Clipping::Figure };
        self.unclipped(clipping, |canvas| canvas.text(label, point, anchor, &lettering));
    }

    pub fn axis(&mut self, axis: &Axis) {
        let (side, plot, line) = (axis.side, self.regions.plot, self.regions.line());
        let scale = self.scales[side.direction()];
        let mut ticks: Vec<_> = axis.ticks.iter().map(|(at, label)| (scale.share(*at), label.as_ref())).collect();
        ticks.retain(|(share, _)| share.is_finite());
        ticks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (Some(&(first, _)), Some(&(last, _))) = (ticks.first(), ticks.last()) else { return };
        ticks.retain(|(share, _)| (-1e-7..=1.0 + 1e-7).contains(share));
        let offset = (axis.line + self.style.axis_lines[2]) * line;
        let inwards = match self.style.tick_share {
            share if share.is_nan() => self.style.tick_lines * line,
            share if share.abs() > 0.5 => share * [plot.height(), plot.width()][side.direction()],
            share => share * plot.width().min(plot.height()),
        };
        self.unclipped(Clipping::Device, |canvas| {
            canvas.line(&[first, last].map(|end| side.point(plot, end.clamp(0.0, 1.0), offset)), axis.pen);
            for &(share, _) in &ticks {
                canvas.line(&[offset, offset - inwards].map(|out| side.point(plot, share, out)), axis.tick_pen);
            }
            canvas.axis_labels(axis, &ticks);
        });
    }

    /// Writes each label that keeps clear of the one before.
    fn axis_labels(&mut self, axis: &Axis, ticks: &[(f64, Option<&Label>)]) {
        let Axis { side, justification, .. } = *axis;
        let (role, parallel) = (self.style.axis, side.is_parallel(self.style.label_direction));
        let lettering = self.lettering(role);
        let extent =
            |label: &Label| if parallel { label.measure(&lettering).width } else { label.measure(&lettering).height() };
        let usual_gap = if parallel { 1.0 } else { 0.25 };
        let gap = extent(&"m".into()) * if axis.gap.is_finite() { axis.gap } else { usual_gap };
        let length = [self.regions.plot.width(), self.regions.plot.height()][side.direction()];
        let (line, mut taken) = (axis.line + self.style.axis_lines[1], f64::NEG_INFINITY);
        for (share, label) in ticks.iter().filter_map(|&(share, label)| Some((share, label?))) {
            let half = extent(label) / 2.0;
            if share * length - half - taken >= gap && !label.is_empty() {
                taken = share * length + half;
                self.margin_text(label, MarginPlace { side, line, share, outer: false, parallel, justification }, role);
            }
        }
    }

    /// Frames a region with the sides that the letter in `style.frame` has.
    pub fn frame(&mut self, region: Rect, pen: Pen) {
        let [a, b, c, d] = region.corners();
        let path: &[Point] = match self.style.frame.to_ascii_lowercase() {
            'o' => &[a, b, c, d, a],
            'l' => &[d, a, b],
            '7' => &[d, c, b],
            'c' | '[' => &[c, d, a, b],
            ']' => &[d, c, b, a],
            'u' => &[d, a, b, c],
            _ => &[],
        };
        self.unclipped(Clipping::Device, |canvas| canvas.line(path, pen));
    }
}
