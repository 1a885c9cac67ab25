//! Firefox, driven through WebDriver BiDi.

use std::process::{Child, Command, Stdio};

use serde_json::json;

use super::{Tab, announced_address};

pub struct Firefox {
    child: Child,
    pub tab: Tab,
    _profile: tempfile::TempDir,
}

impl Firefox {
    pub fn open(url: &str) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut child = Command::new("firefox-esr")
            .args([
                "--headless",
                "--no-remote",
                "--remote-debugging-port=0",
                "--profile",
            ])
            .arg(profile.path())
            .env("HOME", profile.path())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .expect("firefox-esr is not on the PATH");
        let address = announced_address(&mut child, "WebDriver BiDi listening on ");
        let mut tab = Tab::attach(&format!("{address}/session"));
        tab.call("session.new", json!({"capabilities": {}}));
        tab.call("session.subscribe", json!({"events": ["log.entryAdded"]}));
        let context = tab.call("browsingContext.create", json!({"type": "tab"}))["context"].take();
        let viewport = json!({"context": context, "viewport": {"width": 1366, "height": 650}});
        tab.call("browsingContext.setViewport", viewport);
        tab.context = Some(context);
        tab.go(url);
        Self {
            child,
            tab,
            _profile: profile,
        }
    }
}

impl Drop for Firefox {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
