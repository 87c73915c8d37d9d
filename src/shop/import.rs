//! New products as a file to import. Values stay exact: these files are for a program, not for a spreadsheet.

use super::{
    platform::{LARGEST_FILE, SHOPIFY_OPTIONS, part_path, split_into_files},
    products::{NewProduct, NewVariant},
};
use crate::{
    config::Platform,
    error::{Error, Result},
    output::{Destination, Staged, csv_lines, refuse_to_overwrite},
};
use rayon::prelude::*;
use rust_decimal::Decimal;
use std::{borrow::Cow, io, path::Path};

type Line<'a> = Vec<Cow<'a, str>>;

fn number<'a>(value: Option<impl ToString>) -> Cow<'a, str> {
    value.map(|value| value.to_string()).unwrap_or_default().into()
}

impl Platform {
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
                // The importer does not know its own exporter's header for barcodes, nor `Brands` in other languages.
                fixed("Type|SKU|Parent|Name|Published|Description|Categories|Tags|brand_ids|global_unique_id|Regular price|Cost of goods|Stock|Weight (kg)|Images")
                    .chain((1..=axes).flat_map(attribute))
                    .collect()
            }
        }
    }
}

fn shopify_lines<'a>(product: &'a NewProduct) -> Vec<Line<'a>> {
    let (published, status) = if product.is_published { ("TRUE", "active") } else { ("FALSE", "draft") };
    let mut shown_images = rustc_hash::FxHashSet::default();
    let line = |(at, variant): (usize, &'a NewVariant)| {
        // A product's own fields stand on its first row only.
        let first = |text: &'a str| Cow::from(if at == 0 { text } else { "" });
        let mut line = vec![product.handle.as_str().into()];
        line.extend(
            [product.title, &product.html, product.vendor, product.category, product.tags, published, status]
                .map(first),
        );
        for axis in 0..SHOPIFY_OPTIONS {
            let (name, value) = match variant.settings.get(axis) {
                Some(setting) => (setting.axis.as_str(), setting.value.as_str()),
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

fn woocommerce_lines<'a>(product: &'a NewProduct, most_axes: usize) -> Vec<Line<'a>> {
    let listed = |text: &str| text.replace(',', "\\,");
    // The importer cuts an option at a bar, and a brand or an address at every comma.
    let option = |value: &str| listed(value).replace('|', "/");
    let image = |variant: &NewVariant| Cow::from(variant.image_address().unwrap_or_default().replace(',', "%2C"));
    let shared = || {
        [
            product.title.into(),
            if product.is_published { "1" } else { "-1" }.into(),
            product.html.as_str().into(),
            listed(product.category).into(),
            product.tags.into(),
            product.vendor.replace(", ", " ").replace(',', " ").into(),
        ]
    };
    let own = |variant: &'a NewVariant| {
        let kilograms = variant.grams.map(|grams| (grams / Decimal::ONE_THOUSAND).normalize());
        let [price, cost] = [variant.price, variant.cost].map(number);
        [variant.barcode.into(), price, cost, number(variant.stock), number(kilograms), image(variant)]
    };
    let axes = product.axes();
    let attributes = |values: &dyn Fn(usize) -> String| -> Line<'a> {
        let attribute = |axis| match axes.get(axis) {
            Some(&name) => [Cow::from(name), values(axis).into(), "1".into(), "0".into()],
            None => Default::default(),
        };
        (0..most_axes).flat_map(attribute).collect()
    };
    if axes.is_empty() {
        let simple = |variant: &'a NewVariant| {
            let opening = ["simple", variant.sku, ""].map(Cow::from);
            [&opening[..], &shared(), &own(variant), &attributes(&|_| String::new())].concat()
        };
        return product.variants.iter().map(simple).collect();
    }
    // Variations find their parent by its SKU, for which the handle serves.
    let head = [
        &["variable", &product.handle, ""].map(Cow::from)[..],
        &shared(),
        &[""; 5].map(Cow::from),
        &[product.variants.first().map(image).unwrap_or_default()],
        &attributes(&|axis| product.values(axis).into_iter().map(option).collect::<Vec<_>>().join(", ")),
    ]
    .concat();
    let variation = |variant: &'a NewVariant| {
        let values: Vec<&str> = variant.settings.iter().map(|setting| setting.value.as_str()).collect();
        [
            &["variation", variant.sku, &product.handle].map(Cow::from)[..],
            &[format!("{} - {}", product.title, values.join(", ")).into()],
            // A draft variation is never shown, even once its product is published.
            &["1", "", "", "", ""].map(Cow::from),
            &own(variant),
            &attributes(&|axis| option(values[axis])),
        ]
        .concat()
    };
    [head].into_iter().chain(product.variants.iter().map(variation)).collect()
}

/// The content of each file. A product is never split between two.
fn render(products: &[NewProduct], platform: Platform, largest: usize) -> io::Result<Vec<Vec<u8>>> {
    let axes = products.iter().map(|product| product.axes().len()).max().unwrap_or(0);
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

/// Stages the import under the name `first`, and under further names if it is too large for one file.
pub(crate) fn stage_import(
    products: &[NewProduct],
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

/// Writes an import, and returns the number of its files.
pub(crate) fn write_import(products: &[NewProduct], platform: Platform, destination: &Destination) -> Result<usize> {
    let Some(path) = &destination.path else {
        return destination.write(|out| out.write_all(&render(products, platform, usize::MAX)?.concat())).map(|()| 1);
    };
    let files = stage_import(products, platform, path, &destination.kept)?;
    let count = files.len();
    files.into_iter().try_for_each(Staged::publish).map(|()| count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_import_is_split_between_products() {
        let product = |handle: &str| NewProduct {
            handle: handle.to_owned(),
            html: "x".repeat(400),
            variants: vec![NewVariant::default(), NewVariant::default()],
            ..NewProduct::default()
        };
        let files = render(&["a", "b", "c"].map(product), Platform::Shopify, 1550).unwrap();
        let handles = |file: &Vec<u8>| str::from_utf8(file).unwrap().lines().map(|line| &line[..1]).collect::<String>();
        assert_eq!(files.iter().map(handles).collect::<Vec<_>>(), ["Haabb", "Hcc"]);
    }
}
