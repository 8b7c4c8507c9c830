//! Finding the rule file that a name stands for.

use std::borrow::Cow;
use std::fs;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::definition::Definition;
use super::file::{Appearance, MOST_BYTES, RuleFile, rules_in, rules_named};
use super::registry;
use crate::decode::{line_of, text_of};
use crate::opened::OpenedFiles;

/// Those of a rule file, and of the two older kinds that hold only a table or a tree.
pub(crate) const EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

/// Reads the text of a rule file, decoded as a pattern file's is.
pub(crate) fn read_text(file: impl Read) -> io::Result<String> {
    let text = text_of(Box::new(BufReader::new(file))).map_err(io::Error::other)?;
    text.take(MOST_BYTES + 1).split(b'\n').map(|line| Ok(line_of(line?) + "\n")).collect()
}

/// Whether a rule's text could be the name of a file, and cannot be a path.
pub(super) fn is_file_name(name: &str) -> bool {
    let is_allowed = |c: char| c.is_alphanumeric() || " -_+'&().".contains(c);
    name.len() <= 240 && name.starts_with(char::is_alphanumeric) && name.chars().all(is_allowed)
}

/// Gives the name and text of the rule file for a name, out of an archive.
pub(crate) type Unpack<'a> = &'a dyn Fn(&str) -> Option<(String, io::Result<String>)>;

/// Where to look, in order. The built-in rules and Golly's folders come after these.
#[derive(Clone, Copy, Default)]
pub(crate) struct Places<'a> {
    /// The rule files that came within the pattern.
    pub embedded: Option<&'a str>,
    pub archive: Option<Unpack<'a>>,
    pub beside: Option<&'a Path>,
    pub folders: &'a [PathBuf],
    pub opened: Option<&'a OpenedFiles>,
}

/// A file that has the name.
struct Candidate<'a> {
    /// What messages call it.
    label: String,
    text: io::Result<Cow<'a, str>>,
    is_packed: bool,
}

/// What a search found.
#[derive(Default)]
pub(super) struct Found {
    /// `None` if no file defines the rule.
    pub definition: Option<Result<Arc<Definition>, String>>,
    pub appearance: Appearance,
    /// The text of the defining file, if it came out of an archive and must stay with the pattern.
    pub unpacked: Option<String>,
}

impl Places<'_> {
    /// Looks through the places until a file defines the rule. One that has only colours or names
    /// gives those. Golly's folders are left out for a name that `is_built_in`.
    pub(super) fn search(self, name: &str, is_built_in: bool) -> Found {
        let mut found = Found::default();
        for Candidate { label, text, is_packed } in self.candidates(name, is_built_in) {
            let text = match text {
                Ok(text) if text.len() as u64 <= MOST_BYTES => text,
                Ok(_) => return failed(format!("{label} is longer than the limit of 32 MiB")),
                Err(error) => return failed(format!("{label}: {error}")),
            };
            let file = RuleFile::parse(&text);
            found.appearance = found.appearance.or(&file.appearance);
            if let Some(definition) = file.definition.clone() {
                let explained =
                    definition.map_err(|at| format!("{label}:{}: {}", at.line, at.message));
                found.definition = Some(explained);
                found.unpacked = is_packed.then(|| with_heading(name, &label, &text));
                break;
            }
        }
        // `Worm-1` and `Worm-2` may keep their colours in `Worm-shared`.
        if let Some((family, _)) = name.rsplit_once('-')
            && found.definition.is_some()
            && !found.appearance.has_colours()
            && let Some(Candidate { text: Ok(text), .. }) =
                self.candidates(&format!("{family}-shared"), false).next()
        {
            found.appearance = found.appearance.or(&RuleFile::parse(&text).appearance);
        }
        found
    }

    fn candidates<'a>(
        &'a self,
        name: &'a str,
        is_built_in: bool,
    ) -> impl Iterator<Item = Candidate<'a>> {
        let at_hand = move |label: &str, text| Candidate {
            label: format!("{label} {name}"),
            text: Ok(Cow::Borrowed(text)),
            is_packed: false,
        };
        let embedded = rules_named(name, self.embedded.unwrap_or_default())
            .map(move |text| at_hand("the pattern's @RULE", text));
        let packed = self.archive.into_iter().filter_map(move |unpack| unpack(name));
        let packed = packed.map(|(label, text)| Candidate {
            label,
            text: text.map(Cow::Owned),
            is_packed: true,
        });
        let built_in = registry::file_of(name).map(|(_, text)| at_hand("the built-in", text));
        let gollys = (!is_built_in).then(golly_folders).unwrap_or_default();
        let folders = self.all_folders().map(Path::to_owned);
        let on_disk = move |path: PathBuf| {
            let file = self.opened.cloned().unwrap_or_default().open(&path);
            let text = file.and_then(read_text).map(Cow::Owned);
            Candidate { label: path.display().to_string(), text, is_packed: false }
        };
        let exact = move |folder: PathBuf| {
            let path = |extension| folder.join(format!("{name}.{extension}"));
            EXTENSIONS.map(path).into_iter().filter(|path| path.is_file()).map(on_disk)
        };
        let any_case = self.all_folders().filter(move |_| !is_built_in).filter_map(move |folder| {
            let wanted = format!("{name}.rule");
            let mut entries = fs::read_dir(folder.join(".")).ok()?.flatten();
            let entry = entries.find(|entry| entry.file_name().eq_ignore_ascii_case(&wanted))?;
            Some(folder.join(entry.file_name())).filter(|path| path.is_file()).map(on_disk)
        });
        (embedded.chain(packed).chain(folders.flat_map(exact)).chain(built_in))
            .chain(gollys.into_iter().flat_map(exact))
            .chain(any_case)
    }

    fn all_folders(&self) -> impl Iterator<Item = &Path> {
        self.beside.into_iter().chain(self.folders.iter().map(PathBuf::as_path))
    }

    /// The places in words.
    pub(super) fn listed(self) -> String {
        let own = self.embedded.map(|_| "the pattern's @RULE".to_owned());
        let archive = self.archive.map(|_| "its zip".to_owned());
        let folders = self.all_folders().map(|folder| match folder.as_os_str().is_empty() {
            true => "the current folder".into(),
            false => folder.display().to_string(),
        });
        let all =
            own.into_iter().chain(archive).chain(folders).chain(["the built-in rules".into()]);
        format!("{} or Golly's folders", all.collect::<Vec<_>>().join(", "))
    }
}

fn failed(reason: String) -> Found {
    Found { definition: Some(Err(reason)), ..Found::default() }
}

/// A file's text as it must be to be found within a pattern: starting with `@RULE` and the name.
fn with_heading(name: &str, file_name: &str, text: &str) -> String {
    match (rules_in(text).next(), file_name.rsplit('.').next()) {
        (Some((own, rule)), _) => {
            rule.replacen(&format!("@RULE {own}"), &format!("@RULE {name}"), 1)
        }
        (None, Some(kind @ ("table" | "tree"))) => {
            format!("@RULE {name}\n@{}\n{text}", kind.to_uppercase())
        }
        (None, _) => format!("@RULE {name}\n{text}"),
    }
}

/// Where Golly keeps its user's rules and its own, on Linux, macOS and Windows.
fn golly_folders() -> Vec<PathBuf> {
    let own = [".golly", "Library/Application Support/Golly", "AppData/Roaming/Golly"];
    let own = std::env::home_dir().into_iter().flat_map(|home| own.map(|folder| home.join(folder)));
    let shared = ["/usr/local/share/golly", "/usr/share/golly"].map(PathBuf::from);
    own.chain(shared).map(|folder| folder.join("Rules")).collect()
}
