//! A state machine: a project and a model of its shop go through the same random steps, and each update is checked
//! against what the model really holds. `PROPTEST_CASES=500` makes it search for longer.

mod checks;
mod steps;

use crate::{
    push::{
        give_keys,
        mock::Mock,
        model::{ITEMS, Item, barcode, handle, size, text, title},
    },
    shop::{Shop, seeded, table},
};
use proptest::prelude::*;
use rust_decimal::Decimal;
use skumatch::{
    Choice, Project, UpdateOptions,
    project::Update,
    shop::Platform,
    update::{Line, Plan},
};
use std::collections::BTreeSet;
use steps::{Import, RowChange, Step, steps};

/// Acme sends whole lists and stock files, and waits for approvals. Birch sends only changes.
const SUPPLIERS: [&str; 2] = ["Acme", "Birch"];
const RULES: &str = "[pricing]\nmarkup = 100\ntax = 0\n[stock]\nupdate = true
[suppliers.Acme]\nlist = 'Acme-*.csv'\nstock = 'stock-*.csv'
[suppliers.Birch]\nlist = 'Birch-*.csv'\npartial = true\nconfirm_barcodes = true\n";

#[derive(Clone, Copy)]
struct Row {
    version: u32,
    cost: u32,
    count: i64,
    is_listed: bool,
}

struct World {
    folder: Shop,
    project: Project,
    platform: Platform,
    /// It holds the shop's items. Only a connected project talks to it.
    mock: Mock,
    is_connected: bool,
    rows: [[Row; ITEMS]; 2],
    files: usize,
    exported: Vec<Item>,
    has_imported_since_export: bool,
    /// The items whose prices a person has changed since the export, which skumatch cannot know.
    edited: BTreeSet<usize>,
    /// The items that a person has ever released, and those whose release is not known to be spent.
    ever_released: BTreeSet<usize>,
    released: BTreeSet<usize>,
    /// The items that had their suppliers' counts, with nothing but sales since.
    counted: BTreeSet<usize>,
}

impl World {
    fn new(platform: Platform, is_connected: bool) -> World {
        let (folder, mock) = (Shop::new(), Mock::new(platform));
        let shop = if is_connected {
            mock.settings()
        } else {
            "catalog = 'shop.csv'\ninventory = 'inventory.csv'\n".to_owned()
        };
        let project =
            Project::in_folder(folder.write("skumatch.toml", format!("[shop]\n{shop}{RULES}")).path("")).unwrap();
        give_keys(&project);
        let rows = [10, 11].map(|cost| [Row { version: 0, cost, count: 5, is_listed: true }; ITEMS]);
        let (exported, edited, ever_released, released) = Default::default();
        let mut world = World {
            folder,
            project,
            platform,
            mock,
            is_connected,
            rows,
            files: 0,
            exported,
            edited,
            ever_released,
            released,
            has_imported_since_export: false,
            counted: BTreeSet::new(),
        };
        world.deliver(0, &Vec::from_iter(0..ITEMS));
        world.deliver(1, &[0, 1, 2, 5]);
        [Step::StockFile(0, 5), Step::Export, Step::Run(Import::Nothing), Step::Approve]
            .iter()
            .for_each(|step| world.take(step));
        world
    }

    fn items(&self) -> Vec<Item> {
        self.mock.state().items.clone()
    }

    /// The file system's own clock is too coarse to tell a file from the run before it.
    fn save(&self, name: &str, content: String) {
        self.folder.write(name, content).set_age(name, 0);
    }

    fn deliver(&mut self, by: usize, rows: &[usize]) {
        let line = |at: &usize| {
            let Row { version, cost, count, .. } = self.rows[by][*at];
            format!("R{at}-{version},{} {},{},{cost},{count}\n", title(*at), size(*at), barcode(*at))
        };
        let lines: String = rows.iter().filter(|at| self.rows[by][**at].is_listed).map(line).collect();
        self.files += 1;
        self.save(&format!("{}-{}.csv", SUPPLIERS[by], self.files), format!("sku,name,ean,cost,stock\n{lines}"));
    }

    fn export(&mut self) {
        (self.exported, self.has_imported_since_export) = (self.items(), false);
        self.edited.clear();
        let mut products = match self.platform {
            Platform::Shopify => {
                "Handle,Title,Status,Option1 Name,Option1 Value,Variant SKU,Variant Barcode,Variant Price,Variant Compare At Price,Cost per item\n"
            }
            Platform::WooCommerce => "ID,Type,Name,Stock,SKU,GTIN,Regular price,Sale price,Cost of goods\n",
        }
        .to_owned();
        let mut inventory =
            "Handle,Title,Option1 Name,Option1 Value,SKU,Location,On hand (current),On hand (new)\n".to_owned();
        for (at, item) in self.exported.iter().enumerate() {
            let (handle, title, size, stock) = (handle(at), title(at), size(at), item.stock);
            products += &match self.platform {
                Platform::Shopify if at % 2 == 0 => format!("{handle},{title},active,Size,{size}"),
                Platform::Shopify => format!("{handle},,,,{size}"),
                Platform::WooCommerce => format!("{},simple,{title} {size},{stock}", at + 1),
            };
            products += &format!(
                ",S{at},{},{}\n",
                barcode(at),
                [Some(item.price), item.other_price, item.cost].map(text).join(",")
            );
            inventory += &format!("{handle},{title},Size,{size},S{at},Depot,{stock},\n");
        }
        self.save("shop.csv", products);
        self.save("inventory.csv", inventory);
    }

    /// A person's command may be refused, as when there is nothing to undo.
    fn take(&mut self, step: &Step) {
        let (project, sku) = (self.project.clone(), |at: &usize| format!("S{at}"));
        if !matches!(step, Step::Sell(_) | Step::Export | Step::Run(_)) {
            self.counted.clear();
        }
        match step {
            Step::List(by, changes) => {
                for (at, change) in changes {
                    let row = &mut self.rows[*by][*at];
                    *row = match *change {
                        RowChange::Cost(cost) => Row { cost, is_listed: true, ..*row },
                        RowChange::Count(count) => Row { count, is_listed: true, ..*row },
                        RowChange::Leaves => Row { is_listed: *by == 1, ..*row },
                        RowChange::NewSku => Row { version: row.version + 1, ..*row },
                    };
                }
                let changed: BTreeSet<usize> = changes.iter().map(|(at, _)| *at).collect();
                self.deliver(*by, &if *by == 0 { Vec::from_iter(0..ITEMS) } else { Vec::from_iter(changed) });
            }
            Step::StockFile(at, count) => {
                (self.rows[0][*at].count, self.files) = (*count, self.files + 1);
                let lines =
                    self.rows[0].iter().enumerate().map(|(at, row)| format!("R{at}-{},{}\n", row.version, row.count));
                self.save(&format!("stock-{}.csv", self.files), format!("sku,stock\n{}", lines.collect::<String>()));
            }
            Step::Approve => {
                let mut acme = project.supplier("Acme").unwrap();
                let rows: BTreeSet<String> = acme.awaiting_approval().into_iter().chain(acme.renamed()).collect();
                acme.approve(&Vec::from_iter(rows), &[], "tester").ok();
            }
            Step::Reject(at) => {
                let key = format!("R{at}-{}", self.rows[0][*at].version);
                project.supplier("Acme").unwrap().decide(&key, &Choice::Reject { item: sku(at) }, "tester").ok();
            }
            Step::Trust(by) => drop(project.supplier(SUPPLIERS[*by]).unwrap().trust("tester")),
            Step::Undo => {
                project.undo_newest(None, "tester").ok();
                self.released.clone_from(&self.ever_released);
            }
            Step::Rule(at, rule) => drop(project.set_item_rule(&[sku(at)], *rule, "tester").unwrap()),
            Step::ReleaseAll => {
                let plan = project.plan().unwrap();
                let held = || plan.lines().iter().filter(|line| line.release().is_some());
                project.release(&plan, held(), "tester").ok();
                self.released.extend(held().map(|line| place(&plan, line)));
                self.ever_released.extend(&self.released);
            }
            Step::Sell(at) => {
                let stock = &mut self.mock.state().items[*at].stock;
                *stock = (*stock - 1).max(0);
            }
            Step::EditPrice(at, price) => self.edit(*at, |item| item.price = (*price).into()),
            Step::SwitchSale(at) => {
                let off = Decimal::from(if self.platform == Platform::Shopify { -3 } else { 1 });
                self.edit(*at, |item| item.other_price = item.other_price.xor(Some(item.price - off)));
            }
            Step::Export => self.export(),
            Step::SayNotImported if !self.has_imported_since_export => drop(project.note_not_imported().unwrap()),
            Step::SayNotImported => {}
            Step::Run(import) if self.is_connected => self.push(*import),
            Step::Run(import) => self.run(*import),
        }
    }

    fn edit(&mut self, at: usize, change: impl FnOnce(&mut Item)) {
        let item = &mut self.mock.state().items[at];
        change(item);
        item.save(self.platform);
        self.edited.insert(at);
    }

    fn update(&self) -> Update {
        self.project.run(&UpdateOptions::default()).unwrap().update
    }

    fn run(&mut self, import: Import) {
        let (update, before) = (self.update(), self.items());
        let again = self.update();
        assert!(again.is_repeat && again.folder == update.folder, "a repeat changes something");
        let after = self.imported(&before, &update, "update-");
        self.check(&update.plan, &before, &after);
        let is_known = before == self.exported && update.plan.pending_since().is_none();
        if is_known {
            assert_eq!(self.imported(&after, &update, "rollback-"), before, "the rollback does not restore the shop");
        }
        if update.files.is_empty() {
            if is_known {
                self.note_counted(&update.plan);
            }
            return;
        }
        self.mock.state().items = match import {
            Import::Nothing => return,
            Import::AllAndRollBack if is_known => return drop(self.project.note_imported().and(self.take_back())),
            Import::Prices => {
                after.into_iter().zip(&before).map(|(item, old)| Item { stock: old.stock, ..item }).collect()
            }
            _ => after,
        };
        self.has_imported_since_export = true;
        match import {
            Import::AllAndSaySo => drop(self.project.note_imported().unwrap()),
            Import::AllAndExport => {
                let was_edited = self.edited.clone();
                self.export();
                self.check_settled(&update.plan, &self.update().plan, &was_edited);
            }
            _ => {}
        }
    }

    /// Says that the shop is as its export shows it.
    fn take_back(&mut self) -> skumatch::Result<usize> {
        self.has_imported_since_export = false;
        self.project.note_not_imported()
    }

    fn push(&mut self, import: Import) {
        self.edited.clear();
        let (before, update) = (self.items(), self.update());
        assert_eq!(self.items(), before, "a run wrote to the shop");
        if import == Import::Nothing {
            return;
        }
        let push = |seen: &Plan| self.project.push(|plan| plan.require_as_seen(seen.fingerprint()), &|_| {}).unwrap();
        assert!(push(&update.plan).pushed.unwrap().is_whole());
        self.check(&update.plan, &before, &self.items());
        if import == Import::AllAndRollBack && update.plan.figures().changed > 0 {
            assert!(self.project.rollback(|_| Ok(()), &|_| {}).unwrap().is_whole());
            assert_eq!(self.items(), before, "the rollback does not restore the shop");
        } else {
            self.check_settled(&update.plan, &self.update().plan, &BTreeSet::new());
        }
    }

    /// The shop after it has imported those of an update's files whose names begin so.
    fn imported(&self, items: &[Item], update: &Update, kind: &str) -> Vec<Item> {
        let mut items = items.to_vec();
        for name in &update.files {
            let rows = table(&std::fs::read_to_string(update.folder.join(name.replace("update-", kind))).unwrap());
            for row in &rows {
                let is_meant = |at: &usize| match row.get("Handle") {
                    Some(own) => *own == handle(*at) && row["Option1 Value"] == size(*at),
                    None => row["ID"] == (at + 1).to_string(),
                };
                let is_whole = |own: &String| rows.iter().filter(|other| other["Handle"] == *own).count() == 2;
                assert!(
                    row.contains_key("Location") || row.get("Handle").is_none_or(is_whole),
                    "a variant would be lost"
                );
                let item = &mut items[(0..ITEMS).find(is_meant).unwrap()];
                for (header, cell) in row {
                    match header.as_str() {
                        "Variant Price" | "Regular price" => item.price = cell.parse().unwrap(),
                        "Variant Compare At Price" | "Sale price" => item.other_price = cell.parse().ok(),
                        "Cost per item" | "Cost of goods" => item.cost = cell.parse().ok(),
                        "On hand (new)" | "Stock" => item.stock = cell.parse().unwrap(),
                        _ => {}
                    }
                }
                item.save(self.platform);
            }
        }
        items
    }
}

fn place(plan: &Plan, line: &Line) -> usize {
    plan.item(line).sku[1..].parse().unwrap()
}

fn go_through(platform: Platform, is_connected: bool, steps: &[Step]) {
    let mut world = World::new(platform, is_connected);
    steps.iter().for_each(|step| world.take(step));
}

proptest! {
    #![proptest_config(seeded(std::env::var("PROPTEST_CASES").map_or(3, |cases| cases.parse().unwrap())))]

    #[test]
    fn with_shopifys_files(steps in steps(15..30)) {
        go_through(Platform::Shopify, false, &steps);
    }

    #[test]
    fn with_woocommerces_files(steps in steps(16..30)) {
        go_through(Platform::WooCommerce, false, &steps);
    }

    #[test]
    fn with_a_connected_shop(is_shopify: bool, steps in steps(8..16)) {
        go_through(if is_shopify { Platform::Shopify } else { Platform::WooCommerce }, true, &steps);
    }
}
