//! Formulas: from their text to the game's steps, and to a number where the baker knows enough.

mod parse;

use std::borrow::Cow;

use truestep::Real;
use truestep_game::logic::{MAX_DEPTH, Op, Operator};

use crate::{Outcome, suggest, work};
use parse::Tree;
pub(crate) use parse::is_word;

/// A definition may use others this deep.
const MAX_DEFINITIONS: usize = 12;
/// The most numbers, words and operators in a formula, with its definitions written out.
const MAX_PARTS: usize = 5000;

/// What the file around a formula gives it.
pub(crate) trait Context {
    /// Counts towards the most work that a level may take.
    fn spend(&self, work: u64) -> Outcome<()>;

    /// The value of the counter of a `repeat`.
    fn counter(&self, word: &str) -> Option<Real>;

    /// The formula that a word stands for.
    fn definition(&self, word: &str) -> Option<Outcome<Cow<'_, str>>>;

    /// Those of the counters and the definitions.
    fn words(&self) -> Vec<&str>;

    /// A name in quotes, with the formulas in its braces worked out.
    fn filled<'t>(&'t self, name: &'t str) -> Outcome<&'t str>;
}

/// The words that a formula has where it stands, beyond arithmetic, definitions and counters.
pub(crate) trait Words {
    /// What a word stands for.
    fn word(&mut self, word: &str) -> Outcome<Option<Op>>;

    /// All words and functions, for advice.
    fn known(&self) -> Vec<&str>;

    /// What a name in quotes stands for.
    fn name(&mut self, _name: &str) -> Outcome<Op> {
        Err(
            "a name in quotes belongs in a trigger; this is worked out when the level is baked"
                .into(),
        )
    }

    /// A function, and whether it has used up `name`, which is its first argument if that is in quotes.
    fn function(&mut self, _function: &str, _name: Option<&str>) -> Outcome<Option<(Op, bool)>> {
        Ok(None)
    }
}

/// Words that are the variables from 0, such as the x and z of a terrain.
pub(crate) struct Unknowns<'a>(pub &'a [&'a str]);

impl Words for Unknowns<'_> {
    fn word(&mut self, word: &str) -> Outcome<Option<Op>> {
        Ok(self
            .0
            .iter()
            .position(|&own| own == word)
            .map(|index| Op::Variable(index as u8)))
    }

    fn known(&self) -> Vec<&str> {
        self.0.to_vec()
    }
}

struct Compiler<'s> {
    context: &'s dyn Context,
    words: &'s mut dyn Words,
    ops: Vec<Op>,
    parts: usize,
    /// The definitions that are being written out.
    open: Vec<String>,
}

pub(crate) fn compile(
    text: &str,
    context: &dyn Context,
    words: &mut dyn Words,
) -> Outcome<Vec<Op>> {
    let mut compiler = Compiler {
        context,
        words,
        ops: Vec::new(),
        parts: 0,
        open: Vec::new(),
    };
    compiler.add_text(text)?;
    check_depth(&compiler.ops)?;
    Ok(compiler.ops)
}

/// One that has no words but definitions and counters.
pub(crate) fn constant(text: &str, context: &dyn Context) -> Outcome<Real> {
    Ok(evaluate(&compile(text, context, &mut Unknowns(&[]))?, &[]))
}

pub(crate) fn check_depth(ops: &[Op]) -> Outcome<()> {
    let mut depth = 0;
    for op in ops {
        depth = depth + 1 - op.arity();
        if depth > MAX_DEPTH {
            return Err(format!(
                "it has over {MAX_DEPTH} values in hand at once: give a part of it a variable"
            ));
        }
    }
    Ok(())
}

/// Of a formula of [`Unknowns`].
pub(crate) fn evaluate(ops: &[Op], unknowns: &[Real]) -> Real {
    partly(ops, &|index| unknowns.get(index).copied()).unwrap_or_default()
}

/// `None` if it depends on the game, or on a variable that is not known.
pub(crate) fn partly(ops: &[Op], variable: &dyn Fn(usize) -> Option<Real>) -> Option<Real> {
    let mut values = Vec::with_capacity(MAX_DEPTH);
    for &op in ops {
        let first = values.len() - op.arity();
        let value = match op {
            Op::Number(number) => number,
            Op::Variable(index) => variable(index.into())?,
            Op::Apply(operator) => operator.apply(&values[first..]),
            _ => return None,
        };
        values.truncate(first);
        values.push(value);
    }
    values.pop()
}

/// Replaces each `{formula}` in a text with its value.
pub(crate) fn fill(mut text: &str, context: &dyn Context) -> Outcome<String> {
    let mut filled = String::new();
    while let Some((before, after)) = text.split_once('{') {
        let (inside, rest) = after.split_once('}').ok_or("a `{` has no `}`")?;
        filled += &format!("{before}{}", constant(inside, context)?);
        text = rest;
    }
    Ok(filled + text)
}

impl Compiler<'_> {
    fn add_text(&mut self, text: &str) -> Outcome<()> {
        self.context.spend(work::of(text.len() + 1, work::LETTER))?;
        self.add(&parse::parse(text)?)
    }

    fn add(&mut self, tree: &Tree<'_>) -> Outcome<()> {
        self.parts += 1;
        if self.parts > MAX_PARTS {
            return Err(format!(
                "with its definitions, a formula may have up to {MAX_PARTS} parts"
            ));
        }
        let op = match tree {
            Tree::Number(number) => Op::Number(*number),
            Tree::Word(word) => return self.add_word(word),
            Tree::Name(name) => self.words.name(self.context.filled(name)?)?,
            Tree::Call(function, arguments) => self.add_arguments(function, arguments)?,
        };
        self.push(op);
        Ok(())
    }

    /// Arithmetic on numbers is done now.
    fn push(&mut self, op: Op) {
        let first = self.ops.len() - op.arity();
        let is_number = |op: &Op| matches!(op, Op::Number(_));
        let is_known = matches!(op, Op::Apply(_)) && self.ops[first..].iter().all(is_number);
        self.ops.push(op);
        if is_known {
            let number = evaluate(&self.ops.split_off(first), &[]);
            self.ops.push(Op::Number(number));
        }
    }

    fn add_word(&mut self, word: &str) -> Outcome<()> {
        let truth = ["false", "true"].iter().position(|&own| own == word);
        let op = match self.context.counter(word).or(truth.map(Real::from_num)) {
            Some(number) => Some(Op::Number(number)),
            None => self.words.word(word)?,
        };
        if let Some(op) = op {
            self.ops.push(op);
            return Ok(());
        }
        let text = self
            .context
            .definition(word)
            .ok_or_else(|| self.unknown("word", word))??;
        if self.open.iter().any(|open| open == word) {
            return Err(format!("`{word}` is defined by itself"));
        }
        if self.open.len() == MAX_DEFINITIONS {
            return Err(format!(
                "definitions may use each other up to {MAX_DEFINITIONS} deep"
            ));
        }
        self.open.push(word.into());
        let added = self.add_text(&text);
        self.open.pop();
        added.map_err(|cause| format!("in `{word}`: {cause}"))
    }

    /// Returns the function.
    fn add_arguments(&mut self, function: &str, arguments: &[Tree<'_>]) -> Outcome<Op> {
        let name = match arguments[0] {
            Tree::Name(name) => Some(self.context.filled(name)?),
            _ => None,
        };
        let (op, is_named) = match Operator::ALL.iter().find(|(word, _)| *word == function) {
            Some(&(_, operator)) => (Op::Apply(operator), false),
            None => (self.words.function(function, name)?)
                .ok_or_else(|| self.unknown("function", function))?,
        };
        let (takes, has) = (op.arity() + usize::from(is_named), arguments.len());
        if takes != has {
            let plural = if takes == 1 { "" } else { "s" };
            return Err(format!(
                "`{function}` takes {takes} argument{plural}, not {has}"
            ));
        }
        arguments[usize::from(is_named)..]
            .iter()
            .try_for_each(|argument| self.add(argument))?;
        Ok(op)
    }

    fn unknown(&self, kind: &str, word: &str) -> String {
        let operators = Operator::ALL.iter().map(|&(word, _)| word);
        let known = self
            .words
            .known()
            .into_iter()
            .chain(operators)
            .chain(self.context.words());
        let advice = match suggest::nearest(word, known) {
            Some(nearest) if nearest == word && kind == "word" => {
                "; it needs arguments in brackets".into()
            }
            Some(nearest) if nearest == word => "; write it without brackets".into(),
            Some(nearest) => format!("; did you mean `{nearest}`?"),
            None => String::new(),
        };
        format!("no {kind} `{word}` is known here{advice}")
    }
}
