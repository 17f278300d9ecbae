//! Parts of a page that each keep their own parameters and coordinates.

use super::{Canvas, Layout, Rect, Regions, Scale, Style};
use std::collections::BTreeMap;

#[derive(Clone)]
struct Screen {
    regions: Regions,
    style: Style,
    scales: [Scale; 2],
}

impl Screen {
    fn of(canvas: &Canvas) -> Screen {
        Screen { regions: canvas.regions.clone(), style: canvas.style, scales: canvas.scales }
    }

    fn restore(self, canvas: &mut Canvas) {
        (canvas.regions, canvas.style, canvas.scales) = (self.regions, self.style, self.scales);
        canvas.arrange();
    }
}

/// The screens of a device, numbered from 1.
#[derive(Default)]
pub struct Screens {
    open: BTreeMap<usize, Screen>,
    pub current: Option<usize>,
    /// How things were before the first split.
    whole: Option<Screen>,
}

impl Screens {
    pub fn numbers(&self) -> Vec<usize> {
        self.open.keys().copied().collect()
    }

    /// Makes screens of these shares of the current one, or of the page. Gives their numbers, and selects the first.
    pub fn split(&mut self, canvas: &mut Canvas, parts: &[Rect]) -> Vec<usize> {
        let parent = Screen::of(canvas);
        let area = parent.regions.fixed_figure.filter(|_| self.current.is_some()).unwrap_or(Rect::UNIT);
        let first = self.open.keys().next_back().map_or(1, |last| last + 1);
        for (&part, number) in parts.iter().zip(first..) {
            let mut screen = parent.clone();
            let regions = &mut screen.regions;
            (regions.layout, regions.current, regions.fixed_figure) =
                (Layout::grid(1, 1, true), 1, Some(area.part(part)));
            self.open.insert(number, screen);
        }
        self.whole.get_or_insert(parent);
        self.select(canvas, first);
        (first..first + parts.len()).collect()
    }

    /// False if there is no such screen.
    pub fn select(&mut self, canvas: &mut Canvas, number: usize) -> bool {
        if let Some(leaving) = self.current.and_then(|current| self.open.get_mut(&current)) {
            *leaving = Screen::of(canvas);
        }
        let Some(screen) = self.open.get(&number) else { return false };
        screen.clone().restore(canvas);
        (self.current, canvas.overlay) = (Some(number), true);
        true
    }

    /// If the current screen is among them, the next one takes its place.
    pub fn close(&mut self, canvas: &mut Canvas, numbers: &[usize]) {
        self.open.retain(|number, _| !numbers.contains(number));
        let Some(current) = self.current.filter(|current| numbers.contains(current)) else { return };
        if let Some((&next, _)) = self.open.range(current..).next().or(self.open.first_key_value()) {
            self.select(canvas, next);
        } else if let Some(whole) = self.whole.take() {
            whole.restore(canvas);
            (self.current, canvas.overlay) = (None, false);
        }
    }
}
