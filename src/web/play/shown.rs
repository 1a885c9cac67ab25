//! What each kind of page has been sent, so that only changes go out.

use serde_json::Value;

use super::messages::{GameChanges, GridChanges};
use crate::games::Scene;
use crate::screen::{Cells, Message, Point};
use crate::session::render::buttons::{Buttons, buttons};
use crate::session::render::html::{self, PageMode};
use crate::session::render::terminal;
use crate::session::{Address, Session};

#[derive(Default)]
pub struct ShownGrid {
    cells: Cells,
    cursor: Option<Point>,
    buttons: Option<Buttons>,
}

#[derive(Default)]
pub struct ShownGame {
    parts: [String; html::PARTS],
    scene: Scene,
    mode: Option<PageMode>,
    /// `None` once the page has changed its address by itself.
    pub address: Option<Address>,
    /// The last message, which is announced again only in answer to an input.
    message: Message,
    notice: Option<Message>,
    pub owes_answer: bool,
}

impl ShownGrid {
    /// There are none while the run on the screen waits for a commit.
    pub fn changes(&mut self, session: &Session) -> Option<GridChanges<'_>> {
        let ((grid, cursor), buttons) =
            session.render(|view| (terminal::frame(view), buttons(view)))?;
        Some(GridChanges {
            patch: self.cells.show(grid),
            cursor: changed(&mut self.cursor, cursor).map(|at| [at.col, at.row]),
            buttons: changed(&mut self.buttons, buttons),
        })
    }
}

impl ShownGame {
    pub fn changes(&mut self, session: &Session) -> Option<GameChanges<'_>> {
        let (frame, say) = session.render(|view| {
            let is_news = std::mem::take(&mut self.owes_answer) || *view.message != self.message;
            self.message.clone_from(view.message);
            let old_notice = std::mem::replace(&mut self.notice, view.notice.cloned());
            let notice = self.notice.clone().filter(|_| self.notice != old_notice);
            let answer = is_news.then(|| html::announcement(view));
            let say = Vec::from_iter(notice.map(|it| it.text).into_iter().chain(answer));
            (html::frame(view), say.join(" "))
        })?;
        let parts = self.parts.iter_mut().zip(frame.parts);
        let parts = parts.filter(|(old, new)| *old != new).map(|(old, new)| {
            *old = new;
            old.as_str()
        });
        let old = std::mem::replace(&mut self.scene, frame.scene);
        let gone = old.keys().filter(|name| !self.scene.contains_key(*name));
        let gone = gone.map(|name| (name.clone(), Value::Null));
        let new = self
            .scene
            .iter()
            .filter(|&(name, value)| old.get(name) != Some(value));
        Some(GameChanges {
            html: parts.collect(),
            scene: gone
                .chain(new.map(|(name, value)| (name.clone(), value.clone())))
                .collect(),
            mode: changed(&mut self.mode, frame.mode),
            address: changed(&mut self.address, session.address()),
            say: Some(say).filter(|text| !text.is_empty()),
        })
    }
}

/// Keeps the new value, and gives it if it differs from the old.
pub fn changed<T: PartialEq>(old: &mut Option<T>, new: T) -> Option<&T> {
    (old.as_ref() != Some(&new)).then(|| &*old.insert(new))
}
