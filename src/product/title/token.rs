//! The unit of an analysed title.

use crate::product::{Quantity, lexicon::Kind};
use bytemuck::{Pod, Zeroable};

/// A word, a number or a quantity. Plain data, so that the index hands it out without decoding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Token {
    /// Equal for all spellings of one meaning: "Gray" and "grey", "1 L" and "1000ml".
    pub id: u32,
    pub(super) start: u16,
    pub(super) len: u8,
    pub(super) kind: u8,
    pub flags: u16,
    /// How the catalog uses the token; the index fills it in.
    pub usage: Usage,
}

/// How a catalog uses a token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Usage {
    /// Eight times the binary logarithm of one more than the number of items that have it.
    pub commonness: u8,
    /// How often it is what tells an item from its sibling, from 0 to 255.
    pub telling: u8,
}

impl Usage {
    pub fn new(items: u32, telling: u8) -> Usage {
        Usage { commonness: ((items as f32 + 1.0).log2() * 8.0).round() as u8, telling }
    }

    /// Whether most of the several items that have the token have a sibling without it.
    pub fn tells_siblings_apart(self) -> bool {
        self.telling >= 128
    }

    /// The binary logarithm of one more than the number of items that have the token.
    pub fn log_items(self) -> f32 {
        f32::from(self.commonness) / 8.0
    }
}

impl Token {
    /// Nothing stands between it and the token before.
    pub const GLUED: u16 = 1;
    /// One hyphen, slash or point stands between it and the token before.
    pub const LINKED: u16 = 1 << 1;
    /// A comma, a bracket or a spaced dash stands before it.
    pub const AFTER_BREAK: u16 = 1 << 2;
    /// Part of a model code.
    pub const CODE: u16 = 1 << 3;
    /// One of the numbers in "4 x 40 mm".
    pub const DIMENSION: u16 = 1 << 4;
    pub const IMPERIAL: u16 = 1 << 5;
    pub const BRAND: u16 = 1 << 6;
    pub const MPN: u16 = 1 << 7;
    pub const OPTION: u16 = 1 << 8;
    /// Comes from a column and not from the name, or only repeats a column. The other side need not have it.
    pub const APPENDED: u16 = 1 << 9;
    /// Two characters of a script without spaces.
    pub const BIGRAM: u16 = 1 << 10;
    /// A bigram whose first character is the last of the one before.
    pub const OVERLAPS: u16 = 1 << 12;
    /// A point follows it, as one does an abbreviation.
    pub const DOTTED: u16 = 1 << 11;
    /// A bare number with a zero at the end of its fraction: shade "6.10" is not 6.1.
    pub const PADDED: u16 = 1 << 13;
    /// One small letter that is probably a function word, as in "Sal y Pimienta".
    pub const PARTICLE: u16 = 1 << 14;
    /// Its text is not its whole spelling: it lost an "'s", or a person's decision showed it to stand for another word.
    pub const RESPELLED: u16 = 1 << 15;

    pub fn has(self, any_of: u16) -> bool {
        self.flags & any_of != 0
    }

    pub fn is_attached(self) -> bool {
        self.has(Token::GLUED | Token::LINKED)
    }

    pub fn kind(self) -> Kind {
        Kind::from_repr(self.kind).unwrap_or(Kind::Word)
    }

    /// Gives it the meaning of `other`.
    pub fn respell(&mut self, other: Token) {
        (self.id, self.kind, self.flags) = (other.id, other.kind, self.flags | Token::RESPELLED);
    }

    pub fn len(self) -> usize {
        usize::from(self.len)
    }

    pub fn span(self) -> std::ops::Range<usize> {
        usize::from(self.start)..usize::from(self.start) + usize::from(self.len)
    }

    /// The count of a pack.
    pub fn pieces(self) -> Option<u32> {
        self.quantity()
            .filter(|count| count.kind == Kind::Pack && count.value.fract() == 0.0)
            .map(|count| count.value as u32)
    }

    pub fn quantity(self) -> Option<Quantity> {
        let kind = self.kind();
        kind.is_quantity().then(|| Quantity { kind, value: f32::from_bits(self.id ^ kind_mask(kind)) })
    }
}

/// A quantity's id is its value, masked by its kind so that 5 g and 5 ml differ.
pub(super) fn quantity_id(quantity: Quantity) -> u32 {
    quantity.value.to_bits() ^ kind_mask(quantity.kind)
}

fn kind_mask(kind: Kind) -> u32 {
    (kind as u32).wrapping_mul(0x9e37_79b1)
}
