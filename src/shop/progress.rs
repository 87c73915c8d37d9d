//! How far slow work with a connected shop has come.

/// How far work with a connected shop has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShopProgress {
    /// What is being done.
    pub stage: ShopStage,
    /// The objects, changes or products that are done.
    pub done: usize,
    /// How many there are, if that is known.
    pub total: Option<usize>,
}

/// What is being done with a connected shop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[non_exhaustive]
pub enum ShopStage {
    /// Its catalog is read.
    #[strum(to_string = "Reading the shop")]
    Reading,
    /// Changes are written.
    #[strum(to_string = "Writing to the shop")]
    Writing,
    /// Drafts are created.
    #[strum(to_string = "Creating drafts")]
    Creating,
}
