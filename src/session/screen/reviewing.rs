//! The screen that steps through a finished run's guesses and hints.

use super::replay_player::ReplayControl;
use crate::games::{Analysis, Review};
use crate::store::RunId;

pub struct Reviewing {
    pub run: RunId,
    pub review: Review,
    /// The moment on the screen, counted from 1.
    pub number: usize,
    pub analysis: Analysis,
}

impl Reviewing {
    /// Gives `None` for a run with no guess and no hint.
    pub fn new(run: RunId, review: Review) -> Option<Box<Self>> {
        Some(Box::new(Self {
            run,
            number: 1,
            analysis: review.moments.first()?.analyse(),
            review,
        }))
    }

    pub fn is_at_last(&self) -> bool {
        self.number == self.review.moments.len()
    }

    pub fn control(&mut self, control: ReplayControl) {
        let number = match control {
            ReplayControl::Step(false) => self.number - 1,
            ReplayControl::Seek(number) => number,
            ReplayControl::Step(true) | ReplayControl::PlayOrPause => self.number + 1,
            ReplayControl::Faster | ReplayControl::Slower => return,
        };
        self.number = number.clamp(1, self.review.moments.len());
        self.analysis = self.review.moments[self.number - 1].analyse();
    }
}
