//! The page in a real browser. These tests need chromium and chromedriver, and so run only when asked for.

mod connections;
mod deciding;
mod driver;
mod files;
mod keys;
mod screens;
mod settings;
mod week;

use crate::{page::Page, shop::Shop};
use driver::Browser;

/// A shop's page, open in a browser.
struct Visit {
    browser: Browser,
    page: Page,
    shop: Shop,
}

/// The demo shop at one of its rows.
fn at_row(key: &str) -> Visit {
    Visit::to(Shop::demo(), &format!("/review/Northline?key={key}"))
}

/// A shop for which Acme has so many matches to approve.
fn widgets(count: usize) -> Shop {
    let list =
        (1000..1000 + count).fold("sku,name\n".to_owned(), |list, row| list + &format!("S{row},Widget model {row}x\n"));
    let shop = Shop::with_catalog(&list);
    shop.list(&list);
    shop
}

impl Visit {
    fn to(shop: Shop, path: &str) -> Visit {
        let visit = Visit { page: Page::of(&shop), browser: Browser::start(), shop };
        visit.open(path);
        visit
    }

    fn open(&self, path: &str) {
        self.browser.open(&self.page.at(path));
    }

    fn upload(&self, form: &str, name: &str, content: impl AsRef<[u8]>) {
        self.shop.write(name, content);
        self.browser.fill(&format!("{form} [type=file]"), self.shop.path(name).to_str().unwrap());
        self.browser.wait_until("document.querySelector('#skip')");
        self.browser.settle();
    }

    fn take(&self) {
        self.browser.click("#take");
        self.browser.wait_until("location.pathname === '/' && document.querySelector('#notice').textContent");
        self.browser.settle();
    }

    /// Whether nothing scrolls sideways, every field has a label, and no internal name is shown.
    fn fits(&self, width: u32) -> bool {
        let is_unlabelled = "(field) => field.type !== 'hidden' && !field.labels.length && !field.ariaLabel";
        let condition = format!(
            "document.documentElement.scrollWidth <= {width} && !document.body.innerText.includes('upload-')
             && ![...document.querySelectorAll('input, select')].some({is_unlabelled})"
        );
        self.browser.script(&condition) == true
    }

    fn batches(&self) -> usize {
        self.shop.rows("history").len()
    }

    #[track_caller]
    fn expect_notice(&self, text: &str) {
        let notice = self.browser.text("#notice");
        assert!(notice.contains(text), "{notice}");
    }
}
