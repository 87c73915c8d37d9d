//! Makes many shops of one labelled set, so that the ranker meets more than the set's own size and overlap.

use super::Gold;
use crate::product::{Record, fold_sku, title::plain_words};
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use rustc_hash::{FxHashMap, FxHashSet};

/// Beyond this many, the rows of a feed teach little more.
const MOST_ROWS: usize = 3000;

/// A catalog with the feeds that are matched against it.
pub(super) struct Shop {
    pub items: Vec<Record>,
    pub feeds: Vec<Vec<Record>>,
    pub gold: Gold,
    /// Its share in what the set teaches.
    pub share: f32,
    /// The chance that the answers call a row new although the catalog has it.
    pub unlabelled: f32,
    /// Its list is as the supplier wrote it, and it sells a third of the range or more.
    pub is_usual: bool,
}

pub(super) fn recut(items: &[Record], rows: &[Record], gold: &Gold) -> Vec<Shop> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut rows = rows.to_vec();
    rows.shuffle(&mut random);
    let unlabelled = unlabelled(items, &rows, gold);
    let shop = |items: Vec<Record>, feeds, share| Shop {
        items,
        feeds,
        gold: gold.clone(),
        share,
        unlabelled,
        is_usual: false,
    };
    let some_rows = &rows[..rows.len().min(MOST_ROWS)];
    let small_feeds = some_rows.chunks(20).take(40).map(<[Record]>::to_vec).collect();
    let mut shops = vec![
        Shop { is_usual: true, ..shop(items.to_vec(), vec![rows.iter().take(2 * MOST_ROWS).cloned().collect()], 1.0) },
        shop(items.to_vec(), small_feeds, 0.2),
    ];

    // A shop that sells less of the range, and a supplier that lists each product once, by its name alone.
    let fewer_items = items.iter().filter(|_| random.random_bool(0.8)).map(name_only).collect();
    let mut listed = FxHashSet::default();
    let single_rows: Vec<Record> =
        rows.iter().filter(|row| gold.items_of(row).first().is_none_or(|item| listed.insert(item))).cloned().collect();
    shops.push(shop(fewer_items, vec![single_rows.iter().take(MOST_ROWS).map(name_only).collect()], 0.5));

    // The supplier's wording as the catalog, and the shop's as the feed.
    let known_rows: Vec<Record> =
        single_rows.iter().filter(|row| !gold.items_of(row).is_empty() && random.random_bool(0.8)).cloned().collect();
    let reversed = known_rows
        .iter()
        .flat_map(|row| gold.items_of(row).iter().map(|item| (item.as_str(), row.sku.as_str())))
        .collect();
    let listed_items =
        items.iter().filter(|item| listed.contains(&fold_sku(&item.sku))).take(MOST_ROWS).cloned().collect();
    shops.push(Shop {
        items: known_rows,
        feeds: vec![listed_items],
        gold: reversed,
        share: 0.5,
        unlabelled: 0.0,
        is_usual: false,
    });

    shops.extend([mixed(items, &rows, gold, &mut random), copying(items, &mut random)]);
    // Shops that sell little of what the supplier lists.
    for (kept, is_usual) in [(0.12, false), (0.35, true)] {
        let few_items = items.iter().filter(|_| random.random_bool(kept)).cloned().collect();
        shops.push(Shop { is_usual, ..shop(few_items, vec![some_rows.to_vec()], 0.5) });
    }
    shops.push(arrivals(items, &mut random, unlabelled));
    shops.extend([1.0, 0.2].map(|kept| noisy(items, some_rows, gold, kept, &mut random, unlabelled)));
    // Tiny shops. Neighbours by name are siblings, and those left out make the rows that are new.
    let mut sorted: Vec<&Record> = items.iter().filter(|item| listed.contains(&fold_sku(&item.sku))).collect();
    sorted.sort_by_key(|item| item.name.to_lowercase());
    let families: Vec<&[&Record]> = sorted.chunks(3).collect();
    for _ in 0..if families.is_empty() { 0 } else { 10 } {
        let mut range: Vec<&Record> =
            (0..16).flat_map(|_| families[random.random_range(0..families.len())]).copied().collect();
        range.sort_by_key(|item| &item.sku);
        range.dedup_by_key(|item| &item.sku);
        let feed =
            single_rows.iter().filter(|row| range.iter().any(|item| gold.holds(row, &item.sku))).cloned().collect();
        shops.push(shop(range.into_iter().filter(|_| random.random_bool(0.7)).cloned().collect(), vec![feed], 0.02));
    }
    shops.retain(|shop| !shop.items.is_empty());
    shops
}

/// Each product is in the catalog under any one of its listings, or under none, and its other listings are the feed.
/// So a row meets siblings in its own wording, which look closer than its own item in another.
fn mixed(items: &[Record], rows: &[Record], gold: &Gold, random: &mut Xoshiro256PlusPlus) -> Shop {
    let mut listings: FxHashMap<String, Vec<&Record>> =
        items.iter().map(|item| (fold_sku(&item.sku), vec![item])).collect();
    for row in rows {
        match gold.items_of(row) {
            [item] => listings.entry(item.clone()).or_default().push(row),
            several => several.iter().for_each(|item| drop(listings.remove(item))),
        }
    }
    let (mut catalog, mut feed, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
    for (sku, mut listings) in items.iter().filter_map(|item| Some((&item.sku, listings.remove(&fold_sku(&item.sku))?)))
    {
        listings.shuffle(random);
        let is_sold = random.random_bool(if listings.len() > 1 { 0.75 } else { 0.97 });
        catalog.extend(listings.pop_if(|_| is_sold).map(|listing| Record { sku: sku.clone(), ..listing.clone() }));
        for listing in listings {
            pairs.extend(is_sold.then(|| (format!("row {}", feed.len()), sku)));
            feed.push(Record { sku: format!("row {}", feed.len()), ..listing.clone() });
        }
    }
    Shop {
        items: catalog,
        feeds: vec![feed],
        gold: pairs.iter().map(|(row, item)| (row.as_str(), item.as_str())).collect(),
        share: 1.5,
        unlabelled: 0.0,
        is_usual: false,
    }
}

/// Both sides as careless sellers would list them: words lost, and others added that say nothing. A low score is
/// then no sign of a new product, unless the shop sells little: it keeps only a share of the items.
fn noisy(
    items: &[Record],
    rows: &[Record],
    gold: &Gold,
    kept: f64,
    random: &mut Xoshiro256PlusPlus,
    unlabelled: f32,
) -> Shop {
    const MOST_ITEMS: usize = 500;
    let mut listed = FxHashSet::default();
    let has_room = |row: &&Record| {
        gold.items_of(row)
            .first()
            .is_some_and(|item| listed.contains(item) || (listed.len() < MOST_ITEMS && listed.insert(item)))
    };
    let rows: Vec<&Record> = rows.iter().filter(has_room).collect();
    let items: Vec<&Record> =
        items.iter().filter(|item| listed.contains(&fold_sku(&item.sku)) && random.random_bool(0.8 * kept)).collect();
    let mut roughen = |record: &Record| {
        let mut words: Vec<String> =
            record.name.split_whitespace().filter(|_| random.random_bool(0.88)).map(str::to_owned).collect();
        // Each seller has phrases of its own, and a few sellers list much.
        let seller = random.random_range(0..8_u32) * random.random_range(0..8_u32);
        for nth in 0..seller % 5 {
            words.push(made_up_word(seller * 5 + nth));
        }
        for _ in 0..random.random_range(0..3) {
            words.insert(random.random_range(0..=words.len()), made_up_word(random.random_range(300..1500)));
        }
        Record { name: words.join(" "), ..name_only(record) }
    };
    let (items, feed) = (items.into_iter().map(&mut roughen).collect(), rows.into_iter().map(&mut roughen).collect());
    Shop { items, feeds: vec![feed], gold: gold.clone(), share: 0.8, unlabelled, is_usual: false }
}

fn made_up_word(number: u32) -> String {
    let hash = xxhash_rust::xxh3::xxh3_64(&number.to_le_bytes()).to_le_bytes();
    hash.iter().take(4 + number as usize % 5).map(|byte| char::from(b'a' + byte % 26)).collect()
}

/// Short lists of products that the shop lacks, in the words of its own catalog.
fn arrivals(items: &[Record], random: &mut Xoshiro256PlusPlus, unlabelled: f32) -> Shop {
    let mut items = distinct(items, random);
    let absent = items.split_off(items.len() - (items.len() / 4).min(500));
    Shop {
        items,
        feeds: absent.chunks(10).map(<[Record]>::to_vec).collect(),
        gold: Gold::default(),
        share: 0.2,
        unlabelled,
        is_usual: false,
    }
}

/// One item of each name, shuffled.
fn distinct(items: &[Record], random: &mut Xoshiro256PlusPlus) -> Vec<Record> {
    let mut seen = FxHashSet::default();
    let mut distinct: Vec<Record> =
        items.iter().filter(|item| seen.insert(item.name.to_lowercase())).map(name_only).collect();
    distinct.shuffle(random);
    distinct
}

/// A supplier that copies the catalog's titles with small slips. The items that the shop lacks are then the only
/// rows that differ in a word, as real siblings do.
fn copying(items: &[Record], random: &mut Xoshiro256PlusPlus) -> Shop {
    let mut distinct = distinct(items, random);
    let mut copy = |item: &Record| {
        let mut words: Vec<String> = item.name.split_whitespace().map(str::to_owned).collect();
        for _ in 0..2 {
            let at = random.random_range(0..words.len().max(1));
            let is_plain =
                words.get(at).is_some_and(|word| word.chars().all(char::is_alphabetic) && word.chars().count() > 4);
            match random.random_range(0..5) {
                0 => words.rotate_left(at),
                1 if is_plain => words[at] = words[at].chars().take(4).chain(['.']).collect(),
                2 if is_plain => {
                    words[at] = words[at]
                        .chars()
                        .enumerate()
                        .filter(|(place, _)| *place != 2)
                        .map(|(_, letter)| letter)
                        .collect()
                }
                3 if is_plain && words.len() > 4 => drop(words.remove(at)),
                4 => words.push(["offer", "import"][at % 2].to_owned()),
                _ => {}
            }
        }
        Record { sku: format!("row {}", item.sku), ..Record::named(words.join(" ")) }
    };
    let feed: Vec<Record> = distinct.iter().take(MOST_ROWS).map(&mut copy).collect();
    let gold = feed.iter().zip(&distinct).map(|(row, item)| (row.sku.as_str(), item.sku.as_str())).collect();
    Shop {
        items: distinct.split_off(feed.len() / 3),
        feeds: vec![feed],
        gold,
        share: 0.5,
        unlabelled: 0.0,
        is_usual: false,
    }
}

/// Answers are rarely complete. The rows that they call new despite an item of just that name show how far.
fn unlabelled(items: &[Record], rows: &[Record], gold: &Gold) -> f32 {
    let names: FxHashSet<String> = items.iter().map(|item| plain_words(&item.name)).collect();
    let equal: Vec<&Record> = rows.iter().filter(|row| names.contains(&plain_words(&row.name))).collect();
    let denied = equal.iter().filter(|row| gold.items_of(row).is_empty()).count();
    0.02 + 0.7 * denied as f32 / (equal.len() + 10) as f32
}

fn name_only(record: &Record) -> Record {
    Record { sku: record.sku.clone(), options: record.options.clone(), ..Record::named(&record.name) }
}
