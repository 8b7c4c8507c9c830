//! A line of text that is being typed.

use super::keys::{Key, LEFT, RIGHT};

#[derive(Clone, Debug, Default)]
pub struct Field {
    text: String,
    /// In bytes.
    cursor: usize,
    /// Whether the text is only an offer, which typing replaces.
    is_offer: bool,
}

impl Field {
    pub fn new(text: String) -> Field {
        Field { cursor: text.len(), text, is_offer: false }
    }

    pub fn offering(text: String) -> Field {
        Field { is_offer: true, ..Field::new(text) }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn cursor(&self) -> usize {
        self.cursor
    }

    pub fn is_offer(&self) -> bool {
        self.is_offer
    }

    pub fn insert(&mut self, text: &str) {
        if self.is_offer {
            *self = Field::default();
        }
        self.text.insert_str(self.cursor, text);
        self.cursor += text.len();
    }

    pub fn press(&mut self, key: Key) {
        let previous = self.text.floor_char_boundary(self.cursor.saturating_sub(1));
        let next = self.text.ceil_char_boundary(self.cursor + 1);
        let word = self.text[..previous].rfind([' ', '/']).map_or(0, |at| at + 1);
        let erased = match key {
            Key::Char(symbol) => return self.insert(symbol.encode_utf8(&mut [0; 4])),
            Key::Backspace => previous..self.cursor,
            Key::Delete => self.cursor..next,
            Key::Control('w') => word..self.cursor,
            Key::Control('u') => 0..self.text.len(),
            Key::Arrow(LEFT, _) => previous..previous,
            Key::Arrow(RIGHT, _) => next..next,
            Key::Home | Key::Control('a') => 0..0,
            Key::End | Key::Control('e') => self.text.len()..self.text.len(),
            _ => return,
        };
        (self.cursor, self.is_offer) = (erased.start, false);
        self.text.replace_range(erased, "");
    }
}
