//! The page in a real browser. These tests need chromium and chromedriver, and so run only when asked for.

mod deciding;
mod driver;
mod week;

use crate::{page::Page, shop::Shop};
use driver::Browser;

/// A shop's page, open in a browser.
struct Visit {
    browser: Browser,
    page: Page,
    shop: Shop,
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

    fn batches(&self) -> usize {
        self.shop.rows("history").len()
    }

    #[track_caller]
    fn expect_notice(&self, text: &str) {
        let notice = self.browser.text("#notice");
        assert!(notice.contains(text), "{notice}");
    }
}
