//! Chromium, driven through its DevTools protocol.

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::json;

use super::{Tab, announced_address};

pub struct Chromium {
    child: Child,
    address: String,
    browser: Tab,
    folder: tempfile::TempDir,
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
        let url = announced_address(&mut child, "DevTools listening on ");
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
