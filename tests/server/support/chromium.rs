//! A real browser, driven through its DevTools protocol.

use std::io::{BufRead, BufReader};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Instant;

use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

use super::PATIENCE;

pub struct Chromium {
    child: Child,
    address: String,
    browser: Tab,
    folder: tempfile::TempDir,
}

/// It fails on any error in a script, and on anything that the page's policy blocks.
pub struct Tab {
    socket: WebSocket<TcpStream>,
    calls: u64,
    downloads: usize,
    touch: bool,
}

impl Chromium {
    pub fn start() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --no-proxy-server \
                     --disable-background-networking --disable-component-update --disable-sync \
                     --disable-dev-shm-usage --remote-debugging-port=0";
        let mut child = Command::new("chromium")
            .args(flags.split_whitespace())
            .args(
                rustix::process::geteuid()
                    .is_root()
                    .then_some("--no-sandbox"),
            )
            // A browser treats loopback as secure, but not these names for it.
            .arg("--host-resolver-rules=MAP *.test 127.0.0.1")
            .arg(format!("--user-data-dir={}", folder.path().display()))
            .stderr(Stdio::piped())
            .spawn()
            .expect("chromium is not on the PATH");
        let mut lines = BufReader::new(child.stderr.take().unwrap())
            .lines()
            .map_while(Result::ok);
        let url =
            lines.find_map(|line| Some(line.strip_prefix("DevTools listening on ")?.to_owned()));
        std::thread::spawn(|| lines.count());
        let url = url.expect("chromium did not start");
        let (address, mut browser) = (url.split('/').nth(2).unwrap().to_owned(), Tab::attach(&url));
        let downloads =
            json!({"behavior": "allow", "downloadPath": folder.path(), "eventsEnabled": true});
        browser.call("Browser.setDownloadBehavior", downloads);
        Self {
            child,
            address,
            browser,
            folder,
        }
    }

    pub fn open(&mut self, url: &str) -> Tab {
        self.window(url, (1280, 720), false)
    }

    pub fn open_on_phone(&mut self, url: &str) -> Tab {
        self.window(url, (375, 667), true)
    }

    fn window(&mut self, url: &str, (width, height): (u32, u32), touch: bool) -> Tab {
        let made = self.browser.call(
            "Target.createTarget",
            json!({"url": "about:blank", "newWindow": true}),
        );
        let mut tab = Tab::attach(&format!(
            "ws://{}/devtools/page/{}",
            self.address,
            made["targetId"].as_str().unwrap()
        ));
        tab.touch = touch;
        tab.call("Runtime.enable", json!({}));
        tab.call("Log.enable", json!({}));
        tab.resize(width, height);
        tab.call(
            "Emulation.setTouchEmulationEnabled",
            json!({"enabled": touch}),
        );
        tab.call(
            "Emulation.setFocusEmulationEnabled",
            json!({"enabled": true}),
        );
        tab.go(url);
        tab
    }

    /// Waits for the next download to end.
    pub fn downloaded(&mut self, name: &str) -> PathBuf {
        let before = self.browser.downloads;
        while self.browser.downloads == before {
            self.browser.receive();
        }
        self.folder.path().join(name)
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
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
        }
    }

    fn receive(&mut self) -> Value {
        let message: Value =
            serde_json::from_slice(&self.socket.read().unwrap().into_data()).unwrap();
        let is_blocked = message["params"]["entry"]["source"] == "security";
        assert!(
            message["method"] != "Runtime.exceptionThrown" && !is_blocked,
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
        self.call("Page.navigate", json!({"url": url.trim()}));
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let metrics =
            json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": self.touch});
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }

    /// An expression's value after the next frame.
    pub fn value(&mut self, script: &str) -> Value {
        let expression = format!(
            "new Promise(requestAnimationFrame).then(() => document.readyState == 'complete' ? ({script}) : null)"
        );
        let params = json!({"expression": expression, "awaitPromise": true, "returnByValue": true});
        self.call("Runtime.evaluate", params)["result"]["value"].take()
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

    /// Clicks or taps the button or the link with this text.
    #[track_caller]
    pub fn press(&mut self, label: &str) {
        let all = "[...document.querySelectorAll('a, button')]";
        self.point(
            &format!(
                "{all}.find(it => it.checkVisibility() && it.textContent == {})",
                json!(label)
            ),
            1,
        );
    }

    #[track_caller]
    pub fn click(&mut self, selector: &str) {
        self.point(&format!("document.querySelector({})", json!(selector)), 1);
    }

    /// The second click of a double click.
    #[track_caller]
    pub fn click_again(&mut self, selector: &str) {
        self.point(&format!("document.querySelector({})", json!(selector)), 2);
    }

    #[track_caller]
    fn point(&mut self, element: &str, count: u32) {
        // A test is fast enough for the console to take two of its clicks for a double click.
        self.value("sessionStorage.removeItem('boomhall-last-click')");
        let place = self.until(&format!(
            "(it => it && (it.scrollIntoView({{block: 'nearest'}}), (box => [box.x + box.width / 2, box.y + box.height / 2])(it.getClientRects()[0])))({element})"
        ));
        let (x, y) = (&place[0], &place[1]);
        if self.touch {
            self.call(
                "Input.dispatchTouchEvent",
                json!({"type": "touchStart", "touchPoints": [{"x": x, "y": y}]}),
            );
            self.call(
                "Input.dispatchTouchEvent",
                json!({"type": "touchEnd", "touchPoints": []}),
            );
            return;
        }
        for kind in ["mousePressed", "mouseReleased"] {
            let event =
                json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": count});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn key(&mut self, key: &str) {
        let text = match key {
            "Enter" => "\r",
            _ if key.chars().count() == 1 => key,
            _ => "",
        };
        for kind in ["keyDown", "keyUp"] {
            self.call(
                "Input.dispatchKeyEvent",
                json!({"type": kind, "key": key, "text": text}),
            );
        }
    }

    pub fn type_in(&mut self, text: &str) {
        for c in text.chars() {
            self.key(&c.to_string().replace('\n', "Enter"));
        }
    }

    pub fn choose_file(&mut self, selector: &str, file: &Path) {
        let expression = format!("document.querySelector({})", json!(selector));
        let found = self.call("Runtime.evaluate", json!({"expression": expression}));
        let chosen = json!({"objectId": found["result"]["objectId"], "files": [file]});
        self.call("DOM.setFileInputFiles", chosen);
    }
}
