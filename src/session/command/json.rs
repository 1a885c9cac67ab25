//! Reads a program's requests. `docs/developers/bots.md` describes them.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::join::JoinRequest;
use super::login::LoginRequest;
use super::race::{self, RaceControl};
use super::words::{parse_kind, tidy};
use super::{Command, ErrorCode, Result, State};
use crate::games::{GameId, Kind};
use crate::hall::tournament::InputMethod;
use crate::hall::{BoardId, Proof};
use crate::screen::quoted;
use crate::session::mode::{JSON_VERSION, Mode};
use crate::session::page::{List, PageRequest};
use crate::session::screen::ReplayControl;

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
        #[serde(default)]
        name: String,
    },
    Replay {
        run: Value,
    },
    Review {
        run: Option<Value>,
    },
    Learn {
        lesson: Option<usize>,
    },
    Daily {},
    Race {
        room: Option<String>,
        difficulty: Option<String>,
    },
    AddComputer {
        #[serde(default)]
        strength: String,
    },
    RemoveComputer {},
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
    Play {
        #[serde(alias = "activity")]
        name: Option<String>,
        #[serde(default)]
        practice: bool,
    },
    Class {},
    Marks {
        name: Option<String>,
    },
    Leave {},
    Help {},
    Mode {
        mode: String,
    },
    Quit {},
    #[serde(other)]
    Unknown,
}

/// Keeps the request's `id` in the state, for the answer.
pub fn parse(typed: &str, state: &mut State) -> Result<Command> {
    let mut fields = match serde_json::from_str(typed.trim_start_matches('\u{feff}')) {
        Ok(Value::Object(fields)) => fields,
        Ok(_) => return not_a_request(ErrorCode::BadRequest, "A request is a JSON object"),
        // `quit` and `mode` work as plain words, so that a person who tries this mode can leave it.
        Err(error) => match Command::parse(typed, &tidy(typed), true, None) {
            Some(command @ (Command::Quit | Command::Mode(_))) => return Ok(command),
            _ => return not_a_request(ErrorCode::BadJson, &format!("That is not JSON: {error}")),
        },
    };
    state.request_id = fields.remove("id").map(Box::new);
    Request::parse(fields)?.into_command(state)
}

impl Request {
    fn parse(mut fields: Map<String, Value>) -> Result<Self> {
        if fields.remove("v").is_some_and(|v| v != JSON_VERSION) {
            let why = format!("This server speaks version {JSON_VERSION} of the protocol.");
            return ErrorCode::UnsupportedVersion.refuse(why);
        }
        let Some(Value::String(cmd)) = fields.get_mut("cmd") else {
            return not_a_request(ErrorCode::BadRequest, "A request needs a string named cmd");
        };
        *cmd = tidy(cmd);
        let request = Self::deserialize(Value::Object(fields));
        request.map_err(|error| ErrorCode::BadRequest.error(format!("Bad request: {error}.")))
    }

    fn into_command(self, state: &State) -> Result<Command> {
        let is_student = state.role.student().is_some();
        let open = |list: List, page: Option<usize>| {
            Command::List(list, PageRequest::Number(page.unwrap_or(1)))
        };
        Ok(match self {
            Self::Name { name, key } => Command::LogIn(LoginRequest {
                name,
                proof: key.map(Proof::Key),
                may_ask: false,
            }),
            Self::Start {
                game: None,
                difficulty: None,
                variant: None,
            } if state.race_room().is_some() => Command::Again,
            Self::Start { .. } if is_student => {
                return ErrorCode::WrongState.refuse("A round begins with play.");
            }
            Self::Start {
                game,
                difficulty,
                variant,
            } => {
                let game = game_named(game)?;
                state.role.require_practice()?;
                Command::Start(game, kind_named(game, difficulty, variant)?)
            }
            Self::Move { r#move } => Command::Move(tidy(&r#move), InputMethod::Json),
            Self::Frame { frame } => Command::ControlReplay(ReplayControl::Seek(frame)),
            Self::Scores {
                game,
                difficulty,
                variant,
                bot,
                page,
            } => {
                let bot = bot.unwrap_or(true);
                let kind = match variant.as_deref() {
                    Some("daily") => Some(Kind::DAILY),
                    _ => kind_named(game_named(game)?, difficulty, variant)?,
                };
                match kind {
                    None if is_student => open(List::Standings, page),
                    kind => open(List::Scores(kind.map(|kind| BoardId { bot, kind })), page),
                }
            }
            Self::Me { page } => open(List::Me, page),
            Self::Who { page } => open(List::Who, page),
            Self::Replay { run } => Command::Replay(run_number(run)),
            Self::Review { run } => Command::Review(run.map(run_number).unwrap_or_default()),
            Self::Learn { lesson } => Command::Learn(lesson),
            Self::Daily {} => Command::Daily,
            Self::Race {
                room: Some(_),
                difficulty: Some(_),
            } => {
                return ErrorCode::BadRequest
                    .refuse("Give a room to join or a difficulty for a new one, and not both.");
            }
            Self::Race { room, difficulty } => {
                Command::Race(tidy(&room.or(difficulty).unwrap_or_default()))
            }
            Self::AddComputer { strength } => {
                Command::RaceControl(RaceControl::AddComputer(race::strength(&tidy(&strength))?))
            }
            Self::RemoveComputer {} => Command::RaceControl(RaceControl::RemoveComputer),
            Self::Watch { name } => Command::Watch(tidy(&name)),
            Self::Protect { new } => Command::Protect(new),
            Self::Mode { mode } => Command::Mode(tidy(&mode)),
            Self::Join { code, name } => Command::Join(JoinRequest {
                name,
                may_ask: false,
                ..JoinRequest::typed(&code)
            }),
            Self::Play {
                name,
                practice: false,
            } => Command::Play(tidy(&name.unwrap_or_default())),
            Self::Play {
                name,
                practice: true,
            } => Command::PracticeAssignment(tidy(&name.unwrap_or_default())),
            Self::Class {} => Command::Class,
            Self::Marks { name } => {
                Command::Marks(tidy(&name.unwrap_or_default()), PageRequest::Number(1))
            }
            Self::Leave {} => Command::Leave,
            Self::Resign {} => Command::Resign,
            Self::Again {} => Command::Again,
            Self::Menu {} => Command::Menu,
            Self::Help {} => Command::Help,
            Self::Quit {} => Command::Quit,
            Self::State {} => Command::Status,
            Self::Unknown => return ErrorCode::UnknownCommand.refuse(UNKNOWN),
        })
    }
}

const UNKNOWN: &str = "There is no such cmd. There are name, start, move, state, resign, again, \
    menu, scores, me, who, watch, replay, review, frame, learn, daily, race, add_computer, \
    remove_computer, protect, join, play, class, marks, leave, help, mode and quit.";

/// A run's number may come as a string or as a number.
fn run_number(run: Value) -> String {
    run.as_str().map_or_else(|| run.to_string(), String::from)
}

fn not_a_request<T>(code: ErrorCode, why: &str) -> Result<T> {
    let advice = r#"Try {"cmd":"state"}, or leave with: mode lines"#;
    code.refuse(format!("{why}. {advice}"))
}

fn game_named(name: Option<String>) -> Result<GameId> {
    let Some(name) = name else {
        return Ok(GameId::MAIN);
    };
    let unknown = || ErrorCode::UnknownGame.error(format!("{} is not a game.", quoted(&name)));
    GameId::named(&tidy(&name)).ok_or_else(unknown)
}

/// Gives `None` if the request has neither field.
fn kind_named(
    game: GameId,
    difficulty: Option<String>,
    variant: Option<String>,
) -> Result<Option<Kind>> {
    let [difficulty, variant] = [difficulty, variant].map(|field| tidy(&field.unwrap_or_default()));
    let is_named = !(difficulty.is_empty() && variant.is_empty());
    let kind = is_named.then(|| parse_kind(game, &[&difficulty, &variant], Mode::Json));
    kind.transpose()
}
