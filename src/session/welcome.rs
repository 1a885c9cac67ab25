//! The Welcome state: asks for a name, and for its key if it has one.

use std::time::{Duration, Instant};

use tracing::info;

use super::battling::Battling;
use super::choose_difficulty::ChooseDifficulty;
use super::command::{Command, tidy};
use super::playing::Playing;
use super::refusal::Code;
use super::{Link, Mode, Next, State, seat};
use crate::hall::{Denial, Hall, Name, NameKey, Proof, tournament};
use crate::screen::{Grid, Message, Point, Style};
use crate::session::link::Pass;

pub const WRONG_KEY_DELAY: Duration = Duration::from_secs(1);
/// Somebody who reconnects at once can arrive before their old connection's end
/// does, so a name in use is tried again for a moment.
const RETRIES: usize = 6;
const RETRY_GAP: Duration = Duration::from_millis(50);

const LOGO: &str = "\
####    ###    ###   #   #  #   #   ###   #      #
#   #  #   #  #   #  ## ##  #   #  #   #  #      #
####   # * #  # * #  # # #  #####  #####  #      #
#   #  #   #  #   #  #   #  #   #  #   #  #      #
####    ###    ###   #   #  #   #  #   #  #####  #####";
/// Where HALL starts in the logo.
const HALL_COL: usize = 28;

const OTHER_WAYS: &str = "\
Press Enter alone to play as a guest, with no place on the leaderboard.
In a class tournament, type join and your code instead.
You can always type help, scores or quit.";
const NO_KEY: &str = "\
Press Enter alone to choose another name.
If you have lost the key, the host can give you a new one.";

pub enum Welcome {
    Name,
    Key(Name),
    /// Asks who has given a class's code.
    Student(tournament::Code),
}

/// A request to come in.
pub struct Knock {
    pub proof: Option<Proof>,
    /// Whether a missing key is asked for. If not, that is a refusal.
    pub may_ask: bool,
}

impl Welcome {
    pub fn prompt(&self) -> &'static str {
        match self {
            Self::Name | Self::Student(_) => "Your name> ",
            Self::Key(_) => "Key> ",
        }
    }

    pub fn example(&self) -> &'static str {
        match self {
            Self::Name | Self::Student(_) => "Ada",
            Self::Key(_) => "the key again",
        }
    }

    pub fn on_line(&self, typed: &str, link: &Link, now: Instant) -> Next {
        let knock = |proof: Option<Proof>| Knock {
            proof,
            may_ask: true,
        };
        match self {
            Self::Student(code) => seat::student_name(typed, *code, link, now),
            Self::Name => knock(None).with_line(typed, link, now),
            Self::Key(_) if tidy(typed).is_empty() => {
                Next::Go(State::Welcome(Self::Name), Message::default())
            }
            Self::Key(name) => {
                knock(Some(Proof::Key(typed.into()))).with_name(name.clone(), RETRIES, link, now)
            }
        }
    }

    pub fn draw(&self, grid: &mut Grid) {
        for (row, line) in LOGO.lines().enumerate() {
            let (boom, hall) = line.split_at(HALL_COL);
            let col = grid.text(2, row + 1, boom, Style::RED.bold());
            grid.text(col, row + 1, hall, Style::YELLOW.bold());
        }
        let (greeting, request, other_ways) = match self {
            Self::Name => (
                "Welcome to Boomhall. Watch your step.",
                "Type your name and press Enter.",
                OTHER_WAYS,
            ),
            Self::Key(name) => (
                &*format!("The name {name} is protected."),
                "Type its key and press Enter.",
                NO_KEY,
            ),
            Self::Student(_) => (
                "You are joining a tournament.",
                "Type your full name, as your teacher knows it, and press Enter.",
                "Press Enter alone to go back.",
            ),
        };
        grid.text(2, 7, greeting, Style::PLAIN);
        grid.text(2, 9, request, Style::BOLD);
        grid.paragraph(Point { col: 2, row: 11 }, other_ways, Style::PLAIN);
    }
}

impl Knock {
    /// An empty name is a guest's.
    pub fn with_line(self, typed: &str, link: &Link, now: Instant) -> Next {
        if tidy(typed).is_empty() {
            return Next::Admit(link.enter_as_guest(now));
        }
        if let Some(refusal) = seat::refuse_as_name(typed, link.hall()) {
            return refusal;
        }
        match Name::parse(typed) {
            Ok(name) => self.with_name(name, RETRIES, link, now),
            Err(error) => Code::BadName.refuse(error.to_string()),
        }
    }

    fn with_name(self, name: Name, retries: usize, link: &Link, now: Instant) -> Next {
        match link
            .hall()
            .players
            .enter(link, &name, self.proof.as_ref(), now)
        {
            Ok(pass) => Next::Admit(link.with(pass)),
            Err(Denial::NeedsKey) if self.may_ask => {
                Next::Go(State::Welcome(Welcome::Key(name)), Message::default())
            }
            Err(Denial::NeedsKey) => {
                Code::KeyRequired.refuse("That name is protected. Give its key too.")
            }
            Err(Denial::WrongKey) => {
                info!(name = name.as_str(), "a wrong key was given");
                let why = match self.proof.as_ref().and_then(Proof::key) {
                    Some(_) => "That is the wrong key for this name.".into(),
                    None => format!("Wrong key: a key has {} letters and digits.", NameKey::LEN),
                };
                Code::WrongKey.refuse(why).not_before(now + WRONG_KEY_DELAY)
            }
            Err(Denial::LookAlike(other)) => look_alike(&other),
            Err(Denial::Banned(why)) => Code::Banned.refuse(why),
            Err(Denial::IsKey) => {
                Code::BadName.refuse("That is a key. Type the name first, and then its key.")
            }
            Err(Denial::InUse) if retries > 0 => {
                let link = link.clone();
                let again = move |now: Instant| self.with_name(name, retries - 1, &link, now);
                Next::Later(now + RETRY_GAP, Box::new(again))
            }
            Err(Denial::InUse) => {
                let free = link.hall().players.suggest(&name, now);
                Code::NameInUse.refuse(format!(
                    "That name is in use. If that is you, wait a minute. Or try: {}",
                    free.as_ref().map_or("another", Name::as_str)
                ))
            }
        }
    }
}

/// Takes a player who has come in to their room or their run, or else to the menu.
pub fn greet(pass: &Pass, mode: Mode, now: Instant) -> Next {
    let Some(name) = pass.name().map(Name::as_str) else {
        info!("a guest came in");
        return Playing::resume(None, pass, mode, now)
            .unwrap_or_else(|| Next::Go(ChooseDifficulty::enter(), Message::default()));
    };
    info!(name, "a player came in");
    let room = (mode == Mode::Keys)
        .then(|| Battling::resume(pass))
        .flatten();
    room.or_else(|| Playing::resume(None, pass, mode, now))
        .unwrap_or_else(|| {
            let message = match Command::parse(&tidy(name), false) {
                Some(_) => {
                    Message::warning("That was taken as your name. As a command, it works now.")
                }
                None => Message::default(),
            };
            Next::Go(ChooseDifficulty::enter(), message)
        })
}

/// Whether a line that starts with `join` is the name of a player, and no command.
pub fn is_player(typed: &str, hall: &Hall) -> bool {
    Name::parse(typed).is_ok_and(|name| hall.players.knows(&name))
}

pub fn name_first() -> Next {
    Code::WrongState.refuse("Give a name first. An empty one plays as a guest.")
}

pub fn look_alike(protected: &Name) -> Next {
    let why = format!("That name looks too much like {protected}, which is protected.");
    Code::NameLookalike.refuse(why)
}
