//! The web game: the view as HTML with buttons and fields, and a scene that the page draws.

mod bar;
mod class;
mod controls;
mod game;
mod help;
mod lanes;
mod lists;
mod menu;
mod message;
mod race;
mod result;
mod room;
mod welcome;

use maud::{Markup, html};
use serde::Serialize;
use serde_json::json;

pub use self::bar::logo;
pub use self::class::score;
use self::controls::Controls;
pub use self::lanes::lanes;
pub use super::race_wording::outcome as race_outcome;
use super::speech;
use crate::games::Scene;
use crate::session::command::Command;
use crate::session::page::{Content, Page};
use crate::session::view::{ScreenView, View};

pub const PARTS: usize = 7;

/// All that the page shows.
pub struct Frame {
    /// Each part is one element, which takes the place of the page's with the same id.
    pub parts: [String; PARTS],
    pub mode: PageMode,
    /// Empty on a screen with no game and no race.
    pub scene: Scene,
}

/// What the page's script needs to know of the screen.
#[derive(PartialEq, Serialize)]
pub struct PageMode {
    /// Changes when the player comes to another screen, so that the script resets the focus.
    screen: String,
    /// The game to draw.
    game: Option<&'static str>,
    /// How the game takes moves just now: on a `map`, in `steps` or in `real_time`.
    moves: Option<&'static str>,
    /// The run counts for a mark, so a held key must act as it does in a terminal.
    marked: bool,
}

/// The parts of a screen under the bar.
#[derive(Default)]
struct Body {
    /// Above a game.
    status: Markup,
    /// Under a game, or else the whole screen.
    content: Markup,
    /// On top of a game.
    card: Markup,
    pad: Markup,
}

pub fn frame(view: &View<'_>) -> Frame {
    let game = game::shown_kind(view);
    let mut scene = game.map(|_| scene(view)).unwrap_or_default();
    scene.extend(race::scene(view));
    Frame {
        parts: parts(view, &Controls::default()).map(Markup::into_string),
        mode: PageMode {
            screen: screen_name(view),
            game: game.map(|kind| kind.game.about().id),
            moves: game::moves(view),
            marked: !view.may_pause,
        },
        scene,
    }
}

/// The game's scene, with the one field that the screen adds to it.
fn scene(view: &View<'_>) -> Scene {
    let mut scene = match &view.screen {
        ScreenView::Reviewing(reviewing) => reviewing.analysis.scene(),
        _ => view.picture.map(|it| it.world.scene()).unwrap_or_default(),
    };
    let extra = match &view.screen {
        ScreenView::Room(room) => Some(("slot", json!(room.slot))),
        ScreenView::Replaying(player) => Some(("frame", json!(player.replay.playback.frame()))),
        _ => (view.cursor_cell).map(|cell| ("cursor", json!([cell.row, cell.col]))),
    };
    scene.extend(extra.map(|(name, value)| (name.into(), value)));
    scene
}

/// The command of the button or the form with an id, if the view has one.
pub(in crate::session) fn command(view: &View<'_>, id: &str, text: &str) -> Option<Command> {
    let controls = Controls::looking_for(id, text);
    parts(view, &controls);
    controls.found()
}

/// What a screen reader is told of an answer. It can read the rest of the page by itself.
pub fn announcement(view: &View<'_>) -> String {
    let is_in_turns = game::shown_kind(view).is_some_and(|kind| !kind.is_real_time());
    match view.screen {
        _ if view.page.is_some() || view.question.is_some() => message::text(view),
        ScreenView::Ended(_) => speech::of_game(view),
        _ if is_in_turns => speech::of_game(view),
        _ => message::text(view),
    }
}

fn parts(view: &View<'_>, controls: &Controls<'_>) -> [Markup; PARTS] {
    let body = match (game::shown_kind(view), view.page) {
        (Some(kind), _) => game::body(kind, view, controls),
        (None, Some(page)) => Body {
            content: page_content(page, view, controls),
            ..Body::default()
        },
        (None, None) => Body {
            content: screen(view, controls),
            ..Body::default()
        },
    };
    [
        html! { div #who { (bar::who(view, controls)) } },
        html! { div #account { (bar::account(view, controls)) } },
        html! { div #status { (body.status) } },
        html! { div #content { (body.content) } },
        html! { div #card { (body.card) } },
        html! { div #pad { (body.pad) } },
        html! { div #lanes { (race::lanes(view)) } },
    ]
}

fn screen(view: &View<'_>, controls: &Controls<'_>) -> Markup {
    match &view.screen {
        ScreenView::Welcome(question) => welcome::screen(question, view, controls),
        ScreenView::ChooseDifficulty(it) => menu::screen(it, view, controls),
        ScreenView::Lobby(lobby) => class::lobby(lobby, view, controls),
        ScreenView::Class(card) => class::home(card, view, controls),
        ScreenView::Room(it) => room::gathering(it, view, controls),
        ScreenView::Race(room) => race::screen(room, view, controls),
        _ => game::without_picture(view, controls),
    }
}

fn page_content(page: &Page, view: &View<'_>, controls: &Controls<'_>) -> Markup {
    let content = match &page.content {
        Content::Key(key) => return welcome::key(key, controls),
        Content::SeatCode(code) => return welcome::seat_code(code, None, controls),
        Content::LeftSeat { student, code } => {
            return welcome::seat_code(code, Some(student), controls);
        }
        Content::Help { kind, .. } => help::page(*kind, view),
        Content::Daily(daily) => lists::daily(daily, controls),
        Content::Standings(standings) => class::standings(standings),
        Content::Scores(scores) => lists::scores(scores, view, controls),
        Content::Who(who) => lists::who(who, controls),
        Content::Lanes(it) => html! { h1 { "How far everybody has come" } (lanes(it)) },
        Content::Me(me) => lists::me(me, controls),
        Content::Marks(marks) => class::marks(marks, controls),
    };
    html! {
        div.row { (controls.button("Back", Command::ClosePage).icon("back").key("Escape")) }
        (message::all(view))
        (content)
        (lists::pages(page, controls))
    }
}

fn screen_name(view: &View<'_>) -> String {
    let screen = match &view.screen {
        ScreenView::Welcome(question) => welcome::form_id(question, view).into(),
        ScreenView::ChooseDifficulty(menu) => {
            format!("menu {}", menu.game.map_or("", |it| it.about().id))
        }
        ScreenView::Playing {
            is_at_title: true, ..
        } => "title".into(),
        ScreenView::Playing { .. } => "playing".into(),
        ScreenView::Ended(_) => "ended".into(),
        ScreenView::Learning(lesson) => format!("lesson {}", lesson.number),
        ScreenView::Reviewing(_) => "review".into(),
        ScreenView::Room(room) if room.under_way => "battle".into(),
        ScreenView::Room(_) => "room".into(),
        ScreenView::Race(room) => race::screen_name(room).into(),
        ScreenView::Watching(_) => "watching".into(),
        ScreenView::Replaying(_) => "replay".into(),
        ScreenView::Lobby(_) => "lobby".into(),
        ScreenView::Class(_) => "class".into(),
    };
    match view.page.map(|page| (page.paging, page.is_secret())) {
        Some((Some(paging), _)) => format!("{:?}", paging.list),
        Some((None, is_secret)) => if is_secret { "secret" } else { "page" }.into(),
        None => screen,
    }
}
