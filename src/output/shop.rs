//! Import files for shop platforms. Values stay exact: these files are for a program, not for a spreadsheet.

use super::{Destination, Staged, csv_lines, refuse_to_overwrite};
use crate::error::{Error, Result};
use rayon::prelude::*;
use rust_decimal::Decimal;
use std::{
    borrow::Cow,
    io,
    path::{Path, PathBuf},
};

/// Shopify refuses a larger file.
pub(crate) const LARGEST_FILE: usize = 15_000_000;

/// A shop platform whose product import can be written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::Display)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Platform {
    /// Shopify's product CSV, with the classic headers.
    #[default]
    Shopify,
    /// WooCommerce's product CSV.
    WooCommerce,
}

#[derive(Debug, Default)]
pub(crate) struct ShopProduct<'a> {
    pub handle: String,
    pub title: &'a str,
    pub html: String,
    pub vendor: &'a str,
    pub category: &'a str,
    pub tags: &'a str,
    pub axes: Vec<&'a str>,
    pub variants: Vec<ShopVariant<'a>>,
    pub is_published: bool,
}

#[derive(Debug, Default)]
pub(crate) struct ShopVariant<'a> {
    /// One for each axis.
    pub values: Vec<&'a str>,
    pub sku: &'a str,
    pub barcode: &'a str,
    pub image: &'a str,
    pub price: Option<Decimal>,
    pub cost: Option<Decimal>,
    pub stock: Option<i64>,
    pub grams: Option<Decimal>,
}

type Line<'a> = Vec<Cow<'a, str>>;

fn number<'a>(value: Option<impl ToString>) -> Cow<'a, str> {
    value.map(|value| value.to_string()).unwrap_or_default().into()
}

impl Platform {
    /// The most options and variants that a product may have.
    pub(crate) fn limits(self) -> (usize, usize) {
        match self {
            Platform::Shopify => (3, 2048),
            Platform::WooCommerce => (usize::MAX, usize::MAX),
        }
    }

    fn header(self, axes: usize) -> Line<'static> {
        let fixed = |headers: &'static str| headers.split('|').map(Cow::from);
        match self {
            Platform::Shopify => fixed(
                "Handle|Title|Body (HTML)|Vendor|Type|Tags|Published|Status|Option1 Name|Option1 Value|Option2 Name|Option2 Value|Option3 Name|\
                 Option3 Value|Variant SKU|Variant Barcode|Variant Price|Cost per item|Variant Grams|Variant Inventory Tracker|Variant Inventory Qty|\
                 Variant Inventory Policy|Variant Fulfillment Service|Image Src|Variant Image",
            )
            .collect(),
            Platform::WooCommerce => {
                let attribute = |n| ["name", "value(s)", "visible", "global"].map(|part| format!("Attribute {n} {part}").into());
                fixed("Type|SKU|Parent|Name|Published|Description|Categories|Tags|Brands|GTIN, UPC, EAN, or ISBN|Regular price|Stock|Weight (kg)|Images")
                    .chain((1..=axes).flat_map(attribute))
                    .collect()
            }
        }
    }
}

fn shopify_lines<'a>(product: &'a ShopProduct) -> Vec<Line<'a>> {
    let (published, status) = if product.is_published { ("TRUE", "active") } else { ("FALSE", "draft") };
    let mut shown_images = rustc_hash::FxHashSet::default();
    let line = |(at, variant): (usize, &'a ShopVariant)| {
        // A product's own fields stand on its first row only.
        let first = |text: &'a str| Cow::from(if at == 0 { text } else { "" });
        let mut line = vec![product.handle.as_str().into()];
        line.extend(
            [product.title, &product.html, product.vendor, product.category, product.tags, published, status]
                .map(first),
        );
        for axis in 0..3 {
            let (name, value) = match (product.axes.get(axis), variant.values.get(axis)) {
                (Some(name), Some(value)) => (*name, *value),
                _ if axis == 0 => ("Title", "Default Title"),
                _ => ("", ""),
            };
            line.extend([first(name), value.into()]);
        }
        line.extend([
            variant.sku.into(),
            variant.barcode.into(),
            number(variant.price),
            number(variant.cost),
            number(variant.grams.map(|grams| grams.round())),
        ]);
        line.extend([
            if variant.stock.is_some() { "shopify" } else { "" }.into(),
            number(variant.stock),
            "deny".into(),
            "manual".into(),
        ]);
        line.extend([if shown_images.insert(variant.image) { variant.image } else { "" }.into(), variant.image.into()]);
        line
    };
    product.variants.iter().enumerate().map(line).collect()
}

fn woocommerce_lines<'a>(product: &'a ShopProduct, axes: usize) -> Vec<Line<'a>> {
    let listed = |text: &str| text.replace(',', "\\,");
    // The importer cuts the cell at every comma.
    let address = |image: &str| Cow::from(image.replace(',', "%2C"));
    let published = if product.is_published { "1" } else { "-1" };
    let shared = || {
        [
            product.title.into(),
            published.into(),
            product.html.as_str().into(),
            listed(product.category).into(),
            product.tags.into(),
            listed(product.vendor).into(),
        ]
    };
    let own = |variant: &'a ShopVariant| {
        let kilograms = variant.grams.map(|grams| (grams / Decimal::ONE_THOUSAND).normalize());
        [
            variant.barcode.into(),
            number(variant.price),
            number(variant.stock),
            number(kilograms),
            address(variant.image),
        ]
    };
    let attributes = |values: &dyn Fn(usize) -> String| -> Line<'a> {
        let attribute = |axis| {
            product
                .axes
                .get(axis)
                .map(|name: &&str| [(*name).into(), values(axis).into(), "1".into(), "0".into()])
                .unwrap_or_default()
        };
        (0..axes).flat_map::<[Cow<str>; 4], _>(attribute).collect()
    };
    if product.axes.is_empty() {
        let simple = |variant: &'a ShopVariant| {
            [
                &["simple".into(), variant.sku.into(), "".into()][..],
                &shared(),
                &own(variant),
                &attributes(&|_| String::new()),
            ]
            .concat()
        };
        return product.variants.iter().map(simple).collect();
    }
    // Variations find their parent by its SKU, for which the handle serves.
    let parent = Cow::from(product.handle.as_str());
    let all_values = |axis: usize| {
        let mut seen = rustc_hash::FxHashSet::default();
        product
            .variants
            .iter()
            .map(|variant| variant.values[axis])
            .filter(|value| seen.insert(*value))
            .map(listed)
            .collect::<Vec<_>>()
            .join(", ")
    };
    let image = product.variants.first().map_or("", |variant| variant.image);
    let head = [
        &["variable".into(), parent.clone(), "".into()][..],
        &shared(),
        &["".into(), "".into(), "".into(), "".into(), address(image)],
        &attributes(&all_values),
    ]
    .concat();
    let variation = |variant: &'a ShopVariant| {
        // A draft variation is never shown, even once its product is published.
        let opening = [
            "variation".into(),
            variant.sku.into(),
            parent.clone(),
            format!("{} - {}", product.title, variant.values.join(", ")).into(),
            "1".into(),
        ];
        [
            &opening[..],
            &["", "", "", ""].map(Cow::from),
            &own(variant),
            &attributes(&|axis| listed(variant.values[axis])),
        ]
        .concat()
    };
    [head].into_iter().chain(product.variants.iter().map(variation)).collect()
}

/// The content of each file. A product is never split between two.
fn render(products: &[ShopProduct], platform: Platform, largest: usize) -> io::Result<Vec<Vec<u8>>> {
    let axes = products.iter().map(|product| product.axes.len()).max().unwrap_or(0);
    let lines = |product| {
        if platform == Platform::Shopify {
            csv_lines(shopify_lines(product))
        } else {
            csv_lines(woocommerce_lines(product, axes))
        }
    };
    let products = products.par_iter().map(lines).collect::<io::Result<Vec<_>>>()?;
    Ok(split_into_files(&csv_lines([platform.header(axes)])?, products, largest))
}

/// Files of at most `largest` bytes, each with the header and whole products.
pub(crate) fn split_into_files(header: &[u8], products: Vec<Vec<u8>>, largest: usize) -> Vec<Vec<u8>> {
    let (mut files, mut file) = (Vec::new(), header.to_vec());
    for product in products {
        if file.len() + product.len() > largest && file.len() > header.len() {
            files.push(std::mem::replace(&mut file, header.to_vec()));
        }
        file.extend(product);
    }
    files.push(file);
    files
}

/// `name.csv`, then `name-2.csv` and so on.
pub(crate) fn part_path(first: &Path, number: usize) -> PathBuf {
    let stem = first.file_stem().unwrap_or_default().to_string_lossy();
    if number == 1 { first.to_owned() } else { first.with_file_name(format!("{stem}-{number}.csv")) }
}

/// Stages the import under the name `first`, and under further names if it is too large for one file.
pub(crate) fn write_shop_files(
    products: &[ShopProduct],
    platform: Platform,
    first: &Path,
    inputs: &[impl AsRef<Path>],
) -> Result<Vec<Staged>> {
    let files = render(products, platform, LARGEST_FILE).map_err(|error| Error::unwritable(first, error))?;
    let stage = |(number, content): (usize, Vec<u8>)| {
        let path = part_path(first, number);
        refuse_to_overwrite(&path, inputs)?;
        Staged::write(&path, |out| out.write_all(&content))
    };
    (1..).zip(files).map(stage).collect()
}

impl Destination {
    /// Writes an import, and returns the number of its files.
    pub(crate) fn write_shop(&self, products: &[ShopProduct], platform: Platform) -> Result<usize> {
        let Some(path) = &self.path else {
            return self.write(|out| out.write_all(&render(products, platform, usize::MAX)?.concat())).map(|()| 1);
        };
        let files = write_shop_files(products, platform, path, &self.kept)?;
        let count = files.len();
        files.into_iter().try_for_each(Staged::publish).map(|()| count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_import_is_split_between_products() {
        let product = |handle: &str| ShopProduct {
            handle: handle.to_owned(),
            html: "x".repeat(400),
            axes: vec!["Size"],
            variants: ["S", "M"].map(|size| ShopVariant { values: vec![size], ..ShopVariant::default() }).into(),
            ..ShopProduct::default()
        };
        let files = render(&["a", "b", "c"].map(product), Platform::Shopify, 1500).unwrap();
        let handles = |file: &Vec<u8>| str::from_utf8(file).unwrap().lines().map(|line| &line[..1]).collect::<String>();
        assert_eq!(files.iter().map(handles).collect::<Vec<_>>(), ["Haabb", "Hcc"]);
    }
}
