//! Where a title has tokens of each sort, worked out in one go so that no check has to walk the title for them.

use super::positions::Positions;
use crate::product::{
    lexicon::Kind,
    title::{TitleRef, Token},
};

#[derive(Clone, Copy, Default)]
pub(super) struct Shape {
    /// All but the connectives.
    pub content: Positions,
    pub numeric: Positions,
    /// Words that the lexicon does not list.
    pub plain: Positions,
    pub appended: Positions,
    pub code: Positions,
    pub part_number: Positions,
    attached: Positions,
    /// The flags that any token has.
    pub flags: u16,
    /// A bit for each kind that any token has.
    kinds: u64,
}

impl Shape {
    pub fn of(title: TitleRef) -> Shape {
        let mut shape = Shape::default();
        let push = |set: &mut Positions, is_in: bool| set.0 = set.0 << 1 | u64::from(is_in);
        for token in title.tokens.iter().rev() {
            let kind = token.kind();
            push(&mut shape.content, !kind.is_connective());
            push(&mut shape.numeric, kind.is_numeric());
            push(&mut shape.plain, kind == Kind::Word);
            push(&mut shape.appended, token.has(Token::APPENDED));
            push(&mut shape.code, token.has(Token::CODE));
            push(&mut shape.attached, token.is_attached());
            shape.flags |= token.flags;
            shape.kinds |= 1 << kind as u8;
        }
        if shape.flags & Token::MPN != 0 {
            shape.part_number = Positions::of(title.tokens, |token| token.has(Token::MPN));
        }
        shape
    }

    pub fn has(&self, kind: Kind) -> bool {
        self.kinds >> kind as u8 & 1 == 1
    }

    /// What [`TitleRef::codes`] gives for the title of this shape.
    pub fn codes<'a>(&self, title: TitleRef<'a>) -> impl Iterator<Item = (usize, &'a [Token])> + use<'a> {
        let attached = self.attached.0 & !1;
        let code = move |first: usize| {
            let len = 1 + (attached >> first >> 1).trailing_ones() as usize;
            (first, &title.tokens[first..first + len])
        };
        self.code.without(Positions(attached)).map(code)
    }
}
