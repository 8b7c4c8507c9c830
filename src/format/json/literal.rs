//! A list that was pasted from a program, such as `glider = [(1, 0), (2, 1)]`, as JSON.
//!
//! Python, JavaScript, C, Java and Rust differ from JSON in little but their brackets and quotes,
//! and in the names and comments around the numbers.

use std::borrow::Cow;

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_until, take_while1};
use nom::character::complete::{anychar, char, none_of, not_line_ending};
use nom::combinator::{opt, recognize};
use nom::multi::many0_count;
use nom::{IResult, Parser};

pub(super) struct Literal {
    /// It has the lines of the text, so that an error can name the right one.
    pub json: String,
    /// The variable that it is assigned to.
    pub name: Option<String>,
    pub has_tuples: bool,
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || "_.$".contains(c)
}

/// The variable and the value of a text such as `const int glider[3][3] = ...`.
fn split_assignment(text: &str) -> Option<(&str, &str)> {
    let (declaration, value) = text.split_once('=')?;
    let is_declaration =
        declaration.trim_start().starts_with(|c: char| c.is_alphabetic() || "_$".contains(c))
            && declaration.chars().all(|c| is_name_part(c) || " \t:;,&*<>[]()".contains(c));
    // A type comes before the name, or after a colon.
    let named =
        declaration.rsplit("::").next()?.split(':').next()?.split_whitespace().next_back()?;
    is_declaration.then(|| (named.split('[').next().unwrap_or(named), value))
}

/// The value without what is wrapped around its start, such as `np.array(` or `new int[][]`.
fn unwrapped(value: &str) -> Option<&str> {
    let is_start = |&(at, bracket): &(usize, &str)| match bracket {
        "(" => !value[..at].ends_with(is_name_part),
        _ => !value[at..].starts_with("[]"),
    };
    let (start, _) = value.match_indices(['[', '{', '(']).find(is_start)?;
    let is_wrapping = |c: char| is_name_part(c) || c.is_whitespace() || "&!:<>([]".contains(c);
    value[..start].chars().all(is_wrapping).then(|| &value[start..])
}

/// Whether a line starts to assign a list of lists to a variable, and is no part of a TOML library.
pub(in crate::format) fn is_assignment(line: &str) -> bool {
    let Some((name, value)) = split_assignment(line) else { return false };
    let is_toml_key = line.split('=').next().is_some_and(|key| key.trim() == name);
    let Some(list) = unwrapped(value).filter(|_| !name.ends_with("alive_cells")) else {
        return false;
    };
    let inner = list[1..].trim_start();
    let after_name = inner
        .trim_start_matches("new ")
        .trim_start_matches(|c: char| c.is_alphabetic() || "&!".contains(c));
    let is_nested = after_name.starts_with(['[', '(', '{']);
    let (is_open, has_strings) = (inner.is_empty(), inner.starts_with(['"', '\'']));
    match list.starts_with('{') {
        true if is_toml_key => {
            is_nested
                || starts_object(inner)
                    && !inner.split(':').next().is_some_and(|key| key.contains('='))
        }
        true => is_nested || is_open || has_strings || starts_object(inner),
        false => is_nested || is_open || has_strings && !(is_toml_key && name.contains('.')),
    }
}

enum Token<'a> {
    Comment(&'a str),
    Text(&'a str),
    /// A name or a number.
    Word(&'a str),
    Mark(char),
}

fn token(input: &str) -> IResult<&str, Token<'_>> {
    let text = |quote: &'static str| {
        let character = alt(((char('\\'), anychar).map(drop), none_of(quote).map(drop)));
        recognize((tag(quote), many0_count(character), tag(quote)))
    };
    let line_comment = recognize((tag("#").or(tag("//")), not_line_ending));
    let block_comment = recognize((tag("/*"), take_until("*/"), tag("*/")));
    alt((
        line_comment.or(block_comment).map(Token::Comment),
        text("\"").or(text("'")).map(Token::Text),
        recognize((take_while1(|c| is_name_part(c) || "+-".contains(c)), opt(char('!'))))
            .map(Token::Word),
        anychar.map(Token::Mark),
    ))
    .parse(input)
}

/// Whether what follows a `{` is a key and a colon, and not the first item of a list.
fn starts_object(rest: &str) -> bool {
    let key: IResult<_, _> = (is_not(":,{}[]()"), char(':')).parse(rest);
    key.is_ok()
}

/// `None` if the text is JSON already, or is no list of a program either.
pub(super) fn as_json(text: &str) -> Option<Literal> {
    if serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok() {
        return None;
    }
    let (name, value) =
        split_assignment(text).map_or((None, text), |(name, value)| (Some(name), value));
    let mut rest = unwrapped(value)?;
    let mut json = "\n".repeat(text[..text.len() - rest.len()].matches('\n').count());
    let (mut closers, mut has_tuples) = (Vec::new(), false);
    while let Ok((after, token)) = token(rest) {
        rest = after;
        let next = || rest.trim_start_matches([' ', '\t']).chars().next();
        let piece = match token {
            Token::Comment(comment) => Cow::from("\n".repeat(comment.matches('\n').count())),
            Token::Text(text) if text.starts_with('\'') => {
                serde_json::Value::from(text[1..text.len() - 1].replace("\\n", "\n"))
                    .to_string()
                    .into()
            }
            Token::Text(text) => text.into(),
            Token::Word("True") => "true".into(),
            Token::Word("False") => "false".into(),
            Token::Word("None") => "null".into(),
            Token::Word(key) if next() == Some(':') => format!("\"{key}\"").into(),
            // As in `new Point(1, 0)` and `vec![0, 1]`.
            Token::Word(name)
                if name == "new"
                    || name.starts_with(char::is_alphabetic)
                        && matches!(next(), Some('(' | '[' | '{')) =>
            {
                "".into()
            }
            Token::Word(word) => word.into(),
            Token::Mark(bracket @ ('[' | '(' | '{')) => {
                let is_object = bracket == '{' && starts_object(rest);
                has_tuples |= bracket == '(' && !closers.is_empty();
                closers.push(if is_object { "}" } else { "]" });
                if is_object { "{" } else { "[" }.into()
            }
            Token::Mark(']' | ')' | '}') => {
                if json.trim_end().ends_with(',') {
                    json.remove(json.trim_end().len() - 1);
                }
                closers.pop()?.into()
            }
            Token::Mark('&') => "".into(),
            Token::Mark(mark) => mark.to_string().into(),
        };
        json += &piece;
        if closers.is_empty() {
            // What is left may close a call or end the statement, but must hold no more cells.
            let left = rest.split(['#', '/']).next().unwrap_or_default();
            let name = name
                .map(|name| name.rsplit('.').next().unwrap_or(name).trim_start_matches('$').into());
            return (!left.contains(['[', '{', '('])).then_some(Literal { json, name, has_tuples });
        }
    }
    None
}
