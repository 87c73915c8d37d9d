//! Headless Chromium, through WebDriver.

use crate::{page::client, shop::Running};
use serde_json::{Value, json};
use std::{
    process::{Command, Stdio},
    time::Duration,
};

pub const TAB: &str = "\u{e004}";
pub const RIGHT: &str = "\u{e014}";
pub const DOWN: &str = "\u{e015}";
pub const ENTER: &str = "\u{e007}";

pub struct Browser {
    session: String,
    _driver: Running,
}

fn start_driver() -> Option<(Running, String)> {
    let command = Command::new("chromedriver").arg("--port=0").stdout(Stdio::piped()).spawn();
    let mut driver = Running(command.expect("chromedriver is on the PATH"));
    let port = driver.find_line("started successfully")?.chars().filter(char::is_ascii_digit).collect();
    Some((driver, port))
}

impl Browser {
    pub fn start() -> Browser {
        // It picks a port that is free for one protocol, and gives up if that is taken for the other.
        let (driver, port) = (0..5).find_map(|_| start_driver()).expect("chromedriver starts");
        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--no-first-run",
            "--window-size=1280,800",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
        ];
        // Chromium's sandbox refuses to start for root.
        flags.extend(whoami::username().is_ok_and(|name| name == "root").then_some("--no-sandbox"));
        let mut browser = Browser { session: format!("http://127.0.0.1:{port}/session"), _driver: driver };
        let session =
            browser.call("", json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": flags}}}}));
        browser.session = format!("{}/{}", browser.session, session["sessionId"].as_str().unwrap());
        browser
    }

    fn try_call(&self, path: &str, body: &Value) -> Result<Value, Value> {
        let mut answer: Value =
            client().post(format!("{}{path}", self.session)).send_json(body).unwrap().body_mut().read_json().unwrap();
        if answer["value"]["error"].is_null() { Ok(answer["value"].take()) } else { Err(answer["value"].take()) }
    }

    pub fn call(&self, path: &str, body: Value) -> Value {
        self.try_call(path, &body).unwrap()
    }

    pub fn script(&self, expression: &str) -> Value {
        self.call("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    pub fn wait_until(&self, condition: &str) {
        let holds = (0..2400).any(|_| {
            std::thread::sleep(Duration::from_millis(25));
            // A script fails where the page is being left.
            self.try_call("/execute/sync", &json!({"script": format!("return Boolean({condition})"), "args": []}))
                == Ok(true.into())
        });
        assert!(holds, "{condition}\n{}", self.script("document.body.innerText"));
    }

    /// Waits until the page has done what it was asked to.
    pub fn settle(&self) {
        self.wait_until("document.readyState === 'complete' && !document.querySelector('[aria-busy=true]') && !sessionStorage.notice");
    }

    /// Types without waiting.
    pub fn strike(&self, keys: &str) {
        self.strike_at(keys, 0);
    }

    fn strike_at(&self, keys: &str, gap: u32) {
        let stroke = |key: char| {
            let [down, up] = ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
            [down, up, json!({"type": "pause", "duration": gap})]
        };
        let strokes: Vec<Value> = keys.chars().flat_map(stroke).collect();
        self.call("/actions", json!({"actions": [{"type": "key", "id": "keys", "actions": strokes}]}));
    }

    /// Types a key every so many milliseconds, whatever the page is doing.
    pub fn type_at(&self, keys: &str, gap: u32) {
        self.strike_at(keys, gap);
        self.settle();
    }

    /// Types, and waits for what each key set off.
    pub fn press(&self, keys: &str) {
        for key in keys.chars() {
            self.strike(&key.to_string());
            self.settle();
        }
    }

    fn element(&self, selector: &str) -> Value {
        self.wait_until(&format!("document.querySelector({})", json!(selector)));
        self.call("/element", json!({"using": "css selector", "value": selector}))
    }

    /// An element that is drawn again just before it is reached is looked for again.
    fn on(&self, selector: &str, command: &str, body: Value) {
        let attempt = |_| {
            let element = self.element(selector);
            let id = element.as_object().unwrap().values().next().unwrap().as_str().unwrap();
            self.try_call(&format!("/element/{id}/{command}"), &body)
        };
        let is_stale = |outcome: &Result<Value, Value>| {
            outcome.as_ref().is_err_and(|failure| failure["error"] == "stale element reference")
        };
        (0..20).map(attempt).find(|outcome| !is_stale(outcome)).unwrap().unwrap();
        self.settle();
    }

    pub fn click(&self, selector: &str) {
        self.on(selector, "click", json!({}));
    }

    /// A slow one: the first click's work is done before the second lands.
    pub fn double_click(&self, selector: &str) {
        self.click_twice(selector, 350);
    }

    pub fn click_twice(&self, selector: &str, gap: u32) {
        let (down, up) = (json!({"type": "pointerDown", "button": 0}), json!({"type": "pointerUp", "button": 0}));
        let steps = json!([{"type": "pointerMove", "origin": self.element(selector), "x": 0, "y": 0}, down, up, {"type": "pause", "duration": gap}, down, up]);
        self.call("/actions", json!({"actions": [{"type": "pointer", "id": "mouse", "actions": steps}]}));
        self.settle();
    }

    /// Types into a field. For a file's field, the text is a path.
    pub fn fill(&self, selector: &str, text: &str) {
        self.on(selector, "value", json!({"text": text}));
    }

    pub fn text(&self, selector: &str) -> String {
        self.element(selector);
        self.script(&format!("document.querySelector({}).innerText", json!(selector))).as_str().unwrap().to_owned()
    }

    pub fn value(&self, selector: &str) -> String {
        self.script(&format!("document.querySelector({}).value", json!(selector))).as_str().unwrap().to_owned()
    }

    pub fn has(&self, selector: &str) -> bool {
        self.script(&format!("Boolean(document.querySelector({}))", json!(selector))) == true
    }

    fn devtools(&self, command: &str, parameters: Value) -> Value {
        self.call("/goog/cdp/execute", json!({"cmd": command, "params": parameters}))
    }

    pub fn resize(&self, width: u32, height: u32) {
        let size = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": false});
        self.devtools("Emulation.setDeviceMetricsOverride", size);
    }

    /// Saves a screenshot, as a PNG in Base64, if `SKUMATCH_PICTURES` names a folder for them.
    pub fn keep_picture(&self, name: &str) {
        if let Some(folder) = std::env::var_os("SKUMATCH_PICTURES") {
            let picture = self.devtools("Page.captureScreenshot", json!({}));
            std::fs::write(
                std::path::Path::new(&folder).join(format!("{name}.base64")),
                picture["data"].as_str().unwrap(),
            )
            .unwrap();
        }
    }

    pub fn open(&self, address: &str) {
        self.call("/url", json!({"url": address}));
        self.settle();
    }

    /// `back` or `refresh`.
    pub fn go(&self, way: &str) {
        self.call(&format!("/{way}"), json!({}));
        self.settle();
    }

    pub fn row(&self) -> String {
        self.script("document.querySelector('#row').dataset.row").as_str().unwrap().to_owned()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        client().delete(&self.session).call().ok();
    }
}
