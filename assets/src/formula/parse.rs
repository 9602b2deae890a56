//! From the text of a formula to a tree.

use truestep::Real;

use crate::Outcome;
use crate::decimal;

/// Brackets and signs may nest this deep, and a formula may have this many operators.
const MAX_NESTING: usize = 40;
const MAX_OPERATORS: usize = 400;

/// From the loosest to the tightest. A longer symbol comes before its own start.
const LEVELS: [&[&str]; 5] = [
    &["or"],
    &["and"],
    COMPARISONS,
    &["+", "-"],
    &["*", "/", "%"],
];
const COMPARISONS: &[&str] = &["<=", ">=", "==", "!=", "<", ">"];

#[derive(Debug, PartialEq)]
pub(crate) enum Tree<'a> {
    Number(Real),
    Word(&'a str),
    /// What stood in single quotes.
    Name(&'a str),
    /// A function or an operator.
    Call(&'a str, Vec<Tree<'a>>),
}

struct Parser<'a> {
    rest: &'a str,
    nesting: usize,
    operators: usize,
}

pub(super) fn parse(text: &str) -> Outcome<Tree<'_>> {
    let mut parser = Parser {
        rest: text,
        nesting: 0,
        operators: 0,
    };
    let tree = parser.level(0)?;
    match parser.rest.trim_start() {
        "" => Ok(tree),
        _ => Err(parser.expected("an operator")),
    }
}

pub(crate) fn is_word(text: &str) -> bool {
    text.starts_with(|letter: char| !letter.is_ascii_digit()) && text.chars().all(is_in_word)
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

impl<'a> Parser<'a> {
    fn take(&mut self, symbol: &str) -> bool {
        let rest = self.rest.trim_start().strip_prefix(symbol);
        let rest = rest.filter(|rest| !(is_word(symbol) && rest.starts_with(is_in_word)));
        rest.map(|rest| self.rest = rest).is_some()
    }

    fn take_while(&mut self, is_part: impl Fn(char) -> bool) -> &'a str {
        let end = self.rest.find(|letter| !is_part(letter));
        let (taken, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn expected(&self, what: &str) -> String {
        let rest = self.rest.trim_start();
        let hint = match rest.chars().next() {
            None => return format!("expected {what} at its end"),
            Some('=') => "; to compare, write ==",
            Some('&') => "; write `and`",
            Some('|') => "; write `or`",
            Some('!') => "; write `not`",
            Some('^') => "; write square(x)",
            Some('"') => "; a name goes in single quotes",
            Some('\u{2018}'..='\u{201e}') => "; use straight quotes",
            Some('\u{2212}' | '\u{2013}') => "; use a plain hyphen as the minus sign",
            Some(_) => "",
        };
        let start: String = rest.chars().take(12).collect();
        format!("expected {what} at `{}`{hint}", start.escape_debug())
    }

    fn level(&mut self, level: usize) -> Outcome<Tree<'a>> {
        let Some(&symbols) = LEVELS.get(level) else {
            return self.nested(Self::atom);
        };
        if symbols == COMPARISONS && self.take("not") {
            return Ok(Tree::Call(
                "not",
                vec![self.nested(|own| own.level(level))?],
            ));
        }
        let mut tree = self.level(level + 1)?;
        let mut is_first = true;
        while let Some(symbol) = symbols.iter().find(|symbol| self.take(symbol)) {
            self.operators += 1;
            if self.operators > MAX_OPERATORS {
                return Err(format!(
                    "a formula may have up to {MAX_OPERATORS} operators"
                ));
            }
            if symbols == COMPARISONS && !std::mem::take(&mut is_first) {
                return Err("comparisons do not chain: join them with `and`".into());
            }
            tree = Tree::Call(symbol, vec![tree, self.level(level + 1)?]);
        }
        Ok(tree)
    }

    fn nested(&mut self, read: impl FnOnce(&mut Self) -> Outcome<Tree<'a>>) -> Outcome<Tree<'a>> {
        // What is in no bracket has come here once too.
        if self.nesting > MAX_NESTING {
            return Err(format!("a formula may nest up to {MAX_NESTING} deep"));
        }
        self.nesting += 1;
        let tree = read(self);
        self.nesting -= 1;
        tree
    }

    fn close(&mut self, bracket: &str, tree: Tree<'a>) -> Outcome<Tree<'a>> {
        match self.take(bracket) {
            true => Ok(tree),
            false => Err(self.expected(&format!("`{bracket}`"))),
        }
    }

    fn atom(&mut self) -> Outcome<Tree<'a>> {
        if self.take("-") {
            return Ok(Tree::Call(
                "-",
                vec![Tree::Number(Real::ZERO), self.nested(Self::atom)?],
            ));
        }
        if let Some([_, end]) = [["(", ")"], ["{", "}"]]
            .into_iter()
            .find(|[start, _]| self.take(start))
        {
            let inner = self.level(0)?;
            return self.close(end, inner);
        }
        if self.take("'") {
            let name = Tree::Name(self.take_while(|letter| letter != '\''));
            return self.close("'", name);
        }
        self.rest = self.rest.trim_start();
        if self
            .rest
            .starts_with(|letter: char| letter.is_ascii_digit() || letter == '.')
        {
            let digits = self.take_while(|letter| letter.is_ascii_digit() || "._".contains(letter));
            let number = decimal::parse(digits).map(Tree::Number);
            return number.ok_or_else(|| format!("{digits} is not a number under 2,147,483,648"));
        }
        match self.take_while(is_in_word) {
            "" => Err(self.expected("a number, a word or a bracket")),
            word if self.take("(") => self.call(word),
            word => Ok(Tree::Word(word)),
        }
    }

    fn call(&mut self, function: &'a str) -> Outcome<Tree<'a>> {
        let mut arguments = vec![self.level(0)?];
        while self.take(",") {
            arguments.push(self.level(0)?);
        }
        self.close(")", Tree::Call(function, arguments))
    }
}
