//! Turns a keyboard's straight quotes into a printer's curly ones.

/// Curls the quotes of one run of text, which may come in pieces.
#[derive(Default)]
pub struct Quotes {
    /// Other languages have other quotation marks, so only their apostrophes are curled.
    is_english: bool,
    previous: Option<char>,
    is_open: bool,
}

impl Quotes {
    /// For the start of a text.
    pub fn new(is_english: bool) -> Self {
        Self {
            is_english,
            ..Self::default()
        }
    }

    /// The next piece, with its quotes curled.
    pub fn curl(&mut self, text: &str) -> String {
        let mut curled = String::with_capacity(text.len());
        for (at, typed) in text.char_indices() {
            let printed = match typed {
                '"' if self.is_english => self.double(),
                '\'' => self.single(&text[at + 1..]),
                other => other,
            };
            curled.push(printed);
            self.previous = Some(printed);
        }
        curled
    }

    /// Notes a piece that is printed as typed.
    pub fn pass(&mut self, text: &str) {
        self.previous = text.chars().next_back().or(self.previous);
    }

    fn is_at_start_of_word(&self) -> bool {
        self.previous
            .is_none_or(|c| c.is_whitespace() || "([“‘".contains(c))
    }

    fn double(&mut self) -> char {
        let means_inches = !self.is_open && self.previous.is_some_and(|c| c.is_ascii_digit());
        if means_inches {
            return '"';
        }
        let follows_a_joint = self.previous.is_some_and(|c| "-–—/=:".contains(c));
        self.is_open = self.is_at_start_of_word() || (follows_a_joint && !self.is_open);
        if self.is_open { '“' } else { '”' }
    }

    fn single(&self, rest: &str) -> char {
        if !self.is_english {
            let follows_a_letter = self.previous.is_some_and(|c| c.is_ascii_alphabetic());
            let is_in_word = follows_a_letter && rest.starts_with(char::is_alphabetic);
            return if is_in_word { '’' } else { '\'' };
        }
        let is_elision = ["90s", "80s", "em ", "til ", "n' "]
            .iter()
            .any(|word| rest.starts_with(word));
        if self.is_at_start_of_word() && !is_elision {
            '‘'
        } else {
            '’'
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quotes_curl_and_inches_do_not() {
        for (typed, printed) in [
            (r#"Say "it's 'mine'"."#, "Say “it’s ‘mine’”."),
            (r#"A 2.5" card, "Give 2""#, "A 2.5\" card, “Give 2”"),
            (r#""yes"/"no", hold 'em all"#, "“yes”/“no”, hold ’em all"),
        ] {
            assert_eq!(Quotes::new(true).curl(typed), printed);
        }
        assert_eq!(Quotes::new(false).curl(r#""l'as""#), "\"l’as\"");
    }
}
