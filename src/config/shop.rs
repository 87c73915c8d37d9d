//! Where a connected shop is.

use super::ShopSettings;
use crate::network::is_private;
use serde::{Deserialize, Deserializer, de::Error as _};
use url::Url;

/// A shop platform that takes new products, and can be connected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumString, strum::Display, Deserialize)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[serde(rename_all = "lowercase")]
pub enum Platform {
    /// Shopify. Its product CSV is written with the classic headers.
    #[default]
    Shopify,
    /// WooCommerce.
    WooCommerce,
}

pub(crate) struct ShopAddress {
    pub platform: Platform,
    pub url: Url,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct ShopUrl(Url);

impl TryFrom<String> for ShopUrl {
    type Error = &'static str;

    fn try_from(text: String) -> Result<ShopUrl, Self::Error> {
        let text = if text.contains("://") { text } else { format!("https://{}", text.trim()) };
        let url = Url::parse(&text).map_err(|_| "write the shop's address, such as https://acme.example")?;
        if !url.username().is_empty() || url.password().is_some() || url.query().is_some() || url.fragment().is_some() {
            Err("write the shop's address alone; its keys belong with the secrets")
        } else if is_private(&url) {
            Ok(ShopUrl(url))
        } else {
            Err("write https://, since plain http is only for this computer")
        }
    }
}

impl ShopSettings {
    pub fn address(&self) -> Option<ShopAddress> {
        Some(ShopAddress { platform: self.platform?, url: self.url.clone()?.0 })
    }
}

pub(super) fn checked<'de, D: Deserializer<'de>>(deserializer: D) -> Result<ShopSettings, D::Error> {
    let shop = ShopSettings::deserialize(deserializer)?;
    let fault = match shop.url {
        Some(_) if shop.platform.is_none() => "url needs a platform: \"shopify\" or \"woocommerce\"",
        Some(_) if !shop.catalog.is_empty() || shop.inventory.is_some() => {
            "a shop with a url is read there, so remove catalog and inventory"
        }
        None if shop.push => "push needs the shop's platform and url",
        _ => return Ok(shop),
    };
    Err(D::Error::custom(fault))
}
