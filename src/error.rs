//! What can go wrong, and what is only worth a warning.

use std::borrow::Cow;
use std::{fmt, io};

/// The result of anything in lifekit that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a pattern could not be read, written, found or evolved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is not well formed.
    #[error(transparent)]
    Syntax(Box<SyntaxError>),
    /// The input holds nothing but blanks and comments.
    #[error("there is no pattern here: the input is empty, or holds only comments")]
    Empty,
    /// The input is in the named format, which lifekit does not read.
    #[error("this is {0}, which lifekit does not read")]
    ForeignFormat(&'static str),
    /// The rule can be carried along, but not run, or not by the engine asked for.
    #[error("cannot run the rule {rule}: {reason}")]
    #[non_exhaustive]
    UnsupportedRule {
        /// The rule's text.
        rule: String,
        /// What stands in the way.
        reason: String,
        /// Whether it is a name for which no rule file was found.
        needs_file: bool,
    },
    /// No pattern has this name.
    #[error("no pattern is named \"{name}\"{}", did_you_mean(suggestions))]
    #[non_exhaustive]
    UnknownName {
        /// The name asked for.
        name: String,
        /// Names that are close to it, the closest first.
        suggestions: Vec<String>,
    },
    /// A pattern cannot join others, because they are under another rule.
    #[error("its rule is {rule}, but that of the first source is {expected}")]
    #[non_exhaustive]
    DifferentRules {
        /// The pattern's rule.
        rule: String,
        /// The rule of the others.
        expected: String,
    },
    /// One pattern was wanted, and the source is a collection.
    #[error("it holds {count} patterns: {names}")]
    #[non_exhaustive]
    SeveralPatterns {
        /// How many there are.
        count: usize,
        /// The first of their names, as a list in words.
        names: String,
    },
    /// A second pattern was to be written in the named format.
    #[error("{0} holds only one pattern")]
    HoldsOnlyOne(&'static str),
    /// A file was not overwritten, as something in it would have been lost.
    #[error("{reason}")]
    #[non_exhaustive]
    WouldLose {
        /// What it holds.
        reason: String,
        /// Whether it is a library, which can be added to instead.
        can_append: bool,
    },
    /// The request makes no sense for this pattern, for the reason given.
    #[error("{0}")]
    Invalid(String),
    /// Going on would pass a limit.
    #[error(transparent)]
    Limit(#[from] Limit),
    /// The caller asked to stop, by a [`Cancel`](crate::Cancel) or a progress function.
    #[error("interrupted")]
    Cancelled,
    /// The work that was allowed for a search has been done, and it has not ended.
    #[error("the budget of work is spent")]
    BudgetSpent,
    /// Reading or writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// What went wrong with one source or output.
#[derive(Debug)]
#[non_exhaustive]
pub struct Failure {
    /// Its path, or what was typed for it.
    pub source: String,
    /// What went wrong.
    pub error: Error,
}

impl Failure {
    /// The failure of a source or output.
    pub fn new(source: impl fmt::Display, error: impl Into<Error>) -> Failure {
        Failure { source: source.to_string(), error: error.into() }
    }

    /// A failure for a reason in words.
    pub fn because(source: impl fmt::Display, reason: impl Into<String>) -> Failure {
        Failure::new(source, Error::Invalid(reason.into()))
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let source = shortened(&self.source);
        match &self.error {
            Error::Syntax(error) => {
                write!(f, "{source}:{}:{}: {}", error.line, error.column, error.message)
            }
            Error::UnknownName { name, .. } if *name == self.source => self.error.fmt(f),
            error => write!(f, "{source}: {error}"),
        }
    }
}

impl std::error::Error for Failure {}

/// A source as messages name it. RLE typed in place can be long.
fn shortened(source: &str) -> Cow<'_, str> {
    match source.char_indices().nth(40) {
        _ if source == "-" || source.starts_with("- (") => {
            format!("<stdin>{}", &source[1..]).into()
        }
        Some((end, _)) if source.contains(['$', '!']) => format!("{}…", &source[..end]).into(),
        _ => source.into(),
    }
}

fn did_you_mean(suggestions: &[String]) -> String {
    match suggestions {
        [] => String::new(),
        [only] => format!("; did you mean {only}?"),
        [most @ .., last] => format!("; did you mean {} or {last}?", most.join(", ")),
    }
}

/// A limit that keeps a hostile or mistaken input from using up the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Limit {
    /// The bytes of one pattern's text, after unpacking.
    #[error("a pattern's text is longer than the input limit of {}", Size(*.0))]
    Input(u64),
    /// The bytes of one pattern's output.
    #[error("the output would be larger than the output limit of {}", Size(*.0))]
    Output(u64),
    /// The keys, values and punctuation of one entry of a TOML library, its cells aside.
    #[error("an entry of the library passes the TOML limit of {0} tokens besides its cells")]
    Library(u64),
    /// The bytes of one pattern's comments.
    #[error("a pattern has more than the limit of {} of comments", Size(*.0))]
    Comments(u64),
    /// The cells that may be listed one by one.
    #[error("there are too many cells to list: the cell limit is {0}, counted in strips of 64")]
    Cells(u64),
    /// The nodes of a macrocell file.
    #[error("the macrocell passes the node limit of {0}")]
    Nodes(u64),
    /// The bytes that an engine may use.
    #[error("the pattern needs more than the memory limit of {}", Size(*.0))]
    Memory(u64),
    /// Coordinates lie within ±2^62.
    #[error("a cell lies beyond the coordinate limit of ±2^62")]
    Coordinates,
    /// Generations are counted in 64 bits.
    #[error("the generation count would pass its limit of 2^64 - 1")]
    Generations,
}

struct Size(u64);

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = [(30, "GiB"), (20, "MiB"), (10, "KiB")];
        let fits = |shift: u32| self.0 >> shift >= 100 || self.0.trailing_zeros() % 64 >= shift;
        match units.into_iter().find(|&(shift, _)| fits(shift)) {
            Some((shift, unit)) => write!(f, "{} {unit}", self.0 >> shift),
            None => write!(f, "{} bytes", self.0),
        }
    }
}

/// A fault at a known place in a pattern's text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
#[non_exhaustive]
pub struct SyntaxError {
    /// The line, from 1.
    pub line: u64,
    /// The column in characters, from 1.
    pub column: u64,
    /// What was found, and what was expected.
    pub message: String,
    /// The part of the line around the fault.
    pub excerpt: String,
    /// The byte of `excerpt` at which the fault starts.
    pub offset: usize,
}

impl SyntaxError {
    /// The fault that starts where `before` ends and `rest` begins, on one line.
    pub(crate) fn between(line: u64, before: &str, rest: &str, message: String) -> Self {
        const CONTEXT: usize = 36;
        let start = before.char_indices().rev().nth(CONTEXT);
        let shown = &before[start.map_or(0, |(index, _)| index)..];
        SyntaxError {
            line,
            column: before.chars().count() as u64 + 1,
            message,
            excerpt: shown.chars().chain(rest.chars().take(CONTEXT)).collect(),
            offset: shown.len(),
        }
    }
}

impl From<SyntaxError> for Error {
    fn from(error: SyntaxError) -> Self {
        Error::Syntax(Box::new(error))
    }
}

/// Something that did not stop the work, but may have made the result differ from what was meant.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The line of the input that it is about, from 1.
    pub line: Option<u64>,
    /// What happened.
    pub message: String,
}

/// Is told of a warning as soon as it arises, with the source or output that it is about.
pub type OnWarning = fn(&str, &Warning);

impl Warning {
    /// The warning after the source that it is about, as in `x.rle:3: the header says 2 x 1`.
    pub fn about(&self, source: &str) -> String {
        let line = self.line.map(|line| format!(":{line}")).unwrap_or_default();
        format!("{}{line}: {}", shortened(source), self.message)
    }

    /// A warning about no line in particular.
    pub fn new(message: impl Into<String>) -> Self {
        Warning { line: None, message: message.into() }
    }

    pub(crate) fn at(line: u64, message: impl Into<String>) -> Self {
        Warning { line: Some(line), message: message.into() }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}
