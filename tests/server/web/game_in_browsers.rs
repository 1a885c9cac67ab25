//! The web game in real Chromium and Firefox.

use serde_json::{Value, json};

use super::tournament;
use crate::support::{Chromium, Firefox, Server, Tab, code_in, safe_path};

#[derive(Clone, Copy, PartialEq)]
enum Device {
    Keyboard,
    /// The mouse, or on a phone a finger.
    Pointer,
}

const RECORD_SENT: &str = "(window.sent = [], (send => WebSocket.prototype.send = function (text) {
    sent.push(JSON.parse(text)); send.call(this, text) })(WebSocket.prototype.send))";

fn site(server: &Server) -> String {
    format!("http://{}", server.web())
}

fn enter(tab: &mut Tab, name: &str) {
    tab.until("document.activeElement.matches('#enter input')");
    tab.type_in(&format!("{name}\n"));
    tab.sees(&format!("Hello, {name}"));
}

/// Presses the button with an id.
fn choose(tab: &mut Tab, device: Device, id: &str) {
    let button = format!("button[value='{id}']");
    if device == Device::Pointer {
        return tab.click(&button);
    }
    tab.place(&button);
    let is_there = format!("document.activeElement.matches({})", json!(button));
    let found = (0..40).any(|_| {
        tab.key("Tab");
        tab.value(&is_there) == true
    });
    assert!(found, "Tab does not reach {id}");
    tab.key("Enter");
}

fn figure(label: &str) -> String {
    format!(
        "Number([...document.querySelectorAll('dt')].find(it => it.textContent == '{label}')?.nextSibling.textContent)"
    )
}

fn tile(row: usize, col: usize) -> String {
    format!("[data-cell='{row},{col}']")
}

/// The middle of a tile, once the board has stopped scrolling.
fn place_of_tile(tab: &mut Tab, row: usize, col: usize) -> Value {
    loop {
        let place = tab.place(&tile(row, col));
        if tab.place(&tile(row, col)) == place {
            return place;
        }
    }
}

fn cross_a_map(tab: &mut Tab, device: Device, path: &str) {
    choose(tab, device, "Play Find the Way");
    choose(tab, device, "boom beginner logic");
    let (mut row, mut col) = (0, 0);
    for (steps, way) in path.chars().enumerate() {
        tab.until(&format!("{} == {steps}", figure("Steps")));
        let key;
        (key, row, col) = match way {
            'r' => ("ArrowRight", row, col + 1),
            'd' => ("ArrowDown", row + 1, col),
            'l' => ("ArrowLeft", row, col - 1),
            _ => ("ArrowUp", row - 1, col),
        };
        if device == Device::Keyboard {
            // After a stop, the same arrow at once would be taken for a held key.
            [" ", key, "Enter"].into_iter().for_each(|key| tab.key(key));
            continue;
        }
        let place = place_of_tile(tab, row, col);
        tab.click_at(&place, 1);
        let asks = "document.querySelector('[data-chosen]')";
        if tab.until(&format!(
            "{} > {steps} ? 'moved' : {asks} && 'asks'",
            figure("Steps")
        )) == "asks"
        {
            tab.press("Step here");
        }
    }
    tab.sees("You make it!");
    choose(tab, device, "Menu");
}

/// Lays bombs without moving, and is still at it when the last life goes.
fn lose_bomberman(tab: &mut Tab, device: Device) {
    for id in ["Play Bomberman", "bomberman beginner classic", "Start"] {
        choose(tab, device, id);
    }
    let bomb = tab.place("[data-move=' ']");
    tab.until("(it => it.getContext('2d').getImageData(it.width / 2, it.height / 2, 1, 1).data[3])(picture)");
    while tab.value("!document.querySelector('#result')") == true {
        match device {
            Device::Keyboard => tab.key(" "),
            Device::Pointer => tab.click_at(&bomb, 1),
        }
    }
    tab.sees("GAME OVER");
    choose(tab, device, "Menu");
}

fn score_in_bounce(tab: &mut Tab, device: Device) {
    for id in ["Play Bounce", "bounce beginner classic", "Start"] {
        choose(tab, device, id);
    }
    tab.until("document.body.dataset.moves == 'real_time'");
    let has_hit = format!("{} > 0", figure("Score"));
    let sky = tab.value("(box => [Math.round(box.x + box.width / 4), Math.round(box.y + box.height / 2)])(picture.getBoundingClientRect())");
    let thumbs = tab
        .touch
        .then(|| ["a", " "].map(|key| tab.place(&format!("[data-move='{key}']"))));
    tab.hold("ArrowLeft", device == Device::Keyboard);
    while tab.value(&has_hit) != true {
        match (device, &thumbs) {
            (Device::Keyboard, _) => tab.key(" "),
            (_, Some([left, jump])) => [&[left, jump][..], &[]]
                .into_iter()
                .for_each(|it| tab.put_fingers(it)),
            (_, None) => tab.click_at(&sky, 1),
        }
    }
    tab.hold("ArrowLeft", false);
    choose(tab, device, "Give up");
    choose(tab, device, "Yes");
    tab.sees("GAME OVER");
    choose(tab, device, "Menu");
}

fn play_each_game(server: &Server, tab: &mut Tab, device: Device, name: &str) {
    let path = safe_path(server.player(&["", "boom 1 logic"]).say("resign"));
    enter(tab, name);
    cross_a_map(tab, device, &path);
    lose_bomberman(tab, device);
    score_in_bounce(tab, device);
    let rows = server.leaderboard();
    let games = rows
        .iter()
        .filter(|row| row["name"] == name)
        .map(|row| &row["game"]);
    assert_eq!(Vec::from_iter(games), ["boom", "bomberman", "bounce"]);
}

#[test]
#[ignore = "needs chromium"]
fn each_game_is_played_by_keyboard() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    play_each_game(
        &server,
        &mut chromium.open(&site(&server)),
        Device::Keyboard,
        "ada",
    );
}

#[test]
#[ignore = "needs chromium"]
fn each_game_is_played_by_mouse() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    play_each_game(
        &server,
        &mut chromium.open(&site(&server)),
        Device::Pointer,
        "ada",
    );
}

#[test]
#[ignore = "needs chromium"]
fn each_game_is_played_by_touch() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    play_each_game(
        &server,
        &mut chromium.open_on_phone(&site(&server)),
        Device::Pointer,
        "ada",
    );
}

#[test]
#[ignore = "needs firefox-esr"]
fn each_game_is_played_in_firefox_by_keyboard_and_by_mouse() {
    let server = Server::with_all(&[]);
    let mut firefox = Firefox::open(&site(&server));
    for (device, name) in [(Device::Keyboard, "ada"), (Device::Pointer, "bob")] {
        play_each_game(&server, &mut firefox.tab, device, name);
        firefox.tab.reload();
        firefox.tab.click("#name");
        firefox.tab.press("Sign out");
    }
    let code = &tournament(&server)[0];
    firefox.tab.type_in(&format!("{code}\n"));
    firefox.tab.sees("You are Ada Lind");
}

#[test]
#[ignore = "needs chromium"]
fn a_finger_asks_before_a_doubtful_step_and_holds_to_flag() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    let mut phone = chromium.open_on_phone(&format!("{}/?learn=5", site(&server)));
    phone.until("document.activeElement.matches('#enter input')");
    phone.type_in("ada\n");
    phone.sees("Hold a tile to flag it");
    assert!(!phone.text().contains("click"));
    phone.value(RECORD_SENT);
    let (boom, clue) = (phone.place(&tile(1, 3)), phone.place(&tile(0, 2)));
    for count in [1, 2] {
        phone.click_at(&boom, count);
        phone.sees("Step here");
    }
    phone.press("Cancel");
    phone.put_fingers(&[&boom]);
    phone.sees("You flag 2,4");
    phone.put_fingers(&[]);
    phone.put_fingers(&[&clue]);
    // The clue is at the map's edge.
    phone.until("document.querySelectorAll('[data-lit]').length == 5");
    assert_eq!(
        phone.value("sent.filter(it => it != 'beat')"),
        json!([{"flag": [1, 3]}])
    );
}

#[test]
#[ignore = "needs chromium"]
fn new_controls_wait_for_a_double_click_or_a_tapping_thumb_to_end() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    let mut tab = chromium.open_on_phone(&site(&server));
    enter(&mut tab, "ada");
    tab.value(RECORD_SENT);
    // The click comes with the very change, which no hand could be late for.
    let click_on_arrival = |id: &str| {
        format!(
            "new MutationObserver((_, watch) => {{ const it = document.querySelector(`[value='{id}']`);
               if (it) watch.disconnect(), it.dispatchEvent(new MouseEvent('click', {{bubbles: true, detail: 1}})) }})
             .observe(document.body, {{subtree: true, childList: true}})"
        )
    };
    for id in ["bomberman advance classic", "Play again"] {
        tab.value(&click_on_arrival(id));
    }
    let wanted = [
        "Play Bomberman",
        "bomberman beginner classic",
        "Start",
        "Give up",
        "Yes",
        "Menu",
    ];
    wanted
        .iter()
        .for_each(|id| choose(&mut tab, Device::Pointer, id));
    assert_eq!(
        tab.value("sent.flatMap(it => it.choice ?? [])"),
        json!(wanted)
    );
}

#[test]
#[ignore = "needs chromium"]
fn a_key_that_is_let_go_stops_the_run_but_in_a_tournament_acts_as_in_a_terminal() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    std::fs::write(server.folder.path().join("class"), "Ada Lind\n").unwrap();
    server.run_line("tournament create cup --roster=class --round=bounce:beginner:5");
    server.run_line("tournament start cup");
    let code = code_in(&server.run_line("tournament seats cup"));
    let mut tab = chromium.open(&site(&server));
    enter(&mut tab, "ada");
    for (ids, last, has_sound) in [
        (
            &["Play Bounce", "bounce beginner classic", "Start"][..],
            "s",
            true,
        ),
        (&["Play"], "d", false),
    ] {
        ids.iter()
            .for_each(|id| choose(&mut tab, Device::Pointer, id));
        tab.until("document.body.dataset.moves == 'real_time'");
        tab.value(RECORD_SENT);
        tab.hold("ArrowRight", true);
        tab.until("sent.filter(it => it.key == 'd').length > 3");
        tab.hold("ArrowRight", false);
        assert_eq!(
            tab.value("[sent.findLast(it => it.key).key, sound.checked]"),
            json!([last, has_sound])
        );
        tab.leave_by(&format!("location.assign('/#join={code}')"));
    }
}

#[test]
#[ignore = "needs chromium"]
fn back_a_reload_and_a_link_keep_the_player_and_their_place() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    server.player(&["bob", "beginner", "r1", "resign"]);
    let mut tab = chromium.open(&site(&server));
    tab.until("document.activeElement.matches('#enter input')");
    tab.type_in("Adá");
    assert!(!tab.text().contains("as a guest"));
    tab.press("Play");
    tab.sees("Hello, Adá");
    let loaded = "performance.getEntries().reduce((sum, it) => sum + (it.transferSize ?? 0), 0)";
    assert!((50_000..300_000).contains(&tab.value(loaded).as_u64().unwrap()));
    for id in ["Play Find the Way", "boom beginner logic", "Help"] {
        choose(&mut tab, Device::Pointer, id);
    }
    tab.until("location.search == '?help&play=boom'");
    for (step, shown) in [
        ("back", "Steps"),
        ("back", "Logic (recommended)"),
        ("back", "Hello, Adá"),
        ("forward", "Your run waits"),
    ] {
        tab.value(&format!("history.{step}()"));
        tab.sees(shown);
    }
    tab.reload();
    tab.sees("Your run waits");
    tab.leave_by("location.assign('/board')");
    tab.press("Replay");
    tab.sees("Replay: Find the Way (beginner)");
    tab.press("Menu");
    tab.press("Protect it");
    let key = tab.until("document.querySelector('#secret')?.textContent");
    tab.reload();
    tab.sees(key.as_str().unwrap());
    tab.value("document.addEventListener('copy', () => window.copied = getSelection().toString())");
    tab.press("Copy");
    tab.sees("Copied");
    assert_eq!(tab.value("window.copied"), key);
}

#[test]
#[ignore = "needs chromium"]
fn both_pages_take_an_input_method_and_a_paste_of_several_lines() {
    let (server, mut chromium) = (Server::with_all(&[]), Chromium::start());
    for (path, name, steps) in [("/", "李雷", "Steps\n2"), ("/terminal", "韩梅", "Steps: 2")] {
        let mut tab = chromium.open(&format!("{}{path}", site(&server)));
        tab.sees("Your name");
        tab.call(
            "Input.imeSetComposition",
            json!({"text": "li", "selectionStart": 2, "selectionEnd": 2}),
        );
        let confirm = json!({"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229});
        tab.call("Input.dispatchKeyEvent", confirm.clone());
        tab.call("Input.insertText", json!({"text": name}));
        // Safari sends it once the composition is over.
        tab.call("Input.dispatchKeyEvent", confirm);
        tab.type_in("x\n");
        tab.sees(&format!("Hello, {name}x"));
        match path {
            "/" => ["Play Find the Way", "boom beginner logic"]
                .iter()
                .for_each(|id| choose(&mut tab, Device::Pointer, id)),
            _ => tab.type_in("boom 1 logic\n"),
        }
        tab.sees("Steps");
        tab.type_in("r");
        tab.value(
            "(clipboardData => (clipboardData.setData('text', '1\\r\\nleft 1\\n'),
               document.activeElement.dispatchEvent(new ClipboardEvent('paste', {clipboardData, bubbles: true, cancelable: true}))
             ))(new DataTransfer())",
        );
        tab.sees(steps);
    }
}
