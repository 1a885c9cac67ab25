//! What the host sends every session: notices, the message of the day and new limits.

use std::time::{Duration, Instant};

use super::{Effect, Mode, Session, State};
use crate::hall::ControlMessage;
use crate::screen::{Grid, MESSAGE_ROWS, Message, PAGE_ROWS, Point, Style};

/// On a terminal, a notice outlasts the keys that follow it for this long.
const READING: Duration = Duration::from_secs(10);

pub struct Notice {
    message: Message,
    since: Instant,
}

impl Notice {
    pub fn is_read(&self, now: Instant) -> bool {
        self.since + READING <= now
    }
}

impl Session {
    pub(super) fn on_post(&mut self, post: ControlMessage, now: Instant) -> Option<Effect> {
        Some(match post {
            ControlMessage::Changed => return None,
            ControlMessage::Close(why) => Effect::Dismiss(why.to_string()),
            ControlMessage::Notice(text) if self.mode == Mode::Keys => {
                let message = Message::styled(&*text, Style::MAGENTA.bold());
                // An old warning must not keep it off the screen, but an open question does.
                let rows = self.message.lines().count() + message.lines().count();
                if rows > MESSAGE_ROWS && !self.controls.quitting {
                    self.message = Message::default();
                }
                self.notice = Some(Box::new(Notice {
                    message,
                    since: now,
                }));
                Effect::Redraw
            }
            ControlMessage::Notice(text) => self.notify(text.to_string()),
            ControlMessage::Limits(limits) => {
                self.editor.max_bytes = limits.max_line_bytes;
                self.patience.retune(&limits, now);
                Effect::Retune
            }
        })
    }

    /// Where both do not fit, a notice gives way only to a message that stands out.
    pub(super) fn add_notice<'a>(&'a self, lines: &mut Vec<(&'a str, Style)>, room: usize) {
        let Some(Notice { message, .. }) = self.notice.as_deref() else {
            return;
        };
        if lines.len() + message.lines().count() > room {
            if !self.message.text.is_empty() && self.message.style != Style::PLAIN {
                return;
            }
            lines.clear();
        }
        lines.extend(message.lines().map(|line| (line, message.style)));
    }

    /// Whoever comes in past the first screen gets it under the menu.
    pub(super) fn draw_motd(&self, grid: &mut Grid) {
        let col = match self.state {
            State::Welcome(_) => 2,
            State::ChooseDifficulty(_) if self.skipped_welcome => 0,
            _ => return,
        };
        let (motd, used) = (self.hall.settings.motd(), grid.rows_used());
        let row = (used + 1).min(PAGE_ROWS - motd.lines().count());
        if row >= used {
            grid.paragraph(Point { col, row }, &motd, Style::MAGENTA.bold());
        }
    }
}
