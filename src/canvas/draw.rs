//! The state of a device, and the primitives that add to its page.

use super::geometry::{clip_polygon, hatch};
use super::*;

/// A system of coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    User,
    Inches,
    /// So many to the inch.
    Dots(f64),
    SharesOf(Rect),
}

#[derive(Clone, Debug)]
pub struct Canvas {
    pub style: Style,
    pub regions: Regions,
    /// For x and y.
    pub scales: [Scale; 2],
    /// R's `new`: the next plot goes over the current one.
    pub overlay: bool,
    /// Whether font sizes are rounded to whole points, as R's PDF device does.
    pub whole_points: bool,
    /// The page being drawn, once a plot has begun.
    pub page: Option<Page>,
    /// The height of a line of unmagnified text.
    pub character_height: f64,
    /// A clipping region given directly, with the `xpd` that it lasts for.
    pub custom_clip: Option<(Rect, Clipping)>,
    recorded_clip: Option<Rect>,
}

impl Canvas {
    pub fn new(width: f64, height: f64, point_size: f64, background: Colour) -> Canvas {
        let character_height = 1.2 * point_size / 72.0;
        Canvas {
            style: Style::new(point_size, background),
            regions: Regions::new(Rect::new([0.0, width, 0.0, height]), character_height),
            scales: [Scale::default(); 2],
            overlay: false,
            whole_points: false,
            page: None,
            character_height,
            custom_clip: None,
            recorded_clip: None,
        }
    }

    /// The nominal width and height of a character at the base size.
    pub fn character(&self) -> Point {
        Point::new(0.75, 1.0) * (self.character_height * self.style.magnification)
    }

    /// Works the regions out again, after a change to what decides them.
    pub fn arrange(&mut self) {
        self.regions.arrange(self.character().y);
    }

    /// Divides the page anew, with smaller text for many figures. The next plot starts a page.
    pub fn set_layout(&mut self, layout: Layout) {
        self.style.magnification = match (layout.heights.len(), layout.widths.len()) {
            (2, 2) => 0.83,
            (..=2, ..=2) => 1.0,
            _ => 0.66,
        };
        self.regions.current = layout.figures();
        self.regions.layout = layout;
        self.regions.fixed_figure = None;
        self.regions.line_factor = 1.0;
        self.arrange();
    }

    pub fn next_figure_starts_page(&self) -> bool {
        self.page.is_none() || !self.overlay && self.regions.current >= self.regions.layout.figures()
    }

    /// Moves on to the next figure. Returns the page that this finishes, if any.
    pub fn next_figure(&mut self) -> Option<Page> {
        let mut finished = None;
        if self.next_figure_starts_page() {
            let Rect { right: width, top: height, .. } = self.regions.device;
            finished = self.page.replace(Page { width, height, background: self.style.background, items: Vec::new() });
            self.recorded_clip = None;
            if !self.overlay {
                self.regions.current = 1;
            }
        } else if !self.overlay {
            self.regions.current += 1;
        }
        (self.overlay, self.custom_clip) = (false, None);
        self.arrange();
        self.set_window([[0.0, 1.0]; 2], [false; 2], f64::NAN);
        finished
    }

    /// Sets the coordinates so that the finite `ranges` show. `aspect` is the length of a unit of y over that of x.
    pub fn set_window(&mut self, mut ranges: [[f64; 2]; 2], log: [bool; 2], aspect: f64) {
        if aspect > 0.0 && aspect.is_finite() && log == [false; 2] {
            let room = [self.regions.plot.width() * aspect, self.regions.plot.height()];
            let needed = [0, 1].map(|direction| (ranges[direction][1] - ranges[direction][0]).abs() / room[direction]);
            for (direction, [from, to]) in ranges.iter_mut().enumerate() {
                let extra =
                    ((needed[0].max(needed[1]) - needed[direction]) * room[direction] / 2.0).copysign(*to - *from);
                (*from, *to) = (*from - extra, *to + extra);
            }
        }
        let padded = self.style.axis_fit.map(|fit| fit != 'i');
        self.scales = [0, 1].map(|at| Scale::covering(ranges[at], log[at], padded[at], self.style.intervals(at)));
    }

    /// Where a point in user coordinates is on the page.
    pub fn place(&self, x: f64, y: f64) -> Point {
        self.regions.plot.at(self.scales[0].share(x), self.scales[1].share(y))
    }

    pub fn to_page(&self, point: Point, unit: Unit) -> Point {
        match unit {
            Unit::User => self.place(point.x, point.y),
            Unit::Inches => point,
            Unit::Dots(per_inch) => point * per_inch.recip(),
            Unit::SharesOf(region) => region.at(point.x, point.y),
        }
    }

    /// The coordinates of a place on the page.
    pub fn locate(&self, point: Point, unit: Unit) -> Point {
        let shares = |region| Rect::around(&[point]).shares_of(region).at(0.0, 0.0);
        match unit {
            Unit::User => {
                let Point { x, y } = shares(self.regions.plot);
                Point::new(self.scales[0].value(x), self.scales[1].value(y))
            }
            Unit::Inches => point,
            Unit::Dots(per_inch) => point * per_inch,
            Unit::SharesOf(region) => shares(region),
        }
    }

    /// A width and height in inches, in the units of the limits of the scales.
    pub fn user_size(&self, size: Point) -> Point {
        let plot = self.regions.plot;
        Point::new(size.x / plot.width() * self.scales[0].span(), size.y / plot.height() * self.scales[1].span())
    }

    pub fn clip_region(&self) -> Rect {
        match (self.custom_clip, self.style.clipping) {
            (Some((region, lasts_for)), clipping) if lasts_for == clipping => region,
            (_, Clipping::Plot) => self.regions.plot,
            (_, Clipping::Figure) => self.regions.figure,
            (_, Clipping::Device) => self.regions.device,
        }
    }

    /// Draws with clipping no tighter than `at_least`, as annotation in the margins must.
    pub fn unclipped(&mut self, at_least: Clipping, draw: impl FnOnce(&mut Canvas)) {
        let before = self.style.clipping;
        if before != Clipping::Device {
            self.style.clipping = at_least;
        }
        draw(self);
        self.style.clipping = before;
    }

    fn record(&mut self, item: Item) {
        let clip = self.clip_region();
        let Some(page) = &mut self.page else { return };
        if self.recorded_clip.replace(clip) != Some(clip) {
            page.items.push(Item::Clip(clip));
        }
        page.items.push(item);
        self.overlay = false;
    }

    /// Joins the points, leaving a gap at any that is not finite.
    pub fn line(&mut self, points: &[Point], pen: Pen) {
        for stretch in points.split(|point| !point.is_finite()).filter(|stretch| stretch.len() > 1 && pen.is_visible())
        {
            self.record(Item::Line { points: stretch.to_vec(), pen });
        }
    }

    pub fn polygon(&mut self, points: &[Point], fill: Colour, pen: Pen) {
        if points.len() > 1 && points.iter().all(|point| point.is_finite()) && (fill.is_visible() || pen.is_visible()) {
            self.record(Item::Polygon { points: points.to_vec(), fill, pen });
        }
    }

    pub fn circle(&mut self, centre: Point, radius: f64, fill: Colour, pen: Pen) {
        if centre.is_finite() && radius.is_finite() && radius >= 0.0 {
            self.record(Item::Circle { centre, radius, fill, pen });
        }
    }

    /// Shades a polygon with so many lines to the inch.
    pub fn hatch(&mut self, points: &[Point], density: f64, degrees: f64, pen: Pen) {
        if points.iter().all(|point| point.is_finite()) && degrees.is_finite() {
            for line in hatch(&clip_polygon(points, self.regions.device), density.min(1000.0).recip(), degrees) {
                self.line(&line, pen);
            }
        }
    }

    /// Draws the head of an arrow that comes from `tail`.
    pub fn arrow_head(&mut self, tail: Point, tip: Point, length: f64, degrees: f64, pen: Pen) {
        let back = Point::polar(length, (tail - tip).angle());
        self.line(&[tip + back.rotated(degrees), tip, tip + back.rotated(-degrees)], pen);
    }

    pub fn lettering(&self, role: Role) -> Lettering {
        let scale = role.size * self.style.magnification;
        let size = scale * self.style.point_size;
        let font = Font { face: Face::numbered(role.font), size: if self.whole_points { size.round() } else { size } };
        Lettering {
            font,
            colour: role.colour,
            leading: scale * self.character_height * self.style.line_spacing,
            degrees: 0.0,
        }
    }

    pub fn text(&mut self, label: &Label, place: Point, anchor: Anchor, lettering: &Lettering) {
        let Lettering { colour, degrees, font, .. } = *lettering;
        if !(place.is_finite() && colour.is_visible() && font.size > 0.0 && (font.size + degrees).is_finite()) {
            return;
        }
        let (set, anchor) = label.typeset(lettering, anchor);
        let on_page = |point: Point| place + (point - anchor).rotated(degrees);
        for (start, text, font) in set.runs.into_iter().filter(|(_, text, _)| !text.is_empty()) {
            self.record(Item::Text(Run { text, start: on_page(start), degrees, font, colour }));
        }
        for rule in set.rules {
            let points: Vec<Point> = rule.into_iter().map(on_page).collect();
            self.line(&points, Pen { colour, width: font.size / 12.0, ..Pen::NONE });
        }
    }
}
