//! The review page's server, without a browser.

use crate::shop::{Running, Shop};
use serde_json::json;

pub struct Page {
    pub address: String,
    _server: Running,
}

pub fn client() -> ureq::Agent {
    ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into()
}

impl Page {
    pub fn of(shop: &Shop) -> Page {
        let mut server = shop.start("review --by reviewer");
        Page { address: server.line_with("http://127.0.0.1:"), _server: server }
    }

    pub fn at(&self, path: &str) -> String {
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        format!("{}&{query}", self.address.replace("/?", &format!("{path}?")))
    }

    fn get(&self, path: &str) -> String {
        let mut response = client().get(self.at(path)).call().unwrap();
        assert_eq!(response.status(), 200, "{path}");
        response.body_mut().read_to_string().unwrap()
    }
}

#[test]
fn nothing_is_served_without_the_token_or_to_another_site() {
    let shop = Shop::demo();
    let page = Page::of(&shop);
    let bare = page.address.split('?').next().unwrap();
    for address in
        [bare.to_owned(), format!("{bare}style.css"), format!("{bare}export/Northline/mappings.csv?token=guess")]
    {
        assert_eq!(client().get(&address).call().unwrap().status(), 403, "{address}");
    }
    for (header, value) in [("Host", "shop.example"), ("Origin", "http://shop.example"), ("Origin", "null")] {
        assert_eq!(client().get(&page.address).header(header, value).call().unwrap().status(), 403, "{header}");
    }
    let response = client().get(&page.address).call().unwrap();
    assert!(response.headers()["content-security-policy"].to_str().unwrap().starts_with("default-src 'none'"));
}

#[test]
fn a_files_text_stays_text_on_every_page() {
    const TAG: &str = "<img src=x onerror=alert(1)>";
    let shop = Shop::with_catalog(&format!(
        "sku,name,category\nA,Oak Board {TAG},{TAG}\nB,Oak Board {TAG},x\nC,Tin Cup {TAG},x\n"
    ));
    shop.verdicts(
        &format!(
            "sku,name,category,image\n{TAG},Oak Board {TAG},{TAG},https://shop.example/a.jpg\n2,Tin Cup {TAG},x,\n"
        ),
        "--supplier 'A/<img>'",
    );
    let page = Page::of(&shop);
    for path in [
        "/",
        "/review/A%2F%3Cimg%3E",
        "/approve/A%2F%3Cimg%3E",
        "/categories/A%2F%3Cimg%3E",
        "/duplicates",
        "/review/A%2F%3Cimg%3E/search?key=2&text=oak",
    ] {
        let html = page.get(path);
        assert!(!html.contains("<img") && html.contains("&#60;img"), "{path}");
    }
}

#[test]
fn a_decision_on_a_row_that_changed_meanwhile_is_refused() {
    let shop = Shop::demo();
    let page = Page::of(&shop);
    let stamp = || page.get("/review/Northline/row?key=N-152").split("data-stamp=\"").nth(1).unwrap()[..16].to_owned();
    let decide = |stamp: &str| {
        client()
            .post(page.at("/review/Northline/decide"))
            .send_json(json!({"key": "N-152", "stamp": stamp, "choice": "new"}))
            .unwrap()
    };
    let seen = stamp();
    shop.ok("decide --supplier Northline N-152 --accept BRD-OAK");
    let mut refusal = decide(&seen);
    assert!(
        refusal.status() == 409 && refusal.body_mut().read_to_string().unwrap().contains("changed after you saw it")
    );
    assert_eq!(shop.mapping("N-152"), "matched BRD-OAK true");
    assert_eq!(decide(&stamp()).status(), 200);
    assert!(page.get("/export/Northline/mappings.csv").contains("marked new by reviewer"));
}
