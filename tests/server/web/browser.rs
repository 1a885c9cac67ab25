//! The pages in real Chromium.

use rustix::process::Signal;
use serde_json::json;

use super::CLASS;
use crate::support::{ALL, Chromium, Relay, Server, Tab, Terminal};

fn confirm(teacher: &mut Tab, label: &str, answer: &str, said: &str) {
    teacher.press(label);
    teacher.sees("Cancel");
    teacher.press(answer);
    teacher.sees(said);
}

#[test]
#[ignore = "needs chromium, telnet and ssh"]
fn a_teacher_runs_a_tournament_for_a_browser_telnet_and_ssh() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    let (site, list) = (
        format!("http://{}", server.web()),
        server.folder.path().join("class.csv"),
    );
    std::fs::write(&list, format!("{CLASS}Dee Absent,s-0010,dee@example.org\n")).unwrap();

    let mut teacher = chromium.open(&server.run(&["host-link"]));
    teacher.press("New tournament");
    teacher.click("[name=name]");
    teacher.type_in("7b!");
    teacher.choose_file("#file", &list);
    teacher.sees("The list has 4 students.");
    for _ in 0..4 {
        teacher.press("Remove");
    }
    teacher.press("Add a round");
    teacher.press("Create the tournament");
    teacher.sees("Nothing was created");
    teacher.value("document.querySelector('[name=name]').value = '7b'");
    teacher.press("Create the tournament");
    teacher.sees("Created 7b.");
    let link = teacher.value("document.getElementById('projector').href");
    let mut projector = chromium.open(link.as_str().unwrap());
    teacher.press("Seat slips");
    teacher.sees("Hand each out");
    let codes = teacher
        .value("[...document.querySelectorAll('.slip code')].map(it => it.textContent.slice(5))");
    let code = |seat: usize| codes[seat].as_str().unwrap();
    teacher.press("← 7b");

    let mut browser = chromium.open(&format!("{site}/#join={}", code(0)));
    browser.sees("Ada Lind");
    assert_eq!(browser.value("location.hash"), "");
    let mut telnet = Terminal::run(&format!("telnet 127.0.0.1 {}", server.address.port()));
    telnet.wait_until("a full screen", Terminal::is_full_screen);
    telnet.type_in(&format!("join {}\r", code(1)));
    let ssh = Terminal::run(&format!("{} {}@127.0.0.1", server.ssh_line(), code(2)));
    projector.sees("3 of 4 are in");
    teacher.sees("3 waiting");
    let mut terminals = [telnet, ssh];

    // The first two steps of a logic map are safe, and each nearer the exit is 800/68 points.
    teacher.press("Start round 1");
    browser.press("Play");
    browser.sees("Guesses");
    browser.key("ArrowRight");
    browser.type_in("d1\nresign\n");
    browser.sees("23 points");
    for (terminal, moves) in terminals.iter_mut().zip(["r1\r", ""]) {
        terminal.wait_for("Round 1 of 2 is open");
        terminal.type_in(&format!("play\r{moves}"));
        terminal.wait_for(&format!("Steps: {}", moves.len() / 3));
    }
    teacher.sees("11 points");
    projector.sees("2 playing, 1 done");
    confirm(
        &mut teacher,
        "Next round",
        "Close the round",
        "Round 2 of 2 is open",
    );
    teacher.press("Freeze the standings");
    teacher.sees("as they are now");
    projector.sees("Standings frozen");
    teacher.press("李雷");
    for terminal in &mut terminals {
        terminal.wait_for("Round 2 of 2 is open");
        terminal.type_in("play\r\x1b[B\x1b[C");
        terminal.wait_for("Steps: 2");
    }
    teacher.sees("Steps: 2");
    teacher.press("← 7b");
    confirm(
        &mut teacher,
        "End the tournament",
        "End the tournament",
        "has ended, and",
    );
    projector.sees("The tournament has ended");
    assert!(!projector.text().contains("3.40"));
    teacher.press("Reveal the standings");
    projector
        .until("document.querySelector('.podium li')?.innerText.match(/^<img.*Berg\\s+1\\s+3.40/)");

    teacher.sees("true standings again");
    teacher.press("Gradebook");
    teacher.click("[name=out_of]");
    teacher.type_in("2000");
    teacher.press("CSV");
    assert_eq!(
        std::fs::read_to_string(chromium.downloaded("7b-gradebook.csv")).unwrap(),
        "Name,ID,Email,7b score\n\
         Ada Lind,s-0007,ada@example.org,23.00\n\
         <img src=x onerror=alert(1)> Berg,s-0008,bo@example.org,34.00\n\
         李雷,s-0009,li@example.org,23.00\n\
         Dee Absent,s-0010,dee@example.org,\n"
    );

    let mut phone = chromium.open_on_phone(link.as_str().unwrap());
    phone.sees("has ended");
    for (path, text) in [
        ("", "New tournament"),
        ("/new", "The rounds"),
        ("/players", "Find"),
        ("/t/7b", "Marks"),
        ("/t/7b/slips", "Print"),
        ("/t/7b/seats/2", "is done"),
    ] {
        phone.go(&format!("{site}/host{path}"));
        phone.sees(text);
    }
    phone.press("Replay");
    phone.sees("REPLAY");
}

#[test]
#[ignore = "needs chromium"]
fn the_terminal_page_takes_keys_the_mouse_and_fingers_and_comes_back_by_itself() {
    let (mut server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    let relay = Relay::to(server.web());
    let site = format!("http://{}", relay.address);
    let mut board = chromium.open_on_phone(&format!("{site}/board"));
    board.sees("Nobody is playing");

    let mut ada = chromium.open(&format!("{site}/terminal"));
    ada.sees("Your name>");
    ada.type_in("Adá\n");
    ada.click(".line.clickable");
    ada.press("Beginner");
    ada.type_in("right 3\n");
    ada.sees("Steps: 3");
    server.stop(Signal::TERM);
    ada.sees("Trying again");
    board.sees("Not live");
    server.start_again(ALL);
    relay.lead_to(server.web());
    ada.sees("Resumed");
    ada.key("ArrowLeft");
    ada.sees("Steps: 4");
    board.click(".tile");
    board.sees("You are watching Adá.");
    ada.type_in("resign\nmenu\nbounce 1\n\n");
    ada.sees("p: pause");
    let sky =
        "[...document.querySelector('canvas').getContext('2d').getImageData(0, 20, 1, 1).data]";
    assert_eq!(ada.until(sky)[3], 255);
    // Only a move is saved with the run.
    assert_eq!(server.count("unfinished WHERE length(tail) > 0"), 0);
    ada.click("#screen");
    server.until_stored("unfinished WHERE game = 'bounce' AND length(tail) > 0");
    ada.key("p");
    ada.sees("PAUSED");
    board.go(&format!("{site}/board"));
    board.press("Replay");
    board.sees("Points\n30");

    let mut phone = chromium.open_on_phone(&format!("{site}/terminal"));
    phone.sees("Your name>");
    phone.click("#keys");
    phone.until("document.activeElement.id == 'keys'");
    phone.call("Input.insertText", json!({"text": "李雷"}));
    phone.press("Send");
    phone.press("Boom");
    phone.press("Beginner clues");
    phone.press("→");
    phone.sees("Steps: 1");
    phone.call("Page.reload", json!({}));
    phone.sees("Resumed");
    for label in ["Menu", "Bomberman", "Beginner", "Start", "Bomb"] {
        phone.press(label);
    }
    // The cells that will burn.
    phone.until("document.querySelector('.picture').innerText.includes('..')");
    assert!(
        phone
            .value("document.querySelector('.picture').offsetWidth")
            .as_u64()
            > Some(280)
    );
}

#[test]
#[ignore = "needs chromium"]
fn a_games_keys_go_by_their_places() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    let mut tab = chromium.open(&format!("http://{}/terminal", server.web()));
    tab.sees("Your name");
    tab.type_in("ada\nbomberman 1\n\n");
    tab.until("document.body.classList.contains('steering')");
    for (code, key, shown) in [
        ("KeyD", "в", "ц ф ы в or arrows"),
        ("KeyA", "q", "z q s d or arrows"),
        ("KeyQ", "a", "Give up this run?"),
        ("KeyY", "y", "Points: 0"),
    ] {
        let event = json!({"type": "keyDown", "code": code, "key": key, "text": key});
        tab.call("Input.dispatchKeyEvent", event);
        tab.sees(shown);
    }
}

#[test]
#[ignore = "needs chromium"]
fn a_name_that_is_corrected_in_the_preview_outlasts_another_order_and_a_reload() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    let mut teacher = chromium.open(&server.run(&["host-link"]));
    teacher.press("New class");
    teacher.click("[name=name]");
    teacher.type_in("7b");
    teacher.click("#pasted");
    teacher.type_in("Quill, Robert\nNagy, Eva");
    teacher.sees("The list has 2 students.");
    teacher.click(".listed");
    teacher.value("document.activeElement.select()");
    teacher.type_in("Robin");
    teacher.value(
        "create.name_order.value = 'family-first',
         create.name_order.dispatchEvent(new Event('input', { bubbles: true }))",
    );
    teacher.call("Page.reload", json!({}));
    teacher.until(
        "[...document.querySelectorAll('.listed')].map((it) => it.value) == 'Robin,Nagy Eva'",
    );
    teacher.press("Create the class");
    teacher.sees("Created 7b.");
    let seats = server.run_line("class seats 7b --csv");
    assert!(
        seats.contains("\nRobin,") && seats.contains("\nNagy Eva,"),
        "{seats}"
    );
}
