//! How each shop system writes its export, as declared under `data/dialects`.

use crate::{input::Field, product::title::squash};
use serde::Deserialize;
use std::{borrow::Cow, collections::BTreeMap, sync::LazyLock};

/// The first that fits a file is its dialect.
const DECLARATIONS: [&str; 13] = [
    include_str!("../../../data/dialects/shopify-inventory.toml"),
    include_str!("../../../data/dialects/shopify.toml"),
    include_str!("../../../data/dialects/magento.toml"),
    include_str!("../../../data/dialects/lightspeed-x.toml"),
    include_str!("../../../data/dialects/woocommerce.toml"),
    include_str!("../../../data/dialects/prestashop.toml"),
    include_str!("../../../data/dialects/prestashop-list.toml"),
    include_str!("../../../data/dialects/prestashop-combinations.toml"),
    include_str!("../../../data/dialects/odoo.toml"),
    include_str!("../../../data/dialects/shopware.toml"),
    include_str!("../../../data/dialects/bigcommerce.toml"),
    include_str!("../../../data/dialects/square.toml"),
    include_str!("../../../data/dialects/lightspeed-r.toml"),
];

pub static DIALECTS: LazyLock<Vec<Dialect>> =
    LazyLock::new(|| DECLARATIONS.iter().filter_map(|text| toml_edit::de::from_str(text).ok()).collect());

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Dialect {
    pub id: String,
    pub name: String,
    /// A file has a header from each of these lists.
    pub needs: Vec<Vec<Spelling>>,
    /// And none of these.
    pub lacks: Vec<Spelling>,
    /// Why the export cannot be read as a list of products, and what to export instead.
    pub refusal: Option<[String; 2]>,
    /// The fields of the first columns, in an export whose headers are translated. The last of a field is read.
    pub order: Vec<Field>,
    /// Each field's headers. The first with anything under it is read.
    pub fields: BTreeMap<Field, Vec<Spelling>>,
    pub columns: BTreeMap<ShopColumn, Vec<Spelling>>,
    /// Headers that mean something else here than in other files.
    pub ignored: Vec<Spelling>,
    pub has_decimal_point: bool,
    pub zero_is_no_price: bool,
    /// Values of the tracker column under which the quantity means nothing.
    pub untracked: Vec<Spelling>,
    /// What the stock or a price says in place of a number.
    pub no_number: Vec<Spelling>,
    pub attributes: Attributes,
    pub kinds: Kinds,
    pub variants: Variants,
    pub categories: Categories,
}

/// A column of a shop's export, whatever its dialect calls it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ShopColumn {
    Id,
    Sku,
    Handle,
    Title,
    Status,
    Published,
    /// Options are numbered from 1.
    OptionName(usize),
    OptionValue(usize),
    OptionLinkedTo(usize),
    /// The regular price.
    Price,
    SalePrice,
    SaleFrom,
    SaleTo,
    CompareAtPrice,
    /// Whether tax is charged at all.
    TaxStatus,
    TaxClass,
    Backorders,
    Cost,
    Tracker,
    /// 1 where the shop's own setting overrules the tracker.
    UsesDefaultTracker,
    Quantity,
    InStock,
    Location,
    OnHand,
    /// The product's SKU, for a variant whose product has a row of its own.
    ParentSku,
    /// What the row is: a product, a variant, an image.
    Kind,
    /// Filled in a row that only restates a product for one language or site.
    StoreView,
    /// Filled in a row that only names a part of the bundle above it.
    Part,
    VariantImage,
    /// What stands for the options of a variant that has none.
    VariantName,
    /// All of a variant's options, or all of a parent's variants.
    PackedOptions,
}

impl ShopColumn {
    pub fn field(self) -> Option<Field> {
        Some(match self {
            ShopColumn::Id => Field::Id,
            ShopColumn::Sku | ShopColumn::ParentSku => Field::Sku,
            ShopColumn::Handle => Field::Handle,
            ShopColumn::Title => Field::Name,
            ShopColumn::Price => Field::Retail,
            ShopColumn::Cost => Field::Cost,
            ShopColumn::Quantity => Field::Stock,
            _ => return None,
        })
    }
}

/// A column of `name=value` pairs, which gives the fields that have no column of their own.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Attributes {
    pub column: Vec<Spelling>,
    pub cost: Vec<Spelling>,
    pub barcode: Vec<Spelling>,
}

/// The values in `color=Red,note="a, b"` that have one of the names.
pub fn attributes<'a>(cell: &'a str, names: &'a [Spelling]) -> impl Iterator<Item = &'a str> {
    let mut is_quoted = false;
    let ends_pair = move |c: char| {
        is_quoted ^= c == '"';
        c == ',' && !is_quoted
    };
    let pairs = cell.split(ends_pair).filter_map(|pair| pair.split_once('='));
    pairs.filter(|(name, _)| is_among(name, names)).map(|(_, value)| value.trim_matches('"'))
}

/// Values of the column that says what a row is.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Kinds {
    /// If given, a file is of the dialect only if one of its columns holds these.
    pub known: Vec<Spelling>,
    pub parents: Vec<Spelling>,
    pub variants: Vec<Spelling>,
    pub not_products: Vec<Spelling>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Variants {
    pub link: Link,
    /// A parent is named by its id alone, and not by its SKU or as `id:7`.
    pub parents_are_ids: bool,
    /// A variant's name is its own, where it has one, and not its product's.
    pub have_own_names: bool,
    /// A variant without a price or a cost has its product's.
    pub inherit_prices: bool,
    /// The headers of the options' names, values and links, with `#` for the number.
    pub option_name: String,
    pub option_value: String,
    pub option_link: String,
    /// Values that stand for "no option".
    pub no_option: Vec<String>,
    /// A backslash stands before each comma in a value.
    pub escape_commas: bool,
    /// How one cell holds all of a variant's options.
    pub packed: Vec<Packing>,
}

/// How a variant finds the row of its product.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Link {
    #[default]
    None,
    /// They share a handle, and the product's row is a variant too.
    Handle,
    /// It names its parent's SKU or id.
    Parent,
    /// It stands below it.
    Below,
    /// The parent lists its variants' SKUs.
    Listed,
}

/// Options as in `Size=M,Color=Red`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Packing {
    pub between_options: String,
    pub before_value: String,
    /// What stands up to here is not yet the name.
    pub before_name: Option<String>,
    /// What stands from one of these on is no longer the value.
    #[serde(default)]
    pub after_value: Vec<char>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Categories {
    /// Between several categories, unless a backslash stands before it.
    pub between: Vec<char>,
    pub between_levels: Option<String>,
    /// The first level is the same for the whole shop.
    pub has_root: bool,
}

/// A header or a value, compared without case, accents and punctuation. A final `*` stands for any ending.
#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub struct Spelling {
    squashed: String,
    is_start: bool,
}

impl From<String> for Spelling {
    fn from(text: String) -> Spelling {
        Spelling { squashed: squash(&text), is_start: text.ends_with('*') }
    }
}

impl Spelling {
    pub fn fits(&self, squashed: &str) -> bool {
        if self.is_start { squashed.starts_with(&self.squashed) } else { squashed == self.squashed }
    }
}

pub fn is_among(text: &str, spellings: &[Spelling]) -> bool {
    // Most cells are squashed as they stand.
    let is_squashed = text.bytes().all(|byte| byte.is_ascii_lowercase());
    let squashed = if is_squashed || spellings.is_empty() { Cow::Borrowed(text) } else { squash(text).into() };
    spellings.iter().any(|spelling| spelling.fits(&squashed))
}

impl Packing {
    /// Each option's name and value.
    pub fn unpack<'a>(&'a self, cell: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
        cell.split(&self.between_options).filter_map(|option| {
            let (name, value) = option.split_once(&self.before_value)?;
            let name = self.before_name.as_ref().and_then(|mark| name.split_once(mark)).map_or(name, |parts| parts.1);
            let value = value.split(self.after_value.as_slice()).next()?;
            Some((name.trim(), value.trim()))
        })
    }
}

impl Categories {
    /// The first category of a cell, with ` > ` between its levels.
    pub fn first<'a>(&self, cell: &'a str) -> Cow<'a, str> {
        if self.between.is_empty() && self.between_levels.is_none() {
            return cell.into();
        }
        let ends = cell.match_indices(self.between.as_slice()).map(|(at, _)| at);
        let first = &cell[..ends.into_iter().find(|&at| !cell[..at].ends_with('\\')).unwrap_or(cell.len())];
        let Some(mark) = &self.between_levels else { return first.replace("\\,", ",").into() };
        const ESCAPED: &str = "\0";
        let first = first.replace(&format!("\\{mark}"), ESCAPED);
        let levels = first.split(mark).skip(usize::from(self.has_root && first.contains(mark)));
        levels.collect::<Vec<_>>().join(" > ").replace(ESCAPED, mark).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_declaration_is_valid() {
        for text in DECLARATIONS {
            let dialect: Dialect = toml_edit::de::from_str(text).unwrap();
            assert!(!dialect.id.is_empty() && !dialect.name.is_empty() && !dialect.needs.is_empty());
        }
    }
}
