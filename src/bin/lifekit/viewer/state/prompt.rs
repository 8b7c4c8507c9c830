//! The line that `:` opens: its history, its completions and its commands.

use lifekit::{Grid, Pattern};

use super::field::Field;
use super::keys::{DOWN, Key, UP};
use super::{Dialog, Gesture, Intent, Viewer};
use crate::args::{density, quantity};
use crate::viewer::edit_limit::check_size;
use crate::viewer::jobs::Job;
use crate::viewer::lookups::Word;
use crate::viewer::world::{Change, Command};

#[derive(Clone, Copy)]
enum Verb {
    Go,
    Rule,
    Open,
    Soup,
    Save,
    Quit,
}

/// Each command with its name, and how it is used.
const COMMANDS: [(&str, &str, Verb); 6] = [
    ("go", "go N: go to a generation, such as 1103 or 1e6; +10 and -10 count from here", Verb::Go),
    ("rule", "rule RULE: change the rule, such as to B36/S23 or HighLife", Verb::Rule),
    ("open", "open SOURCE: a file, a folder, a name, an apgcode or RLE", Verb::Open),
    ("soup", "soup [DENSITY]: random cells, such as 0.35 or 35% of them alive", Verb::Soup),
    ("save", "save [FILE]: save the generation that is shown", Verb::Save),
    ("quit", "quit: leave the viewer", Verb::Quit),
];

#[derive(Default)]
pub struct Prompt {
    pub field: Field,
    asks_for: Question,
    /// Why the line could not be carried out.
    pub mistake: Option<String>,
    /// How its last word can go on, and how often Tab has taken one of these.
    completions: Vec<String>,
    tabs: usize,
}

#[derive(Default)]
enum Question {
    #[default]
    Command,
    /// The same, so many lines back in the history, with what had been typed before.
    EarlierCommand(usize, String),
    /// Only the file to save to, with what is to be done after saving.
    FileName(Option<Intent>),
}

impl Prompt {
    pub(super) fn for_file(offer: String, then: Option<Intent>) -> Prompt {
        Prompt {
            field: Field::offering(offer),
            asks_for: Question::FileName(then),
            ..Prompt::default()
        }
    }

    pub fn is_file_name(&self) -> bool {
        matches!(self.asks_for, Question::FileName(_))
    }

    /// The command, and what follows it once a blank has been typed.
    fn words(&self) -> (&str, Option<&str>) {
        let line = self.field.text().trim_start();
        match line.trim_start_matches(':').split_once(' ') {
            _ if self.is_file_name() => ("save", Some(line)),
            Some((name, rest)) => (name, Some(rest.trim_start())),
            None => (line.trim_start_matches(':'), None),
        }
    }

    /// The commands that start with its first word.
    fn commands(&self) -> Vec<(&'static str, &'static str, Verb)> {
        let start = self.words().0.to_lowercase();
        COMMANDS.into_iter().filter(|(name, ..)| name.starts_with(&start)).collect()
    }

    /// What to show above the line, in about so many columns.
    pub fn advice(&self, columns: usize) -> String {
        let short = |word: &str| {
            let folder = word.trim_end_matches('/').rfind('/').map_or(0, |at| at + 1);
            word[folder..].to_owned()
        };
        match (&self.completions[..], &self.commands()[..]) {
            ([_, _, ..], _) => {
                let rest = self
                    .completions
                    .iter()
                    .skip(self.tabs.saturating_sub(1) % self.completions.len());
                rest.take(columns).map(|word| short(word)).collect::<Vec<_>>().join(",  ")
            }
            _ if self.is_file_name() => String::new(),
            (_, [(_, usage, _)]) => (*usage).to_owned(),
            _ => COMMANDS.map(|(name, ..)| name).join("  "),
        }
    }

    fn replace_last_word(&mut self, word: &str) {
        let (text, (name, rest)) = (self.field.text(), self.words());
        self.field = Field::new(text[..text.len() - rest.unwrap_or(name).len()].to_owned() + word);
    }

    /// Takes what all the completions start with.
    pub(super) fn complete(&mut self, completions: Vec<String>) {
        let Some(first) = completions.first() else { return };
        let shared = |other: &String| {
            let pairs = first.chars().zip(other.chars());
            pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).map(|(a, _)| a.len_utf8()).sum()
        };
        let length: usize = completions.iter().map(shared).min().unwrap_or(0);
        if length >= self.words().1.unwrap_or_default().len() {
            self.replace_last_word(&first[..length]);
        }
        self.completions = completions;
    }

    fn recall(&mut self, history: &[String], steps: isize) {
        let (back, draft) = match std::mem::take(&mut self.asks_for) {
            Question::EarlierCommand(back, draft) => (back, draft),
            _ => (0, self.field.text().to_owned()),
        };
        let back = back.saturating_add_signed(steps).min(history.len());
        self.field = Field::new(history.get(history.len() - back).unwrap_or(&draft).clone());
        self.asks_for = Question::EarlierCommand(back, draft);
    }
}

impl Viewer {
    pub(super) fn press_in_prompt(&mut self, mut prompt: Prompt, key: Key) {
        prompt.mistake = None;
        if key != Key::Tab {
            (prompt.completions, prompt.tabs) = Default::default();
        }
        match key {
            Key::Enter => return self.submit(prompt),
            Key::Backspace if prompt.field.text().is_empty() && !prompt.is_file_name() => return,
            Key::Tab => self.press_tab(&mut prompt),
            Key::Arrow(UP, _) | Key::Control('p') if !prompt.is_file_name() => {
                prompt.recall(&self.history, 1)
            }
            Key::Arrow(DOWN, _) | Key::Control('n') if !prompt.is_file_name() => {
                prompt.recall(&self.history, -1)
            }
            _ => prompt.field.press(key),
        }
        self.dialog = Some(Dialog::Prompt(prompt));
    }

    fn press_tab(&mut self, prompt: &mut Prompt) {
        match (&prompt.completions[..], &prompt.commands()[..], prompt.words().1) {
            ([_, _, ..], ..) => {
                let word = prompt.completions[prompt.tabs % prompt.completions.len()].clone();
                prompt.replace_last_word(&word);
                prompt.tabs += 1;
            }
            (_, commands, None) => {
                let end = if commands.len() == 1 { " " } else { "" };
                prompt.complete(commands.iter().map(|(name, ..)| format!("{name}{end}")).collect());
            }
            (_, [(_, _, verb)], Some(start)) => {
                let word = match verb {
                    Verb::Rule => Word::Rule,
                    Verb::Open => Word::Source,
                    Verb::Save => Word::File,
                    Verb::Go | Verb::Soup | Verb::Quit => return,
                };
                self.link.ask_and_wait(Command::Complete(word, start.to_owned()));
            }
            _ => {}
        }
    }

    /// Carries out the line. It is kept until the next key, in case the world refuses it.
    fn submit(&mut self, mut prompt: Prompt) {
        let line = prompt.field.text().trim().to_owned();
        if line.is_empty() {
            return self.dialog = prompt.is_file_name().then_some(Dialog::Prompt(prompt));
        }
        if !prompt.is_file_name() {
            self.history.retain(|earlier| *earlier != line);
            self.history.push(line);
            prompt.asks_for = Question::Command;
        }
        let outcome = self.obey(&prompt);
        self.gesture = Gesture::Line(prompt);
        outcome.unwrap_or_else(|reason| self.refuse(reason));
    }

    /// Says why something was not done: at the prompt, if it was typed there just now.
    pub(super) fn refuse(&mut self, reason: String) {
        match std::mem::take(&mut self.gesture) {
            Gesture::Line(prompt) if self.dialog.is_none() => {
                self.notice = None;
                self.dialog = Some(Dialog::Prompt(Prompt { mistake: Some(reason), ..prompt }));
            }
            _ => self.notify(reason),
        }
    }

    fn obey(&mut self, prompt: &Prompt) -> Result<(), String> {
        let (typed, argument) = prompt.words();
        let (usage, verb) = match prompt.commands()[..] {
            [(_, usage, verb)] => (usage, verb),
            [(one, ..), (other, ..)] => return Err(format!("{typed} could be {one} or {other}")),
            _ => {
                let names = COMMANDS.map(|(name, ..)| name).join(", ");
                return Err(format!("{typed} is not one of the commands: {names}"));
            }
        };
        match (verb, unquoted(argument.unwrap_or_default().trim())) {
            (Verb::Go | Verb::Rule | Verb::Open, "") => return Err(usage.into()),
            (Verb::Go, text) => {
                let now = self.snapshot.as_ref().map_or(0, |snapshot| snapshot.generation);
                let number = quantity::count(&without_commas(text.trim_start_matches(['+', '-'])))?;
                let generation = match text.as_bytes()[0] {
                    b'+' => now.saturating_add(number),
                    b'-' => now.saturating_sub(number),
                    _ => number,
                };
                self.step(Command::Go(generation));
            }
            (Verb::Rule, text) => self.link.change(Change::Rule(text.into())),
            (Verb::Open, text) => self.link.start_and_wait(Job::Load(text.into())),
            (Verb::Soup, text) => {
                let density = if text.is_empty() { 0.5 } else { density(text)? };
                let soup = self.soup(density).map_err(|error| error.to_string())?;
                self.leave_for(Intent::Open(Box::new(soup.into())));
            }
            (Verb::Save, "") => self.save(None),
            (Verb::Save, text) => match &prompt.asks_for {
                Question::FileName(then) => self.save_as(text.into(), then.clone()),
                _ => self.save_as(text.into(), None),
            },
            (Verb::Quit, _) => self.leave_for(Intent::Quit),
        }
        Ok(())
    }

    /// A soup under the present rule, which fills a bounded grid or else the middle of the window.
    fn soup(&mut self, density: f64) -> lifekit::Result<Pattern> {
        let rule = self.snapshot.as_ref().map(|snapshot| snapshot.rule.clone()).unwrap_or_default();
        let usual = (self.camera.size.0 as u64 * 2 / 3, self.camera.size.1 as u64 * 2 / 3);
        let grid = rule.grid().map(Grid::area).map(|grid| (grid.width, grid.height));
        let is_small = |&(width, height): &(u64, u64)| {
            check_size(u128::from(width) * u128::from(height)).is_ok()
        };
        let (width, height) = grid.filter(is_small).unwrap_or(usual);
        let seed = self.next_seed();
        let mut soup = Pattern::soup(width.max(1), height.max(1), density, seed)?;
        soup.metadata.name = Some(format!("soup:{width}x{height}:{seed}"));
        soup.metadata.comments.push(format!("Made with --density {density}"));
        soup.change_rule(rule)?;
        Ok(soup)
    }

    /// Another one each time.
    pub(super) fn next_seed(&mut self) -> u64 {
        self.seed = self.seed.wrapping_add(1);
        self.seed
    }
}

/// There is no shell to take quotes away.
fn unquoted(text: &str) -> &str {
    let within = |quote: char| text.strip_prefix(quote)?.strip_suffix(quote);
    within('"').or(within('\'')).unwrap_or(text)
}

/// A number as the status line shows it, such as 1,103, without its commas.
fn without_commas(text: &str) -> String {
    let is_grouped = text.split(',').skip(1).all(|group| group.len() == 3);
    if is_grouped { text.replace(',', "") } else { text.to_owned() }
}
