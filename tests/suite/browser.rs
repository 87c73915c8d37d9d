//! The review page in headless Chromium, through WebDriver.

use crate::{
    page::{Page, client},
    shop::{Running, Shop, columns},
};
use serde_json::{Value, json};
use std::{
    process::{Command, Stdio},
    time::Duration,
};

const ENTER: &str = "\u{e007}";

struct Browser {
    session: String,
    _driver: Running,
}

impl Browser {
    fn start() -> Browser {
        let mut driver = Running(
            Command::new("chromedriver")
                .arg("--port=0")
                .stdout(Stdio::piped())
                .spawn()
                .expect("chromedriver is on the PATH"),
        );
        let port: String = driver.line_with("started successfully").chars().filter(char::is_ascii_digit).collect();
        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--no-first-run",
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

    fn call(&self, path: &str, body: Value) -> Value {
        let mut answer: Value =
            client().post(format!("{}{path}", self.session)).send_json(body).unwrap().body_mut().read_json().unwrap();
        assert!(answer["value"]["error"].is_null(), "{answer}");
        answer["value"].take()
    }

    fn script(&self, expression: &str) -> Value {
        self.call("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }

    fn wait_until(&self, condition: &str) {
        let holds = (0..600).any(|_| {
            std::thread::sleep(Duration::from_millis(25));
            self.script(&format!("Boolean({condition})")) == true
        });
        assert!(holds, "{condition}");
    }

    /// Types, and waits for what that set off.
    fn press(&self, keys: &str) {
        for key in keys.chars() {
            let strokes = ["keyDown", "keyUp"].map(|kind| json!({"type": kind, "value": key}));
            self.call("/actions", json!({"actions": [{"type": "key", "id": "keys", "actions": strokes}]}));
            self.wait_until("document.body.ariaBusy !== 'true'");
        }
    }

    fn open(&self, address: &str) {
        self.call("/url", json!({"url": address}));
    }

    fn row(&self) -> String {
        self.script("document.querySelector('#row').dataset.row").as_str().unwrap().to_owned()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        client().delete(&self.session).call().ok();
    }
}

#[test]
#[ignore = "needs chromium and chromedriver"]
fn a_person_clears_rows_by_keyboard() {
    let shop = Shop::demo();
    let (page, browser) = (Page::of(&shop), Browser::start());
    let open_row = |key: &str| browser.open(&page.at(&format!("/review/Northline?key={key}")));

    open_row("N-152");
    browser.script("window.isSamePage = true");
    browser.press("2a");
    assert_eq!(shop.mapping("N-152"), "matched BRD-OAK true");
    assert!(browser.row() != "N-152" && browser.script("window.isSamePage") == true);
    browser.press("u");
    assert_eq!((shop.mapping("N-152"), browser.row()), ("review  false".to_owned(), "N-152".to_owned()));
    browser.press("r");
    assert_eq!(columns(&shop.rows("history"), &["by", "summary"])[0], "reviewer rejected BRD-0042 for N-152");

    open_row("N-190");
    browser.press(&format!("fkitchen scale{ENTER}"));
    assert_eq!(shop.mapping("N-190"), "matched SCL-5 true");

    open_row("N-140");
    browser.press(&format!("p24{ENTER}"));
    assert!(columns(&shop.rows("export offers"), &["key", "pack"]).contains(&"N-140 24".to_owned()));

    browser.open(&page.at("/approve/Northline"));
    browser.script("document.querySelector('input[value=N-101]').focus()");
    browser.press(" a");
    assert_eq!([shop.mapping("N-101"), shop.mapping("N-102")], ["review  false", "matched OIL-500 true"]);

    browser.open(&page.at("/categories/Northline"));
    browser.script("document.querySelector('[data-theirs=Textiles]').focus()");
    browser.press(ENTER);
    assert!(
        columns(&shop.rows("categories"), &["category", "mapped_to"]).contains(&"Textiles Home > Textiles".to_owned())
    );

    browser.open(&page.at("/duplicates"));
    browser.script("document.querySelector('[data-do=apart]').focus()");
    browser.press(ENTER);
    assert!(shop.rows("duplicates").is_empty());
}
