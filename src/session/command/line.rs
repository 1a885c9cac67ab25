//! Turns a typed line into a command, and applies it.

use super::battle::RoomControl;
use super::join::{self, JoinRequest};
use super::words::{tidy, turns_forward};
use super::{
    Command, Effect, ErrorCode, Result, State, class, give_up, json, learn, login, menu, moves,
    race, room, seat, speech, watch,
};
use crate::hall::rooms::RoomCode;
use crate::hall::tournament::Code;
use crate::session::Client;
use crate::session::error::GUESS_DELAY;
use crate::session::screen::{Screen, Welcome};

pub fn on_line(typed: &str, state: &mut State) -> Result<Effect> {
    // A page can send a whole line, which takes the place of what was being typed.
    state.editor.take();
    (state.cursor, state.held_key, state.controls.resumes_at) = (None, None, None);
    if typed.contains(char::REPLACEMENT_CHARACTER) {
        return refuse_unread(ErrorCode::BadJson, "That was not UTF-8 text.", state);
    }
    if let Some(repeated) = speech::repeat(typed, state) {
        return Ok(repeated);
    }
    let (page, question) = (state.page.take(), state.question.take());
    state.has_arrived = false;
    if state.mode.is_bot() {
        return json::parse(typed, state)?.apply(state);
    }
    let line = tidy(typed);
    if let (Some(question), "y" | "yes" | "no") = (question, &*line) {
        return give_up::answer(question, line != "no", state);
    }
    let turned = (page.as_ref()).and_then(|page| page.turned(turns_forward(&line)?));
    let has_page = page.as_ref().is_some_and(|page| !page.is_secret());
    let open = page.and_then(|page| Some(page.paging?.list));
    let at_welcome = state.is_at_welcome();
    let command = match (turned, Command::parse(typed, &line, at_welcome, open)) {
        (Some((list, request)), _) => Some(Command::List(list, request)),
        // Over a page, `back` must not be taken for a move.
        _ if has_page && !at_welcome && line == "back" => Some(Command::ShowScreen),
        // A stored name may begin with `join`.
        (_, Some(Command::Join(_) | Command::JoinRoom(_)))
            if at_welcome && login::is_known(typed, &state.hall) =>
        {
            None
        }
        // What follows these words may be a code, and only in a class does it mean anything else.
        (_, Some(Command::Play(words) | Command::Marks(words, _) | Command::Practice(words)))
            if !words.is_empty()
                && (state.role.member().is_none()
                    || Code::find(words.as_str()).is_some() && Code::resembles(typed)) =>
        {
            None
        }
        // A class's activity may be named like one of these commands.
        (
            _,
            Some(
                Command::Difficulties(_) | Command::Rename(_) | Command::ShowKey | Command::Race(_),
            ),
        ) if (state.role.member()).is_some_and(|member| member.can_play(&line)) => None,
        (_, command) => command,
    };
    if let Some(command) = command {
        return command.apply(state);
    }
    // A code means its own seat at every prompt.
    if join::has_code(typed, &state.hall) {
        return Command::Join(JoinRequest::typed(typed)).apply(state);
    }
    if at_welcome {
        return answer_welcome(typed, state);
    }
    let room = RoomCode::parse(&line).filter(|_| state.mode.has_keys() && !state.is_racing());
    let applied = parse_on_screen(line, state).and_then(|it| it.apply(state));
    match (applied, room) {
        // A line that means nothing else on this screen may be a room's code.
        (Err(error), Some(code)) if state.role.player().is_some() && error.not_before.is_none() => {
            match room::is_open(code, state) {
                true => Command::JoinRoom(code).apply(state),
                false => error.code.refuse_at(state.now + GUESS_DELAY, error.text),
            }
        }
        (applied, _) => applied.map_err(|error| join::explain_mistyped_code(error, typed, state)),
    }
}

/// Takes the answer to the first screen's question. A code that works goes before a new name.
pub fn answer_welcome(typed: &str, state: &mut State) -> Result<Effect> {
    let Screen::Welcome(welcome) = &state.screen else {
        return Ok(Effect::Redraw);
    };
    let (line, is_new_name) = (tidy(typed), || {
        matches!(welcome, Welcome::Name) && !login::is_known(typed, &state.hall)
    });
    // A friend may pass on the whole command, like `race BCDF`.
    let invited = ["race ", "battle "]
        .iter()
        .find_map(|word| RoomCode::parse(line.strip_prefix(word)?));
    let room = RoomCode::parse(&line)
        .filter(|_| state.mode.has_keys())
        .or(invited)
        .filter(|_| is_new_name());
    let (answer, later) = (login::parse(welcome, typed), state.now + GUESS_DELAY);
    let command = match room {
        _ if join::has_code(typed, &state.hall) => Command::Join(JoinRequest::typed(typed)),
        Some(code) if room::is_open(code, state) => Command::JoinRoom(code),
        Some(_) if state.client == Client::WebGame => {
            let why = "No room has that code. If it is your name, add a letter or a number.";
            return ErrorCode::BadName.refuse_at(later, why);
        }
        // A terminal may take such a name, but a guess at a code costs the same at every prompt.
        Some(_) => return Ok(state.delay(later, |state| answer.apply(state))),
        None => answer,
    };
    (command.apply(state)).map_err(|error| join::explain_mistyped_code(error, typed, state))
}

/// Takes the answer to a field that is only for a code, which may be a room's or a seat's.
pub fn enter_code(typed: &str, state: &mut State) -> Result<Effect> {
    match RoomCode::parse(&tidy(typed)) {
        Some(code) => Command::JoinRoom(code).apply(state),
        None if Code::find(typed).is_some() => JoinRequest::typed(typed).apply(state),
        None => ErrorCode::BadRequest.refuse(format!(
            "That is no code. A room's has {} letters, and a seat's {} letters and digits.",
            RoomCode::LEN,
            Code::LEN
        )),
    }
}

/// Takes the line that a page sends as it connects. Here `watch` waits for an absent player, as
/// after a restart the watcher's page may be back first.
pub fn on_opening_line(typed: &str, state: &mut State) -> Result<Effect> {
    match typed.strip_prefix("watch ") {
        Some(whom) => Command::WatchOrWait(tidy(whom)).apply(state),
        None => on_line(typed, state),
    }
}

/// Reads a line that only the present screen can make sense of.
fn parse_on_screen(line: String, state: &State) -> Result<Command> {
    if let Some(topic) = speech::parse(&line, state) {
        return topic.map(Command::Speak);
    } else if let ("look", words) = line.split_once(' ').unwrap_or((&line, ""))
        && state.with_field(|_| ()).is_some()
    {
        return Ok(Command::Look(words.into()));
    }
    let member = state.role.member().filter(|member| match state.screen {
        Screen::Class => true,
        Screen::Ended(_) => member.student.is_none() && !member.is_practising(),
        _ => false,
    });
    if let Some(member) = member.filter(|_| !["exit", "back"].contains(&&*line)) {
        return class::parse(&line, member);
    }
    match (&state.screen, state.role.student(), line.as_str()) {
        (Screen::Learning(lesson), ..) => learn::parse(lesson, line),
        (Screen::Race(room), ..) => race::parse(room, line, state),
        (
            Screen::ChooseDifficulty(_) | Screen::Ended(_) | Screen::Lobby | Screen::Class,
            _,
            "exit",
        ) => Ok(Command::Quit),
        (Screen::ChooseDifficulty(_) | Screen::Ended(_) | Screen::Class, _, "back") => {
            Ok(Command::Menu)
        }
        (Screen::ChooseDifficulty(menu), ..) => menu::parse(menu, &line, state),
        (Screen::Playing(playing), ..) => moves::parse(playing, line, state),
        (Screen::Ended(_), Some(_), "") => Ok(Command::Menu),
        (Screen::Ended(_) | Screen::Lobby, Some(student), line) => {
            seat::parse(line, &student.seat, state.mode)
        }
        (Screen::Ended(_), _, "a") => Ok(Command::Again),
        (Screen::Ended(_), ..) => {
            ErrorCode::WrongState.refuse("This run is over. For another one, type: again")
        }
        (.., "q" | "stop" | "exit") | (Screen::Room(_) | Screen::Watching(_), _, "back") => {
            Ok(Command::Menu)
        }
        (Screen::Reviewing(reviewing), _, "") if reviewing.is_at_last() => Ok(Command::Menu),
        (Screen::Reviewing(_), _, line) => (watch::parse_control(line).map(Command::ControlReplay))
            .or_else(|_| ErrorCode::WrongState.refuse("Type next, back, a number or menu.")),
        (Screen::Room(_), _, "" | "start") => Ok(Command::Room(RoomControl::Start)),
        (Screen::Room(_), ..) => ErrorCode::WrongState.refuse("Enter alone starts a battle."),
        (Screen::Replaying(_), _, line) => watch::parse_control(line).map(Command::ControlReplay),
        (.., "") => Ok(Command::Status),
        _ => ErrorCode::WrongState.refuse("You are only watching. To play, type: menu"),
    }
}

pub fn on_long_line(state: &mut State) -> Result<Effect> {
    let limit = state.limits.max_line_bytes;
    let why = format!("That line is too long: the limit is {limit} bytes.");
    refuse_unread(ErrorCode::LineTooLong, &why, state)
}

/// Refuses a line that no screen could read, with an example of one that the present screen can.
fn refuse_unread(code: ErrorCode, why: &str, state: &mut State) -> Result<Effect> {
    (state.page, state.has_arrived) = (None, false);
    let example = match &state.screen {
        _ if state.mode.is_bot() => return code.refuse(why),
        Screen::Welcome(Welcome::Key(_)) => "the key again",
        Screen::Welcome(_) => "Ada",
        Screen::ChooseDifficulty(menu) => &menu.highlighted(state.mode).typed(state.mode),
        Screen::Playing(playing) => &state
            .keyboard()
            .name_keys(playing.run.kind.game.about().example),
        Screen::Ended(_) if state.role.student().is_none() => "again",
        Screen::Ended(_) | Screen::Lobby | Screen::Class => "help",
        Screen::Learning(_) => "hint",
        Screen::Race(_) => "help",
        Screen::Room(_) | Screen::Watching(_) | Screen::Replaying(_) | Screen::Reviewing(_) => {
            "menu"
        }
    };
    code.refuse(format!("{why} Try: {example}"))
}
