//! Tells a student what has happened without them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{LAST_MINUTE, Seated};
use crate::hall::SharedRun;
use crate::hall::tournament::{AvailableAttempt, Stage};
use crate::screen::{Message, countdown};
use crate::session::link::SeatStatus;
use crate::session::playing::Playing;
use crate::session::{Effect, Mode, Next, Reply, Session, State};

impl Session {
    pub(in crate::session) fn catch_up(&mut self) -> Effect {
        self.return_to_live_run();
        let Some(seat) = &mut self.seat else {
            return Effect::Nothing;
        };
        seat.refresh_label();
        let mut over = false;
        if let Some(run) = &seat.run {
            match run.visible(|state| state.run.is_over()) {
                Some(is_over) => over = is_over,
                None => return Effect::wait_for(run.committed(), Next::CatchUp),
            }
        }
        let mut news: Vec<String> = over.then(|| seat.result()).flatten().into_iter().collect();
        let (old, new) = (std::mem::replace(&mut seat.told, seat.seen).0, seat.seen.0);
        let milestone = !news.is_empty() || is_milestone(&old, &new);
        news.extend(sentences(&old, &new, self.mode));
        if news.is_empty() {
            return Effect::Redraw;
        }
        self.message = Message::warning(news.join(" "));
        let in_run = matches!(self.state, State::Playing(_)) && seat.run.is_some();
        if in_run || !(milestone || is_offer(&old, &new)) {
            return Effect::Show(Reply::News { lobby: false });
        }
        self.page.take_if(|page| !page.is_secret());
        self.state = State::Lobby;
        Effect::Show(Reply::News { lobby: milestone })
    }

    /// A real-time run that is going is put on a terminal's screen, whatever was there.
    fn return_to_live_run(&mut self) {
        let is_live = |seat: &&mut Box<Seated>| {
            let chance = seat.situation().chance;
            seat.can_play() && chance.is_some_and(|it| it.begun && it.kind.is_real_time())
        };
        let seat = self.seat.as_mut().filter(is_live);
        let Some(seat) = seat.filter(|_| self.mode == Mode::Keys) else {
            return;
        };
        if let Some(table) = seat
            .pass
            .running()
            .filter(|table| table.visible(|it| it.run.is_over()) == Some(false))
        {
            self.page = None;
            if !matches!(self.state, State::Playing(_)) {
                seat.run = Some(Arc::clone(&table));
                let resumed = true;
                self.state = State::Playing(Playing { table, resumed });
            }
        }
    }
}

impl Seated {
    /// Notes that the student has just been shown their run, which is news enough.
    pub fn sit(&mut self, table: &Arc<SharedRun>, now: Instant) {
        self.run = Some(Arc::clone(table));
        self.refresh(now);
        self.told = self.seen;
    }

    /// Whether the time that the student was last told of has passed.
    fn has_run_out_of_time(&self) -> bool {
        let (told, since) = self.told;
        let left = told.chance.map_or(Duration::ZERO, |chance| chance.left);
        !told.headline.paused && since + left <= self.seen.1
    }

    /// What to say of a run that something other than a move has ended.
    fn result(&mut self) -> Option<String> {
        let table = self.run.take()?;
        let (outcome, cut_short, receipt) =
            table.visible(|it| (it.run.world().outcome(), it.run.was_cut_short(), it.receipt))?;
        let points = outcome?.points;
        let why = match cut_short {
            true if self.has_run_out_of_time() => "Time is up.",
            true => "The host has ended your run.",
            false => "Your run is over.",
        };
        Some(match receipt {
            Some(receipt) => format!("{why} Points: {points}  Run: {} ", receipt.run),
            None => format!("{why} Points: {points}  That is not saved yet; tell the host."),
        })
    }
}

fn has_closed(old: &SeatStatus, new: &SeatStatus) -> bool {
    let (old, new) = (old.headline, new.headline);
    old.stage == Stage::Open && (new.stage != Stage::Open || new.round != old.round)
}

fn has_ended(old: &SeatStatus, new: &SeatStatus) -> bool {
    old.headline.stage != Stage::Ended && new.headline.stage == Stage::Ended
}

/// Whether the standings are worth a look.
fn is_milestone(old: &SeatStatus, new: &SeatStatus) -> bool {
    has_closed(old, new) || has_ended(old, new) || old.headline.frozen && !new.headline.frozen
}

fn is_same(old: &AvailableAttempt, new: &AvailableAttempt) -> bool {
    (old.round, old.make_up) == (new.round, new.make_up)
}

/// Whether there is something new to play.
fn is_offer(old: &SeatStatus, new: &SeatStatus) -> bool {
    (new.chance).is_some_and(|new| !new.begun && old.chance.is_none_or(|old| !is_same(&old, &new)))
}

fn sentences(old: &SeatStatus, new: &SeatStatus, mode: Mode) -> Vec<String> {
    let (was, is) = (old.headline, new.headline);
    let mut news = Vec::new();
    if has_ended(old, new) {
        news.push("The tournament has ended.".into());
    } else if has_closed(old, new) {
        news.push(format!("Round {} is over.", was.round));
    }
    match (was.paused, is.paused) {
        (false, true) => news.push("The host has paused the tournament.".into()),
        (true, false) if news.is_empty() => news.push("The pause is over.".into()),
        _ => {}
    }
    let begin = "Type play to begin.";
    // A terminal's message stays on the screen, where a time in it would go stale beside the clock.
    let has_clock = mode == Mode::Keys;
    match (old.chance, new.chance) {
        (_, Some(chance)) if is_offer(old, new) => {
            news.push(match (chance.make_up, countdown(chance.left)) {
                (0, _) if has_clock => {
                    format!("Round {} of {} is open. {begin}", is.round, is.rounds)
                }
                (0, left) => format!(
                    "Round {} of {} is open, for {left}. {begin}",
                    is.round, is.rounds
                ),
                (_, left) => format!(
                    "You have a make-up for round {}, of {left}. {begin}",
                    chance.round
                ),
            })
        }
        (Some(before), Some(chance)) if is_same(&before, &chance) => {
            let left = countdown(chance.left);
            if before.deadline.is_some() && chance.deadline > before.deadline {
                news.push(match has_clock {
                    true => "The host has added time.".into(),
                    false => format!("The host has added time: you have {left} left."),
                });
            } else if was.paused && !is.paused && !has_clock {
                news.push(format!("You have {left} left. Type play to go on."));
            } else if !has_clock && before.left > LAST_MINUTE && chance.left <= LAST_MINUTE {
                news.push("One minute is left.".into());
            }
            if is.stage == Stage::Open && is.round != was.round {
                news.push(format!(
                    "Round {} is open too, and its clock is running.",
                    is.round
                ));
            }
        }
        _ => {}
    }
    match (was.frozen, is.frozen) {
        (false, true) => news.push("The standings are frozen until the reveal.".into()),
        (true, false) => news.push("The standings are revealed!".into()),
        _ => {}
    }
    news
}
