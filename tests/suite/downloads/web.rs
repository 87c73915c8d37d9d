use super::{PASSWORD, TOKEN, list, list_of};
use crate::{
    server::{Reply, Server},
    shop::Shop,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use jiff::{SignedDuration, Timestamp};
use skumatch::{Project, project::SecretName};
use std::io::Write;

fn days_ago(days: i64) -> Timestamp {
    Timestamp::now() - SignedDuration::from_hours(24 * days)
}

fn dated(reply: Reply, days: i64) -> Reply {
    reply.with("Last-Modified", &days_ago(days).strftime("%a, %d %b %Y %H:%M:%S GMT").to_string())
}

fn shop_of(server: &Server, more: &str) -> Shop {
    Shop::buying(&format!("list = '{}/prices.csv'\n{more}", server.url))
}

fn with_user(server: &Server) -> Shop {
    Shop::buying(&format!("list = '{}/prices.csv'", server.url.replace("//", "//me%40shop@")))
}

#[test]
fn a_list_that_has_not_changed_is_not_sent_again() {
    let acme = Server::new(|request| match request.headers.get("if-none-match") {
        Some(tag) if tag == "\"one\"" => Reply::new(304, ""),
        _ => Reply::new(200, list(7)).with("ETag", "\"one\""),
    });
    let shop = shop_of(&acme, "");
    assert!(shop.ok("fetch").contains("prices.csv"));
    assert_eq!(shop.ok("fetch --supplier acme"), "Acme: nothing is new.\n");
    assert_eq!(shop.costs_after_run(0), "7 7 7");
    std::fs::remove_dir_all(shop.path("downloads")).unwrap();
    assert!(shop.ok("fetch").contains("prices.csv"));
    shop.refuses("fetch --supplier Other", "no address for Other");
}

#[test]
fn a_download_is_as_old_as_its_server_says_and_else_as_its_bytes() {
    let acme = Server::always(dated(Reply::new(200, list(7)), 20));
    let shop = shop_of(&acme, "[pricing]\nmarkup = 300\ntax = 0");
    assert!(shop.ok("run").contains("20 days"));
    acme.reply(Reply::new(200, list(7)));
    assert!(shop.ok("run").contains("20 days"));
    acme.reply(dated(Reply::new(200, list(7)), 1));
    assert!(shop.ok("run").contains("3 prices"));
}

#[test]
fn a_list_may_be_packed_or_sent_packed() {
    let packed = |cost| {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        packer.write_all(list(cost).as_bytes()).unwrap();
        Reply::new(200, packer.finish().unwrap())
    };
    let acme = Server::always(packed(7));
    let shop = shop_of(&acme, "");
    assert_eq!(shop.costs_after_run(0), "7 7 7");
    acme.reply(packed(8).with("Content-Encoding", "gzip").with("Content-Type", "text/html"));
    assert_eq!(shop.costs_after_run(0), "8 8 8");
}

#[test]
fn a_bad_download_leaves_the_last_list_in_force() {
    let acme = Server::always(dated(Reply::new(200, list(7)), 2));
    let shop = shop_of(&acme, "");
    shop.ok("run");
    let page = Reply::new(200, format!("<html><p>Sign in, {TOKEN}</p></html>")).with("Content-Type", "text/html");
    for (reply, words) in [
        (page, "sends a web page"),
        (Reply::new(404, ""), "answers 404 Not Found"),
        (Reply::new(503, list(9)).with("Retry-After", "0"), "answers 503"),
        (Reply::new(429, "").with("Retry-After", "86400"), "answers 429"),
        (Reply::new(206, list(9)), "answers 206"),
        (Reply::new(200, ""), "it is empty"),
        (Reply::new(200, list_of(0..2, 9)).promising(list(9).len()), "broke its reply off"),
        (Reply::new(200, list(9)).promising(1 << 31), "more than 1024 MB"),
        (Reply::new(302, "").with("Location", "/prices.csv"), "redirects without end"),
        (Reply::new(302, "").with("Location", "file:///prices.csv"), "no web address"),
    ] {
        acme.reply(reply);
        shop.fails_with("run", words);
    }
    assert_eq!(shop.costs_after_run(1), "7 7 7");
    acme.reply(dated(Reply::new(200, list(8)), 1));
    assert_eq!(shop.costs_after_run(0), "8 8 8");
}

#[test]
fn a_busy_server_is_asked_again() {
    let mut replies = [429, 502].map(|status| Reply::new(status, "").with("Retry-After", "0")).into_iter();
    let acme = Server::new(move |_| replies.next().unwrap_or(Reply::new(200, list(7))));
    assert_eq!(shop_of(&acme, "").costs_after_run(0), "7 7 7");
    assert_eq!(acme.requests().len(), 3);
}

#[test]
fn a_password_stays_with_its_host_and_port() {
    let other = Server::always(Reply::new(200, list(7)));
    let there = format!("{}/file", other.url);
    let acme = Server::new(move |request| {
        Reply::new(302, "").with("Location", if request.path == "/moved" { &there } else { "/moved" })
    });
    assert_eq!(with_user(&acme).costs_after_run(0), "7 7 7");
    let sent =
        |server: &Server| Vec::from_iter(server.requests().iter().map(|one| one.headers.get("authorization").cloned()));
    let basic = Some(format!("Basic {}", BASE64_STANDARD.encode(format!("me@shop:{PASSWORD}"))));
    assert_eq!((sent(&acme), sent(&other)), (vec![basic.clone(), basic], vec![None]));
}

#[test]
fn a_token_goes_in_a_header_or_in_the_address() {
    let acme = Server::always(Reply::new(200, list(7)));
    shop_of(&acme, "token_header = 'X-Key'").with_secrets(0, "fetch");
    shop_of(&acme, "token_header = 'Bearer'").with_secrets(0, "fetch");
    Shop::buying(&format!("list = '{}/{{token}}/all?key={{token}}'", acme.url)).with_secrets(0, "fetch");
    let requests = acme.requests();
    assert_eq!(requests[0].headers["x-key"], TOKEN);
    assert_eq!(requests[1].headers["authorization"], format!("Bearer {TOKEN}"));
    assert_eq!(requests[2].path, "/tok%2B9f2%2F77/all?key=tok%2B9f2%2F77");
}

#[test]
fn a_password_in_the_settings_is_refused_and_not_repeated() {
    let message = Shop::buying("list = 'https://me:hunter2@localhost/a.csv'").expect(1, "fetch").1;
    assert!(message.contains("line 5") && message.contains("secrets") && !message.contains("hunter2"), "{message}");
}

#[test]
fn a_secret_may_stand_in_a_file_that_only_its_owner_can_read() {
    let acme = Server::always(Reply::new(200, list(7)));
    let shop = with_user(&acme);
    shop.refuses("fetch", "SKUMATCH_PASSWORD_ACME is not set");
    let project = Project::in_folder(shop.path("")).unwrap();
    project.save_secret(&SecretName::Password("acme".into()), "a\"b").unwrap();
    shop.ok("fetch");
    assert_eq!(
        acme.requests()[0].headers["authorization"],
        format!("Basic {}", BASE64_STANDARD.encode("me@shop:a\"b"))
    );
    assert_eq!(project.try_address("Acme", &format!("{}/other.csv", acme.url)).unwrap().len(), 3);
    let message = shop.write("skumatch.secrets", "KEY = hunter2\n").expect(1, "fetch").1;
    assert!(message.contains("line 1") && !message.contains("hunter2"), "{message}");
    #[cfg(unix)]
    {
        let for_all = std::os::unix::fs::PermissionsExt::from_mode(0o644);
        std::fs::set_permissions(shop.path("skumatch.secrets"), for_all).unwrap();
        shop.refuses("fetch", "chmod 600");
    }
}

#[test]
fn several_lists_make_one() {
    let acme = Server::always(Reply::new(200, list_of(0..2, 7)));
    let shop = Shop::buying(&format!("list = ['{}/china.csv', 'stands-*.csv']", acme.url));
    shop.write("stands-1.csv", list_of(2..3, 12).replace(',', ";"));
    assert_eq!(shop.costs_after_run(0), "7 7 12");
    acme.reply(Reply::new(200, list_of(0..2, 8)));
    assert_eq!(shop.costs_after_run(0), "8 8 12");
    shop.write("stands-2.csv", list_of(2..3, 13));
    assert_eq!(shop.costs_after_run(0), "8 8 13");
    assert!(shop.expect(0, "undo --list --supplier Acme").1.contains("china.csv + stands-2.csv"));
    assert_eq!(shop.costs_after_run(0), "8 8 12");
}

#[test]
fn no_file_of_changes_is_lost_between_runs() {
    let acme = Server::always(Reply::new(200, list(7)));
    let shop = shop_of(&acme, "partial = true");
    for changes in [list_of(0..1, 8), list_of(1..2, 6)] {
        shop.ok("fetch");
        acme.reply(Reply::new(200, changes));
    }
    assert_eq!(shop.costs_after_run(0), "8 6 7");
}

#[test]
fn the_banks_rates_count_while_they_are_fresh_and_the_settings_give_none() {
    let rates = |days| {
        let cubes = "<Cube currency='USD' rate='1.25'/><Cube currency='GBP' rate='0.5'/>";
        let day = days_ago(days).strftime("%F");
        Reply::new(200, format!("<gesmes:Envelope><Cube><Cube time='{day}'>{cubes}</Cube></Cube></gesmes:Envelope>"))
    };
    let (bank, shop) = (Server::always(rates(1)), Shop::buying("list = 'list.csv'\ncurrency = 'USD'"));
    let settings = format!("shop.rates_from = '{}'\n{}", bank.url, shop.read("skumatch.toml").replace("EUR", "GBP"));
    shop.write("skumatch.toml", &settings).write("list.csv", list(10));
    assert_eq!(shop.costs_after_run(0), "4 4 4");
    bank.reply(Reply::new(200, "<html>Closed</html>"));
    shop.refuses("fetch", "exchange rates");
    assert_eq!(shop.costs_after_run(0), "4 4 4");
    bank.reply(rates(30));
    shop.ok("run");
    assert_eq!(shop.rows("export offers")[0]["blocked_by"], "no rate");
    bank.reply(rates(1));
    shop.write("skumatch.toml", settings + "[rates]\nUSD = 0.5");
    assert_eq!(shop.costs_after_run(0), "5 5 5");
}
