//! What takes several parts together.

use std::task::{Context, Poll, Waker};

use super::rooms::{BattleRoomView, RoomHandle, RoomView};
use super::tournament::{DEFAULT_ROUNDS, Draft};
use super::*;
use crate::games::{Action, Difficulty, GameId, Strength};
use crate::roster::StudentName;
use crate::testing::{beginner, connect, hall, name};

fn next_message(connection: &ConnectionHandle) -> Poll<ControlMessage> {
    connection.poll(&mut Context::from_waker(Waker::noop()))
}

#[test]
fn a_closed_connection_cannot_move_even_before_it_reads_its_mailbox() {
    let (hall, _folder) = hall(Limits::default());
    let (old, new) = (connect(&hall), connect(&hall));
    let mut guest = hall.players.enter_as_guest(&old, now());
    guest.start(beginner(), false, now());
    old.mailbox().mark_changed();
    hall.connections.disconnect("guest #1").unwrap();
    assert!(guest.play(false, now(), |_| ()).is_none());
    let close = ControlMessage::Close(Reason::Disconnected);
    assert_eq!(next_message(&old), Poll::Ready(close));

    guest.attach(&new);
    assert!(guest.play(false, now(), |_| ()).is_some());
    assert_eq!(hall.connections.list()[0].title(), "guest #1");
}

fn view(room: &RoomHandle) -> BattleRoomView {
    let RoomView::Battles(view) = room.view(true, now()) else {
        panic!("a room for races")
    };
    view
}

#[tokio::test]
async fn a_room_tells_of_a_battles_end_only_once_that_is_committed() {
    let (hall, _folder) = hall(Limits::default());
    let kind = GameId::all().find_map(|game| game.battle(Difficulty::Beginner));
    let connections = [connect(&hall), connect(&hall)];
    let [ada, bob] = (connections.each_ref()).map(|it| hall.players.enter_as_guest(it, now()));
    let room = hall.rooms.open(&ada, kind.unwrap()).unwrap();
    let _bob = hall.rooms.join(&bob, view(&room).code, true).unwrap();
    room.start(now());
    let (release, held) = std::sync::mpsc::channel::<()>();
    drop(hall.store.writer.after_all(move |_| Ok(held.recv())));

    room.act(Action::Deadline, now());
    let view = view(&room);
    let battle = view.battle.unwrap();
    let is_hidden = !battle.is_visible();
    drop(release);
    assert!(is_hidden && view.under_way && view.fighting && !view.may_start);
    battle.committed().await;
    assert!(battle.visible(|state| state.receipt).flatten().is_some());
}

#[tokio::test]
async fn a_room_starts_no_battle_while_the_last_result_waits_for_its_commit() {
    let (hall, _folder) = hall(Limits::default());
    let kind = GameId::all().find_map(|game| game.battle(Difficulty::Beginner));
    let ada = hall.players.enter_as_guest(&connect(&hall), now());
    let room = hall.rooms.open(&ada, kind.unwrap()).unwrap();
    room.start(now());
    room.act(Action::Resign, now());
    assert!(view(&room).may_start, "only computers are left");
    let last = view(&room).battle.unwrap();
    let starts_another = || {
        room.start(now());
        !Arc::ptr_eq(&view(&room).battle.unwrap(), &last)
    };
    let (release, held) = std::sync::mpsc::channel::<()>();
    drop(hall.store.writer.after_all(move |_| Ok(held.recv())));

    last.play(false, now(), |run| run.act(Action::Deadline));
    assert!(!starts_another());
    drop(release);
    last.committed().await;
    assert!(starts_another());
}

#[tokio::test]
async fn a_closed_connection_can_neither_start_a_clock_nor_change_a_room() {
    let (hall, _folder) = hall(Limits::default());
    let kind = GameId::all().find_map(|game| game.battle(Difficulty::Beginner));
    let connection = connect(&hall);
    let guest = hall.players.enter_as_guest(&connection, now());
    let room = hall.rooms.open(&guest, kind.unwrap()).unwrap();
    let mut kinds = GameId::all().flat_map(|game| game.kinds());
    let run = guest.start(kinds.find(|it| it.is_real_time()).unwrap(), false, now());
    connection.mailbox().close(Reason::Disconnected);

    guest.set_running(true, now());
    assert_eq!(run.visible(RunState::is_at_title), Some(true));
    _ = room.add_computer(Strength::default());
    assert!(hall.rooms.join(&guest, view(&room).code, true).is_err());
    assert_eq!(view(&room).members.iter().flatten().count(), 1);
}

#[tokio::test]
async fn a_connection_keeps_its_reserved_place_while_it_changes_seats() {
    let (hall, _folder) = hall(Limits::default());
    let mut config = Config::default();
    config.limits.max_connections = 1;
    hall.apply(&config, Vec::new());
    let draft = Draft {
        name: "7b".into(),
        rounds: DEFAULT_ROUNDS.map(String::from).into(),
        ..Draft::default()
    };
    let listing = hall.tournaments.create(draft).await.unwrap().listing();
    let code = Code::parse(&listing.join_code.unwrap()).unwrap();
    let address = [127, 0, 0, 1].into();
    let admit = || hall.gate.admit(Protocol::Telnet, Some(address), true);
    let (_common, place) = (admit().unwrap(), admit().unwrap());
    let connection = (hall.connections).open(1, address, Protocol::Telnet, Some(place.clone()));
    let join = |name| {
        let name = StudentName::from_cell(name).unwrap();
        let joined = (hall.tournaments).join(&connection, code, Some(&name), None, now());
        joined.unwrap().0
    };

    let (ada, bob) = (join("Ada"), join("Bob"));
    drop(ada);
    assert_eq!((place.rank(), place.overflow()), (Rank::Student, None));
    assert_eq!(hall.connections.list()[0].title(), "Bob (in 7b)");
    drop(bob);
    assert_eq!(place.overflow(), Some(Refusal::Full));
}

#[test]
fn a_run_outlives_the_store_and_keeps_nothing_open() {
    let (hall, folder) = hall(Limits::default());
    let ada = (hall.players).enter(&connect(&hall), &name("ada"), None, now());
    let _run = ada.unwrap().start(beginner(), false, now());
    drop(hall);
    let reopened = Hall::open(folder.path(), Limits::default(), None).unwrap();
    assert!(reopened.players.knows(&name("ada")));
}
