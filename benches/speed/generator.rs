//! A seeded shop: families of siblings, and a supplier that rewords them.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::SliceRandom};
use skumatch::{ReadOptions, Source};

const SYLLABLES: [&str; 24] = [
    "ba", "ko", "ri", "mu", "ten", "sol", "da", "vi", "nor", "pe", "lu", "gan", "zi", "fo", "mar", "el", "tra", "ny",
    "hol", "ques", "ja", "wen", "ost", "cli",
];
const COLOURS: [&str; 4] = ["Black", "White", "Red", "Grey"];
pub const HEADER: [&str; 8] = ["sku", "name", "brand", "category", "cost", "price", "stock", "image"];

#[derive(Clone)]
pub struct Product {
    pub sku: String,
    brand: String,
    words: Vec<String>,
    millilitres: usize,
    colour: &'static str,
    cents: usize,
}

fn random(seed: usize) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed as u64)
}

/// A word of a vocabulary in which, as in real ones, a few words are common and most are rare.
fn word(random: &mut Xoshiro256PlusPlus, vocabulary: f64) -> String {
    let rank = vocabulary.powf(random.random_range(0.3..1.0)) as usize + SYLLABLES.len();
    std::iter::successors(Some(rank), |rest| Some(rest / SYLLABLES.len()))
        .take_while(|rest| *rest > 0)
        .map(|rest| SYLLABLES[rest % SYLLABLES.len()])
        .collect()
}

impl Product {
    /// Four numbers in a row are siblings.
    pub fn numbered(number: usize) -> Product {
        let mut random = random(number / 4);
        let brand = word(&mut random, 5e3);
        let words = (0..random.random_range(3..6)).map(|_| word(&mut random, 2e5)).collect();
        let millilitres = 250 * random.random_range(1..5) * (1 + number % 2);
        Product {
            sku: format!("I{number}"),
            brand,
            words,
            millilitres,
            colour: COLOURS[number / 2 % 4],
            cents: random.random_range(100..5000),
        }
    }

    pub fn with_sku(self, sku: String) -> Product {
        Product { sku, ..self }
    }

    pub fn dearer_by(self, cents: usize) -> Product {
        Product { cents: self.cents + cents, ..self }
    }

    pub fn cells(&self) -> [String; 8] {
        let name = format!("{} {} {} {} ml", self.brand, self.words.join(" "), self.colour, self.millilitres);
        let [cost, price] = [self.cents, self.cents * 2].map(|cents| format!("{}.{:02}", cents / 100, cents % 100));
        [
            self.sku.clone(),
            name,
            self.brand.clone(),
            format!("Aisle {}", self.brand.len()),
            cost,
            price,
            "5".to_owned(),
            "https://example.com/a.jpg".to_owned(),
        ]
    }

    fn reworded(mut self, seed: usize) -> Product {
        let mut random = random(seed);
        let at = random.random_range(0..self.words.len());
        match random.random_range(0..5) {
            0 => self.words.rotate_left(at),
            1 => drop(self.words[at].remove(1)),
            2 => drop(self.words.remove(at)),
            3 => self.words.push(word(&mut random, 30.0)),
            _ => {}
        }
        self.with_sku(format!("R{seed}"))
    }

    /// As a seller who never saw the shop's title would write it: words dropped, abbreviated, added and reordered.
    fn in_other_words(mut self, seed: usize) -> Product {
        let mut random = random(seed);
        self.words.retain(|_| random.random_bool(0.75));
        for word in &mut self.words {
            match random.random_range(0..8) {
                0 => word.truncate(4),
                1 => word.retain(|letter| !"aeiou".contains(letter)),
                _ => {}
            }
        }
        for _ in 0..random.random_range(1..6) {
            self.words.push(word(&mut random, 2e4));
        }
        self.words.shuffle(&mut random);
        self.with_sku(format!("R{seed}"))
    }
}

pub fn catalog(items: usize) -> impl Iterator<Item = Product> {
    (0..items).map(Product::numbered)
}

/// Three rows in ten are new.
fn listed(rows: usize, items: usize) -> impl Iterator<Item = (usize, Product)> {
    (0..rows).map(move |row| (row, Product::numbered(row * (items / rows) + if row % 10 < 3 { items } else { 0 })))
}

/// Near copies of the shop's titles.
pub fn feed(rows: usize, items: usize) -> impl Iterator<Item = Product> {
    listed(rows, items).map(|(row, product)| product.reworded(row))
}

pub fn feed_in_other_words(rows: usize, items: usize) -> impl Iterator<Item = Product> {
    listed(rows, items).map(|(row, product)| product.in_other_words(row))
}

pub fn csv(products: impl Iterator<Item = Product>) -> Vec<u8> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(HEADER).unwrap();
    products.for_each(|product| writer.write_record(product.cells()).unwrap());
    writer.into_inner().unwrap()
}

pub fn read(bytes: &[u8]) -> Source {
    Source::from_bytes("generated", bytes.to_vec(), &ReadOptions::default()).unwrap()
}
