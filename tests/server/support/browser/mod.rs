//! A tab of a real browser.

mod chromium;
mod firefox;
mod input;

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::process::Child;
use std::time::Instant;

pub use chromium::Chromium;
pub use firefox::Firefox;
use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use super::PATIENCE;

const AXE: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/.ci/node_modules/axe-core/axe.min.js"
);

/// A tab fails its test on any error in a script, and on anything that the page's policy blocks.
pub struct Tab {
    socket: WebSocket<TcpStream>,
    calls: u64,
    downloads: usize,
    pub touch: bool,
    /// Firefox's name for the tab. Chromium has a socket for each.
    context: Option<Value>,
}

/// The address that a browser prints once it takes commands.
fn announced_address(browser: &mut Child, lead: &str) -> String {
    let mut lines = BufReader::new(browser.stderr.take().unwrap())
        .lines()
        .map_while(Result::ok);
    let address = lines.find_map(|line| Some(line.strip_prefix(lead)?.to_owned()));
    std::thread::spawn(|| lines.count());
    address.expect("the browser did not start")
}

impl Tab {
    fn attach(url: &str) -> Self {
        let stream = TcpStream::connect(url.split('/').nth(2).unwrap()).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        let socket = tungstenite::client(url, stream).unwrap().0;
        Self {
            socket,
            calls: 0,
            downloads: 0,
            touch: false,
            context: None,
        }
    }

    fn receive(&mut self) -> Value {
        let message: Value =
            serde_json::from_slice(&self.socket.read().unwrap().into_data()).unwrap();
        let is_blocked = message["params"]["entry"]["source"] == "security";
        assert!(
            message["method"] != "Runtime.exceptionThrown"
                && message["params"]["type"] != "javascript"
                && !is_blocked,
            "{message}"
        );
        self.downloads += usize::from(message["params"]["state"] == "completed");
        message
    }

    /// Gives null if the call failed, as it does while a page is being left.
    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let call = json!({"id": self.calls, "method": method, "params": params});
        self.socket.send(Message::text(call.to_string())).unwrap();
        loop {
            let mut message = self.receive();
            if message["id"] == self.calls {
                return message["result"].take();
            }
        }
    }

    pub fn go(&mut self, url: &str) {
        match self.context.clone() {
            None => self.call("Page.navigate", json!({"url": url.trim()})),
            Some(context) => self.call(
                "browsingContext.navigate",
                json!({"context": context, "url": url}),
            ),
        };
    }

    /// Runs a script that leaves the page, and waits until that has gone.
    pub fn leave_by(&mut self, script: &str) {
        self.value(&format!("window.old = true, setTimeout(() => {script})"));
        self.until("!window.old");
    }

    pub fn reload(&mut self) {
        self.leave_by("location.reload()");
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let metrics =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": self.touch});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// An expression's value after the next frame.
    pub fn value(&mut self, script: &str) -> Value {
        let text = self.evaluate(&format!(
            "new Promise(requestAnimationFrame).then(() => document.readyState == 'complete' ? ({script}) : null).then(JSON.stringify)"
        ));
        text.as_str()
            .map_or(Value::Null, |text| serde_json::from_str(text).unwrap())
    }

    fn evaluate(&mut self, expression: &str) -> Value {
        let mut params = json!({"expression": expression, "awaitPromise": true});
        let method = self.context.clone().map_or("Runtime.evaluate", |context| {
            params["target"] = json!({"context": context});
            "script.evaluate"
        });
        self.call(method, params)["result"]["value"].take()
    }

    /// Waits for an expression to have a value other than false or null.
    #[track_caller]
    pub fn until(&mut self, script: &str) -> Value {
        let began = Instant::now();
        loop {
            match self.value(&format!("({script}) || null")) {
                Value::Null if began.elapsed() > PATIENCE => {
                    panic!("never {script} in\n{}", self.text())
                }
                Value::Null => {}
                value => return value,
            }
        }
    }

    pub fn text(&mut self) -> String {
        self.value("document.body.innerText")
            .as_str()
            .unwrap_or_default()
            .into()
    }

    /// Also checks that the page is no wider than its window.
    #[track_caller]
    pub fn sees(&mut self, text: &str) {
        self.until(&format!(
            "document.body.innerText.includes({})",
            json!(text)
        ));
        let spare = self.until("[screen.width, document.documentElement.scrollWidth, innerWidth]");
        assert!(
            !self.touch || spare == json!([375, 375, 375]),
            "{text}: {spare}"
        );
    }

    /// Fails if axe finds fault with the page.
    #[track_caller]
    pub fn is_accessible(&mut self) {
        let axe = std::fs::read_to_string(AXE).expect("axe is installed by: npm --prefix .ci ci");
        if self.until("typeof axe") == "undefined" {
            self.evaluate(&format!("{axe}; 1"));
        }
        let faults = self.until(
            "Promise.all(document.getAnimations().map(it => it.finished)).then(() => axe.run()).then(
               found => found.violations.map(it => `${it.id}: ${it.nodes.map(node => node.html)}`))",
        );
        assert_eq!(faults, json!([]), "{}", self.text());
    }
}
