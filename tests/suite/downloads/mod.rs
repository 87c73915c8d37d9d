//! Lists that have an address, the bank's rates, and the hook.

mod hook;
#[cfg(target_os = "linux")]
mod real_servers;
mod web;

use crate::shop::{Shop, columns};
use std::{path::Path, process::Output};

const PASSWORD: &str = "s3:cr/et@ 41";
const TOKEN: &str = "tok+9f2/77";
const GOODS: [(&str, &str); 3] =
    [("Orla Tea Pot", "4006381333931"), ("Orla Milk Jug", "4006381333948"), ("Orla Cake Stand", "4006381333955")];

/// A list of some of the goods, each at this cost.
fn list_of(goods: std::ops::Range<usize>, cost: u32) -> String {
    let row = |at: usize| format!("A{at},{},{},{cost},5\n", GOODS[at].0, GOODS[at].1);
    format!("sku,name,ean,cost,stock\n{}", goods.map(row).collect::<String>())
}

fn list(cost: u32) -> String {
    list_of(0..GOODS.len(), cost)
}

impl Shop {
    /// A shop that sells the goods. `settings` go on from Acme's table.
    fn buying(settings: &str) -> Shop {
        let (shop, item) = (Shop::new(), |(at, (name, barcode))| format!("I{at},{name},{barcode},30\n"));
        shop.write(
            "catalog.csv",
            format!("sku,name,barcode,price\n{}", String::from_iter(GOODS.into_iter().enumerate().map(item))),
        );
        shop.set_acme(settings);
        shop
    }

    fn set_acme(&self, settings: &str) {
        let start = "shop.catalog = 'catalog.csv'\nshop.currency = 'EUR'\n[suppliers.Acme]\nconfirm_barcodes = true";
        self.write("skumatch.toml", format!("{start}\n{settings}\n"));
    }

    /// All that a command says, when Acme's secrets are set. They are in none of it, and in no file.
    #[track_caller]
    fn with_secrets(&self, code: i32, arguments: &str) -> String {
        let mut command = self.command(arguments);
        command.envs([("SKUMATCH_PASSWORD_ACME", PASSWORD), ("SKUMATCH_TOKEN_ACME", TOKEN)]).env("HOME", self.path(""));
        if self.path("trusted.pem").exists() {
            command.env("SSL_CERT_FILE", self.path("trusted.pem"));
        }
        let Output { status, stdout, stderr } = command.output().unwrap();
        let said = String::from_utf8([stdout, stderr].concat()).unwrap();
        assert_eq!(status.code(), Some(code), "skumatch {arguments}\n{said}");
        assert!(!holds_secret(said.as_bytes()) && !has_secret(&self.path("")), "{said}");
        said
    }

    #[track_caller]
    fn fails_with(&self, arguments: &str, words: &str) {
        let said = self.with_secrets(1, arguments);
        assert!(said.contains(words), "{said}");
    }

    /// The costs of the offers, after a run that ends with this code.
    #[track_caller]
    fn costs_after_run(&self, code: i32) -> String {
        self.with_secrets(code, "run");
        let costs = columns(&self.rows("export offers"), &["unit_cost"]);
        costs
            .iter()
            .map(|cost| cost.parse().map_or(String::new(), |cost: f64| cost.to_string()))
            .collect::<Vec<_>>()
            .join(" ")
    }
}

fn holds_secret(bytes: &[u8]) -> bool {
    [PASSWORD, TOKEN].iter().any(|secret| String::from_utf8_lossy(bytes).contains(secret))
}

fn has_secret(path: &Path) -> bool {
    match path.read_dir() {
        Ok(entries) => entries.flatten().any(|entry| has_secret(&entry.path())),
        Err(_) => holds_secret(&std::fs::read(path).unwrap()),
    }
}
