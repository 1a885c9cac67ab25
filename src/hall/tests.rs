//! What takes several parts together.

use std::task::{Context, Poll, Waker};

use super::*;
use crate::games::{Action, Difficulty, GameId};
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

#[tokio::test]
async fn a_room_tells_of_a_battles_end_only_once_that_is_committed() {
    let (hall, _folder) = hall(Limits::default());
    let kind = GameId::all().find_map(|game| game.battle(Difficulty::Beginner));
    let connections = [connect(&hall), connect(&hall)];
    let [ada, bob] = (connections.each_ref()).map(|it| hall.players.enter_as_guest(it, now()));
    let room = hall.rooms.open(&ada, kind.unwrap()).unwrap();
    let _bob = hall.rooms.join(&bob, room.view().code, true).unwrap();
    room.start(now());
    let (release, held) = std::sync::mpsc::channel::<()>();
    drop(hall.store.writer.after_all(move |_| Ok(held.recv())));

    room.act(Action::Deadline, now());
    let view = room.view();
    let battle = view.battle.unwrap();
    let is_hidden = !battle.is_visible();
    drop(release);
    assert!(is_hidden && view.under_way && view.fighting && !view.may_start);
    battle.committed().await;
    assert!(battle.visible(|state| state.receipt).flatten().is_some());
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
