//! The mouse, fingers and the keyboard of a tab.

use std::path::Path;

use serde_json::{Value, json};

use super::Tab;

impl Tab {
    /// Clicks or taps the button or the link with this text, or else with this name for a screen reader.
    #[track_caller]
    pub fn press(&mut self, label: &str) {
        let (all, label) = ("[...document.querySelectorAll('a, button')]", json!(label));
        let is_it =
            format!("it.checkVisibility() && [it.textContent, it.ariaLabel].includes({label})");
        let place = self.place_of(&format!("{all}.find(it => {is_it})"));
        self.click_at(&place, 1);
    }

    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        let place = self.place(selector);
        self.click_at(&place, 1);
    }

    /// The second click of a double click.
    #[track_caller]
    pub fn click_again(&mut self, selector: &str) {
        let place = self.place(selector);
        self.click_at(&place, 2);
    }

    /// The middle of an element, once new controls take clicks.
    #[track_caller]
    pub fn place(&mut self, selector: &str) -> Value {
        self.place_of(&format!("document.querySelector({})", json!(selector)))
    }

    #[track_caller]
    fn place_of(&mut self, element: &str) -> Value {
        // A test is fast enough for the console to take two of its clicks for a double click.
        self.value("sessionStorage.removeItem('boomhall-last-click')");
        let middle = "(box => box && [box.x + box.width / 2, box.y + box.height / 2].map(Math.round))(it.getClientRects()[0])";
        self.until(&format!(
            "!document.body.matches('.settling') && (it => it && (it.scrollIntoView({{block: 'nearest'}}), {middle}))({element})"
        ))
    }

    pub fn click_at(&mut self, place: &Value, count: u32) {
        if self.touch {
            self.put_fingers(&[place]);
            return self.put_fingers(&[]);
        }
        for is_down in [true, false] {
            self.mouse(place, "left", is_down, count);
        }
    }

    pub fn mouse(&mut self, place: &Value, button: &str, is_down: bool, count: u32) {
        let (x, y) = (&place[0], &place[1]);
        if self.context.is_some() {
            let kind = if is_down { "pointerDown" } else { "pointerUp" };
            let press = json!({"type": kind, "button": if button == "left" { 0 } else { 2 }});
            return self.perform(
                "pointer",
                json!([{"type": "pointerMove", "x": x, "y": y}, press]),
            );
        }
        let kind = if is_down {
            "mousePressed"
        } else {
            "mouseReleased"
        };
        let event = json!({"type": kind, "x": x, "y": y, "button": button, "clickCount": count});
        self.call("Input.dispatchMouseEvent", event);
    }

    /// Puts fingers down on these places, or with none lifts them all.
    pub fn put_fingers(&mut self, places: &[&Value]) {
        let points = Vec::from_iter(
            (0..)
                .zip(places)
                .map(|(id, at)| json!({"id": id, "x": at[0], "y": at[1]})),
        );
        let kind = if places.is_empty() {
            "touchEnd"
        } else {
            "touchStart"
        };
        self.call(
            "Input.dispatchTouchEvent",
            json!({"type": kind, "touchPoints": points}),
        );
    }

    pub fn key(&mut self, key: &str) {
        for is_down in [true, false] {
            self.hold(key, is_down);
        }
    }

    /// Presses a key, or lets it go.
    pub fn hold(&mut self, key: &str, is_down: bool) {
        let kind = if is_down { "keyDown" } else { "keyUp" };
        let (code, text, webdriver) = match key {
            "Enter" => (key, "\r", "\u{e006}"),
            "Tab" => (key, "", "\u{e004}"),
            "ArrowLeft" => (key, "", "\u{e012}"),
            "ArrowUp" => (key, "", "\u{e013}"),
            "ArrowRight" => (key, "", "\u{e014}"),
            "ArrowDown" => (key, "", "\u{e015}"),
            " " => ("Space", key, key),
            _ if key.chars().count() == 1 => ("", key, key),
            _ => (key, "", key),
        };
        match self.context {
            Some(_) => self.perform("key", json!([{"type": kind, "value": webdriver}])),
            None => {
                _ = self.call(
                    "Input.dispatchKeyEvent",
                    json!({"type": kind, "key": key, "code": code, "text": text}),
                )
            }
        }
    }

    fn perform(&mut self, device: &str, actions: Value) {
        let source = json!({"type": device, "id": device, "actions": actions});
        self.call(
            "input.performActions",
            json!({"context": self.context, "actions": [source]}),
        );
    }

    pub fn type_in(&mut self, text: &str) {
        for c in text.chars() {
            self.key(&c.to_string().replace('\n', "Enter"));
        }
    }

    pub fn choose_file(&mut self, selector: &str, file: &Path) {
        let expression = format!("document.querySelector({})", json!(selector));
        self.until(&format!("!!{expression}"));
        let found = self.call("Runtime.evaluate", json!({"expression": expression}));
        let chosen = json!({"objectId": found["result"]["objectId"], "files": [file]});
        self.call("DOM.setFileInputFiles", chosen);
    }
}
