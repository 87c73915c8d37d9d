use super::list;
use crate::{
    server::{Reply, Server},
    shop::Shop,
};
use serde_json::Value;

fn watched() -> (Shop, Server) {
    let hook = Server::always(Reply::new(200, "ok"));
    let shop = Shop::buying(&format!("list = 'list.csv'\n[notify]\nurl = '{}/T0/secret-path'", hook.url));
    shop.write("list.csv", list(7));
    (shop, hook)
}

/// The texts that the hook gets from a run that ends with this code.
#[track_caller]
fn told(shop: &Shop, hook: &Server, code: i32) -> Vec<String> {
    shop.expect(code, "run");
    let text = |body: &str| serde_json::from_str::<Value>(body).unwrap()["text"].as_str().unwrap().to_owned();
    hook.requests().iter().map(|request| text(&request.body)).collect()
}

#[test]
fn the_hook_hears_once_of_each_row_that_waits() {
    let (shop, hook) = watched();
    assert!(told(&shop, &hook, 0).is_empty());
    shop.write("list.csv", list(7) + "B1,Orla Tea Pot,,7,5\n");
    assert!(told(&shop, &hook, 0).concat().contains("Acme: 1 more to decide or approve, 1 in all"));
    assert!(told(&shop, &hook, 0).is_empty());
    shop.ok("decide --supplier Acme B1 --ignore");
    shop.write("list.csv", list(7) + "B1,Orla Tea Pot,,7,5\nB2,Orla Milk Jug,,7,5\n");
    assert_eq!(told(&shop, &hook, 0).len(), 1);
}

#[test]
fn the_hook_hears_of_each_failure_in_words_that_call_no_channel() {
    let (shop, hook) = watched();
    shop.write("list.csv", "<!channel>,@all\n1,2\n".replace("<!", "x<!"));
    let texts = [told(&shop, &hook, 1), told(&shop, &hook, 1)].concat();
    assert!(texts.len() == 2 && texts[0].contains("&lt;!channel&gt;") && !texts[0].contains("@all"), "{texts:?}");
    std::fs::remove_file(shop.path("catalog.csv")).unwrap();
    assert!(told(&shop, &hook, 1).concat().contains("catalog.csv"));
}

#[test]
fn what_the_hook_did_not_take_is_told_again() {
    let (shop, hook) = watched();
    shop.write("list.csv", list(7) + "B1,Orla Tea Pot,,7,5\n");
    hook.reply(Reply::new(410, ""));
    let message = shop.expect(1, "run").1;
    assert!(message.contains("410 Gone") && !message.contains("secret-path"), "{message}");
    hook.reply(Reply::new(200, ""));
    hook.requests();
    assert_eq!(told(&shop, &hook, 0).len(), 1);
}
