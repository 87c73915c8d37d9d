//! An item as the index stores it: its analysed title, ready to read in place, and then its fields.

use crate::product::{
    Candidate, Currency, Gtin, Money, Record,
    title::{MOST_TOKENS, TitleRef, Token},
};
use bytemuck::{Pod, Zeroable};
use rust_decimal::prelude::ToPrimitive;
use serde::{Deserialize, Serialize};

/// An item's place in one build of the index.
pub(crate) type ItemNo = u32;

/// An item of the catalog.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Item<'a> {
    /// Its id, which outlives a rebuild of the index.
    pub id: &'a str,
    /// Its SKU.
    pub sku: &'a str,
    /// Its name, with its options.
    pub name: &'a str,
    #[serde(skip)]
    barcode: &'a str,
    #[serde(skip)]
    details: &'a [u8],
}

/// What is needed of few items, and so is decoded only on request.
#[derive(Default, PartialEq, Serialize, Deserialize)]
struct Details<'a> {
    brand: &'a str,
    mpn: &'a str,
    category: &'a str,
    handle: &'a str,
    family: &'a str,
    /// The bytes that the options add to the name.
    options_len: usize,
    price: Option<(&'a str, &'a str)>,
}

impl<'a> Item<'a> {
    fn details(&self) -> Details<'a> {
        postcard::from_bytes(self.details).unwrap_or_default()
    }

    /// Its barcodes that count as evidence.
    pub fn gtins(&self) -> Vec<Gtin> {
        Gtin::parse_all(self.barcode)
    }

    /// Its category's full path.
    pub fn category(&self) -> &'a str {
        self.details().category
    }

    pub(crate) fn as_candidate(&self, score: f32) -> Candidate {
        Candidate { id: self.id.to_owned(), sku: self.sku.to_owned(), name: self.name.to_owned(), score }
    }

    pub(crate) fn mpn(&self) -> &'a str {
        self.details().mpn
    }

    pub(crate) fn handle(&self) -> &'a str {
        self.details().handle
    }

    pub(crate) fn barcode(&self) -> &'a str {
        self.barcode
    }

    pub(crate) fn brand(&self) -> &'a str {
        self.details().brand
    }

    /// In a shop's export, the SKU of the product that the item is a variant of.
    pub(crate) fn family(&self) -> &'a str {
        self.details().family
    }

    /// The name without the options.
    pub(crate) fn title(&self) -> &'a str {
        self.name.get(..self.name.len().saturating_sub(self.details().options_len)).unwrap_or(self.name)
    }

    /// The price at which the shop sells it.
    pub fn price(&self) -> Option<Money> {
        let (amount, currency) = self.details().price?;
        let currency = if currency.is_empty() { None } else { Currency::parse(currency) };
        Some(Money { amount: amount.parse().ok()?, currency })
    }

    /// All that the index keeps of it. The options stand in the name.
    pub fn to_record(&self) -> Record {
        let (details, price) = (self.details(), self.price());
        Record {
            id: self.id.to_owned(),
            sku: self.sku.to_owned(),
            barcode: self.barcode.to_owned(),
            brand: details.brand.to_owned(),
            mpn: details.mpn.to_owned(),
            category: details.category.to_owned(),
            handle: details.handle.to_owned(),
            price,
            ..Record::named(self.name)
        }
    }
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
struct Head {
    name_key: [u32; 2],
    price: f32,
    text_len: u16,
    token_count: u8,
    is_cut: u8,
}

/// The bytes of one entry: a head, tokens, their text, the fields, and the id. Its length is a multiple of four.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a>(pub &'a [u8]);

impl<'a> Entry<'a> {
    /// Offsets count in so many bytes.
    pub const UNIT: usize = 4;

    /// Appends all of an entry but its id, which is known only once every item is.
    pub fn pack(record: &Record, title: TitleRef, bytes: &mut Vec<u8>) {
        let price = record.price.or(record.cost);
        let head = Head {
            name_key: bytemuck::cast(title.name_key),
            price: price.and_then(|price| price.amount.to_f32()).unwrap_or(0.0),
            text_len: title.text.len() as u16,
            token_count: title.tokens.len() as u8,
            is_cut: title.is_cut.into(),
        };
        bytes.extend_from_slice(bytemuck::bytes_of(&head));
        bytes.extend_from_slice(bytemuck::cast_slice(title.tokens));
        bytes.extend_from_slice(title.text);
        let amount = record.price.map(|price| price.amount.to_string());
        let currency = record.price.and_then(|price| price.currency).map_or("", |currency| currency.as_str());
        let Record { barcode, brand, mpn, category, handle, family, .. } = record;
        let name = record.full_name();
        let details = Details {
            brand,
            mpn,
            category,
            handle,
            family,
            options_len: name.len().saturating_sub(record.name.len()),
            price: amount.as_deref().map(|amount| (amount, currency)),
        };
        let mut packed = smallvec::SmallVec::<u8, 128>::new();
        if details != Details::default() {
            append(&details, &mut packed);
        }
        append(&(record.sku.as_str(), name.as_ref(), barcode, Bytes(&packed)), bytes);
    }

    pub fn pack_id(&self, id: &str, bytes: &mut Vec<u8>) {
        append(&Some(id).filter(|id| *id != self.unnamed().sku), bytes);
        bytes.resize(bytes.len().next_multiple_of(Entry::UNIT), 0);
    }

    /// Where the tokens of the entry that starts `bytes` lie.
    pub fn token_range(bytes: &[u8]) -> std::ops::Range<usize> {
        size_of::<Head>()..size_of::<Head>() + usize::from(Entry(bytes).head().token_count) * size_of::<Token>()
    }

    fn head(self) -> Head {
        self.0.get(..size_of::<Head>()).map(bytemuck::pod_read_unaligned).unwrap_or_default()
    }

    pub fn price(self) -> f32 {
        self.head().price
    }

    pub fn tokens(self) -> &'a [Token] {
        let tokens = self.0.get(Entry::token_range(self.0)).and_then(|bytes| bytemuck::try_cast_slice(bytes).ok());
        tokens.filter(|tokens| tokens.len() <= MOST_TOKENS).unwrap_or_default()
    }

    pub fn title(self) -> TitleRef<'a> {
        let (head, start) = (self.head(), Entry::token_range(self.0).end);
        let text = self.0.get(start..start + usize::from(head.text_len));
        TitleRef {
            text: text.unwrap_or_default(),
            tokens: self.tokens(),
            name_key: bytemuck::cast(head.name_key),
            is_cut: head.is_cut != 0,
        }
    }

    pub fn item(self) -> Item<'a> {
        let (item, name) = self.fields();
        Item { name: str::from_utf8(name).unwrap_or_default(), ..item }
    }

    /// The item without its name, whose UTF-8 takes longer to check than all else does to read.
    pub fn unnamed(self) -> Item<'a> {
        self.fields().0
    }

    fn fields(self) -> (Item<'a>, &'a [u8]) {
        let fields =
            self.0.get(Entry::token_range(self.0).end + usize::from(self.head().text_len)..).unwrap_or_default();
        let ((sku, name, barcode, details), rest) = postcard::take_from_bytes(fields).unwrap_or_default();
        let id: Option<&str> = postcard::from_bytes(rest).unwrap_or_default();
        (Item { id: id.unwrap_or(sku), sku, name: "", barcode, details }, name)
    }
}

struct Bytes<'a>(&'a [u8]);

impl Serialize for Bytes<'_> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self.0)
    }
}

fn append(value: &impl Serialize, bytes: &mut impl Extend<u8>) {
    // Writing strings to memory cannot fail.
    _ = postcard::to_extend(value, bytes);
}
