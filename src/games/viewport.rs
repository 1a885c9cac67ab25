//! What one viewer can show of a run.

use std::cell::Cell;

use super::{Action, Camera, Kind, World};
use crate::screen::{Grid, Key, Keyboard, MAX_PICTURE, PAGE_ROWS, Point, STANDARD, Size};

/// The rows that a picture which fills the window leaves free under it.
#[derive(Clone, Copy)]
pub enum Foot {
    Keys = 1,
    /// Messages and the prompt.
    Prompt = (STANDARD.rows - PAGE_ROWS) as isize,
}

impl Foot {
    pub fn first_row(self, grid: &Grid) -> usize {
        grid.size().rows - self as usize
    }
}

/// The default is that of a client which only prints lines.
#[derive(Default)]
pub struct Viewport {
    /// The window's size, if the client is a terminal.
    pub window: Option<Size>,
    /// Whether a terminal gets pixels, where a game has them.
    pub pixels: bool,
    /// In a `Cell`, as drawing moves the camera to follow the player.
    camera: Cell<Camera>,
}

impl Viewport {
    pub fn terminal(window: Size, pixels: bool) -> Self {
        Self {
            window: Some(window),
            pixels,
            ..Self::default()
        }
    }

    pub fn camera(&mut self) -> &mut Camera {
        self.camera.get_mut()
    }

    /// Applies a key that zooms, pans or switches pixels, and tells whether it was one.
    pub fn press(&mut self, key: Key) -> bool {
        let switches = matches!(key, Key::Char('v' | 'V'));
        self.pixels ^= switches;
        switches || self.camera().press(key)
    }

    /// What pointing at a cell of the last picture asks of a world.
    pub fn point(&self, world: &dyn World, cell: Point) -> Option<Action> {
        world.read_pointer(self.camera.get().place(cell)?)
    }

    /// Draws a run on an empty grid, which a picture that fills the window replaces.
    pub fn draw(&self, world: &dyn World, kind: Kind, foot: Foot, grid: &mut Grid) {
        let mut camera = self.camera.get();
        self.frame(kind, foot, grid, |grid| world.film(&mut camera, grid));
        self.camera.set(camera);
    }

    /// Draws the title page that comes before a real-time run.
    pub fn draw_title(&self, kind: Kind, keyboard: Keyboard, grid: &mut Grid) {
        let draw = |grid: &mut Grid| kind.game.rules().draw_title(kind, keyboard, grid);
        self.frame(kind, Foot::Prompt, grid, draw);
    }

    fn frame(&self, kind: Kind, foot: Foot, grid: &mut Grid, draw: impl FnOnce(&mut Grid)) {
        if !kind.fills_window() {
            return draw(grid);
        }
        let (window, foot) = (self.window).map_or((STANDARD, Foot::Prompt), |size| (size, foot));
        let size = Size {
            cols: window.cols.clamp(STANDARD.cols, MAX_PICTURE.cols),
            rows: window.rows.clamp(PAGE_ROWS, MAX_PICTURE.rows) - foot as usize,
        };
        *grid = match self.pixels && self.window.is_some() {
            true => Grid::with_pixels(size),
            false => Grid::new(size),
        };
        draw(grid);
        grid.add_rows(foot as usize);
    }
}
