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
        Page::with(shop, "")
    }

    pub fn with(shop: &Shop, flags: &str) -> Page {
        let mut server = shop.start(&format!("review --by reviewer {flags}"));
        Page { address: server.line_with("http://127.0.0.1:"), _server: server }
    }

    pub fn at(&self, path: &str) -> String {
        let (path, query) = path.split_once('?').unwrap_or((path, ""));
        format!("{}&{query}", self.address.replace("/?", &format!("{path}?")))
    }

    pub fn get(&self, path: &str) -> String {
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
        [bare.to_owned(), format!("{bare}assets/style.css"), format!("{bare}export/Northline/mappings.csv?token=guess")]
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
    shop.ok(&format!("decide --supplier 'A/<img>' '{TAG}' --accept A"));
    shop.write("skumatch.toml", "[pricing]\nmarkup = 1\ntax = 0\n");
    let page = Page::of(&shop);
    for path in [
        "/",
        "/review/A%2F%3Cimg%3E?status=all",
        "/approve/A%2F%3Cimg%3E",
        "/categories/A%2F%3Cimg%3E",
        "/duplicates/groups",
        "/history",
        "/history/1",
        "/items/questions",
        "/supplier/A%2F%3Cimg%3E",
        "/connections",
        "/files",
        "/settings",
        "/update/plan",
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
    let fingerprint =
        || page.get("/review/Northline/row?key=N-152").split("data-fingerprint=\"").nth(1).unwrap()[..16].to_owned();
    let decide = |fingerprint: &str| {
        client()
            .post(page.at("/review/Northline/decide"))
            .send_json(json!({"key": "N-152", "fingerprint": fingerprint, "choice": "new"}))
            .unwrap()
    };
    let seen = fingerprint();
    shop.ok("decide --supplier Northline N-152 --accept BRD-OAK");
    let mut refusal = decide(&seen);
    assert!(
        refusal.status() == 409 && refusal.body_mut().read_to_string().unwrap().contains("changed after you saw it")
    );
    assert_eq!(shop.mapping("N-152"), "matched BRD-OAK true");
    assert_eq!(decide(&fingerprint()).status(), 200);
    assert!(page.get("/export/Northline/mappings.csv").contains("marked new by reviewer"));
}

#[test]
fn filters_ignore_accents_and_a_search_takes_the_start_of_a_word_or_a_part_of_a_sku() {
    let shop = Shop::demo();
    let page = Page::of(&shop);
    assert!(page.get("/review/Northline/row?status=all&text=CAF%C3%89+decaf").contains("data-row=\"N-131\""));
    let hits = |query: &str| page.get(&format!("/review/Northline/search?key=N-190&{query}"));
    assert!(hits("text=norr+par").contains("KNF-9") && hits("text=d-004").contains("BRD-0042"));
    assert!(!hits("text=SCL-5").contains('%'));
    assert_eq!(
        ["text=s", "text=s&more=true"].map(|query| hits(query).matches("role=\"option\"").count() > 5),
        [false, true]
    );
}

#[test]
fn a_failure_is_a_sentence_with_a_way_on() {
    let shop = Shop::demo();
    let page = Page::of(&shop);
    for (path, sentence) in [
        ("/review/Nobody", "There is no supplier &#34;Nobody&#34;. Add a supplier&#39;s list under Files."),
        ("/nowhere", "There is no such page."),
        ("/history?skip=x", "did not understand"),
        ("/updates/..%2F/skumatch.db", "no such update"),
        ("/files/preview?upload=..", "no longer here"),
    ] {
        let mut response = client().get(page.at(path)).header("Accept", "text/html").call().unwrap();
        let html = response.body_mut().read_to_string().unwrap();
        assert!(
            response.status().is_client_error() && html.contains(sentence) && html.contains("<a href=\"/\">"),
            "{path}: {html}"
        );
    }
}

#[test]
fn a_download_is_named_by_supplier_and_date() {
    let shop = Shop::demo();
    let page = Page::of(&shop);
    for file in ["offers.xlsx", "mappings.csv"] {
        let response = client().get(page.at(&format!("/export/northline/{file}"))).call().unwrap();
        let name = response.headers()["content-disposition"].to_str().unwrap().split('"').nth(1).unwrap();
        assert_eq!(
            name.replace(|c: char| c.is_ascii_digit(), "0"),
            format!("Northline-{}", file.replace('.', "-0000-00-00."))
        );
    }
}

#[test]
fn an_upload_has_a_files_limit_and_stays_in_its_folder() {
    use std::io::{Read, Write};
    let shop = Shop::new();
    let page = Page::of(&shop);
    let upload: String = client()
        .post(page.at("/files?name=..%2F..%2Fskumatch.toml"))
        .send("x")
        .unwrap()
        .body_mut()
        .read_json()
        .unwrap();
    assert!(shop.path(&format!("uploads/{upload}/_.._skumatch.toml")).exists() && !shop.path("skumatch.toml").exists());
    let address = page.at("/files?name=huge.csv");
    let (host, path) = address.trim_start_matches("http://").split_once('/').unwrap();
    let (mut stream, mut answer) = (std::net::TcpStream::connect(host).unwrap(), String::new());
    write!(stream, "POST /{path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\nContent-Length: 3000000000\r\n\r\n")
        .unwrap();
    stream.read_to_string(&mut answer).unwrap();
    assert!(answer.contains("huge.csv: it unpacks to more than the limit of 2 GB"), "{answer}");
}
