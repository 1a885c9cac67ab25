//! Reads a program's requests.

use std::time::Instant;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::VERSION;
use crate::games::GameId;
use crate::hall::tournament::InputMethod;
use crate::hall::{BoardId, Proof};
use crate::screen::{Message, quoted};
use crate::session::choose_difficulty::parse_kind;
use crate::session::command::{Command, tidy};
use crate::session::pages::{List, Place};
use crate::session::playing::{Hand, Playing};
use crate::session::refusal::Code;
use crate::session::seat::Join;
use crate::session::welcome::{self, Knock};
use crate::session::{Mode, Next, Session, State, hand, replaying};

/// An unknown field is refused, so that a misspelt one never passes unnoticed.
#[derive(Deserialize)]
#[serde(tag = "cmd", rename_all = "snake_case", deny_unknown_fields)]
enum Request {
    Name {
        name: String,
        key: Option<String>,
    },
    Start {
        game: Option<String>,
        difficulty: Option<String>,
        variant: Option<String>,
    },
    Move {
        r#move: String,
    },
    State {},
    Resign {},
    Again {},
    Menu {},
    Scores {
        game: Option<String>,
        difficulty: Option<String>,
        variant: Option<String>,
        bot: Option<bool>,
        page: Option<usize>,
    },
    Me {
        page: Option<usize>,
    },
    Who {
        page: Option<usize>,
    },
    Watch {
        name: String,
    },
    Replay {
        run: Value,
    },
    Frame {
        frame: usize,
    },
    Protect {
        #[serde(default)]
        new: bool,
    },
    Join {
        code: String,
        name: Option<String>,
    },
    Play {},
    Leave {},
    Help {},
    Mode {
        mode: String,
    },
    Quit {},
    #[serde(other)]
    Unknown,
}

impl Session {
    pub(in crate::session) fn on_json(&mut self, typed: &str, now: Instant) -> Next {
        let mut fields = match serde_json::from_str(typed.trim_start_matches('\u{feff}')) {
            Ok(Value::Object(fields)) => fields,
            Ok(_) => return not_a_request(Code::BadRequest, "A request is a JSON object"),
            // A person who only wanted a look must find the way out.
            Err(error) => match Command::parse(&tidy(typed), true) {
                Some(command @ (Command::Quit | Command::Mode(_))) => {
                    return self.obey(command, None, now);
                }
                _ => return not_a_request(Code::BadJson, &format!("That is not JSON: {error}")),
            },
        };
        self.request_id = fields.remove("id").map(Box::new);
        parse(fields)
            .and_then(|request| self.on_request(request, now))
            .unwrap_or_else(|refusal| refusal)
    }

    fn on_request(&mut self, request: Request, now: Instant) -> Result<Next, Next> {
        let place = |page: Option<usize>| Place::Page(page.unwrap_or(1));
        let obey = |session: &Self, command: Command<'_>| session.obey(command, None, now);
        let wrong_state = |why: &str| Code::WrongState.refuse(why);
        Ok(match (request, &mut self.state, hand(&self.pass, &self.seat)) {
            (Request::Name { name, key }, _, None) => {
                let (proof, may_ask) = (key.map(Proof::Key), false);
                Knock { proof, may_ask }.with_line(&name, &self.link, now)
            }
            (Request::Name { .. }, ..) => wrong_state("A name has been given already."),
            (Request::Start { .. }, _, Some(Hand::Seat(_))) => wrong_state("A round begins with play."),
            (
                Request::Start {
                    game,
                    difficulty,
                    variant,
                },
                ..,
            ) => self.start(game_named(game)?, &words(difficulty, variant), now)?,
            (Request::Move { r#move }, State::Playing(playing), Some(hand)) => {
                playing.on_line(&tidy(&r#move), hand, InputMethod::Json, now)
            }
            (Request::Move { .. }, ..) => wrong_state("No run is being played. Start one first."),
            (Request::Frame { frame }, State::Replaying(projector), _) => {
                replaying::go_to(projector, frame, now)
            }
            (Request::Frame { .. }, ..) => wrong_state("No run is being replayed."),
            (
                Request::Scores {
                    game,
                    difficulty,
                    variant,
                    bot,
                    page,
                },
                ..,
            ) => {
                let (game, words) = (game_named(game)?, words(difficulty, variant));
                let kind = (!words.is_empty()).then(|| parse_kind(game, &words, Mode::Json));
                let kind = kind
                    .transpose()
                    .map_err(|why| Code::UnknownGame.refuse(why))?;
                let bot = bot.unwrap_or(true);
                let list = match kind {
                    None if self.seat.is_some() => List::Standings,
                    _ => List::Scores(kind.map(|kind| BoardId { bot, kind })),
                };
                self.list(list, place(page), now)
            }
            (Request::Me { .. } | Request::Who { .. }, _, Some(Hand::Seat(_))) => obey(self, Command::Who("")),
            (Request::Me { page }, ..) => self.list(List::Me, place(page), now),
            (Request::Who { page }, ..) => self.list(List::Who, place(page), now),
            (Request::Replay { run }, ..) => {
                let run = run.as_str().map_or_else(|| run.to_string(), str::to_owned);
                obey(self, Command::Replay(&run))
            }
            (Request::Watch { name }, ..) => obey(self, Command::Watch(&tidy(&name))),
            (Request::Protect { new }, ..) => obey(self, Command::Protect { anew: new }),
            (Request::Mode { mode }, ..) => obey(self, Command::Mode(&tidy(&mode))),
            (Request::Join { code, name }, ..) => {
                let name = name.as_deref();
                Join { name, ..Join::default() }.with_text(&code, &self.link, now)
            }
            (Request::Play {}, ..) => obey(self, Command::Play),
            (Request::Leave {}, ..) => obey(self, Command::Leave),
            (Request::Resign {}, ..) => obey(self, Command::Resign),
            (Request::Again {}, ..) => obey(self, Command::Again),
            (Request::Menu {}, ..) => obey(self, Command::Menu),
            (Request::Help {}, ..) => obey(self, Command::Help),
            (Request::Quit {}, ..) => Next::Quit,
            (Request::State {}, ..) => Next::Stay(Message::default()),
            (Request::Unknown, ..) => Code::UnknownCommand.refuse(
                "There is no such cmd. There are name, start, move, state, resign, again, menu, \
                 scores, me, who, watch, replay, frame, protect, join, play, leave, help, mode \
                 and quit.",
            ),
        })
    }

    /// Unlike the menu, never resumes a run of another kind than was asked for:
    /// a program would not notice.
    fn start(&self, game: GameId, words: &str, now: Instant) -> Result<Next, Next> {
        let pass = self.pass.as_ref().ok_or_else(welcome::name_first)?;
        let kind = parse_kind(game, words, Mode::Json);
        let unfinished = match &self.state {
            State::Playing(playing) if playing.table.kind.game == game => Some(playing.table.kind),
            _ => pass.suspended_kind(game),
        };
        match (unfinished, kind) {
            (None, Ok(kind)) if kind.is_real_time() => Err(Code::RealTime.refuse(format!(
                "Bots cannot play in real time. Choose the variant {}.",
                game.line_variant().name()
            ))),
            (None, Ok(kind)) => Ok(Playing::start(kind, pass, Mode::Json, now)),
            (Some(other), Ok(kind)) if other != kind => Err(Code::UnfinishedRun.refuse(format!(
                "A run of {other} is unfinished. Finish it, or resign."
            ))),
            (_, Err(why)) if unfinished.is_none() || !words.is_empty() => {
                Err(Code::UnknownGame.refuse(why))
            }
            _ => Ok(Playing::resume(Some(game), pass, Mode::Json, now)
                .unwrap_or(Next::Stay(Message::default()))),
        }
    }
}

fn parse(mut fields: Map<String, Value>) -> Result<Request, Next> {
    if fields.remove("v").is_some_and(|version| version != VERSION) {
        let why = format!("This server speaks version {VERSION} of the protocol.");
        return Err(Code::UnsupportedVersion.refuse(why));
    }
    match fields.get_mut("cmd") {
        Some(Value::String(cmd)) => *cmd = tidy(cmd),
        _ => {
            return Err(not_a_request(
                Code::BadRequest,
                "A request needs a string named cmd",
            ));
        }
    }
    let request = Request::deserialize(Value::Object(fields));
    request.map_err(|error| Code::BadRequest.refuse(format!("Bad request: {error}.")))
}

fn not_a_request(code: Code, why: &str) -> Next {
    code.refuse(format!(
        r#"{why}. Try {{"cmd":"state"}}, or leave with: mode lines"#
    ))
}

fn game_named(name: Option<String>) -> Result<GameId, Next> {
    let Some(name) = name else {
        return Ok(GameId::MAIN);
    };
    let unknown = || Code::UnknownGame.refuse(format!("{} is not a game.", quoted(&name)));
    GameId::named(&tidy(&name)).ok_or_else(unknown)
}

fn words(difficulty: Option<String>, variant: Option<String>) -> String {
    tidy(
        &[difficulty, variant]
            .map(Option::unwrap_or_default)
            .join(" "),
    )
}
