//! The console: a line to type commands on, and their answers.

use alizarin::{Mode, Settings};
use anyhow::{Result, bail};
use egui::{Color32, Event, Key, pos2};

use super::ui::screen::{AMBER, ASH, CRIMSON, Screen};
use crate::app::{name_of, settings_by_name};

const LINES_SHOWN: usize = 11;
const HELP: &str = "rendermode [classic|rtx], togglertx, rendersize N|native, rtxsmoke on|off, rtxdebug VIEW, set NAME VALUE, get NAME, clear, quit";

/// What a command asks for beyond changing the settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Request {
    ChooseMode(Mode),
    Quit,
}

#[derive(Default)]
pub struct Console {
    pub open: bool,
    typed: String,
    last_command: String,
    lines: Vec<(Color32, String)>,
}

/// The mode that a toggle leads to.
pub fn other_mode(mode: Mode) -> Mode {
    if mode == Mode::Classic { Mode::Rtx } else { Mode::Classic }
}

impl Console {
    /// Takes an event that came while it was open.
    pub fn handle(&mut self, event: &Event, settings: &mut Settings) -> Option<Request> {
        match event {
            Event::Text(text) | Event::Paste(text) => self.typed.extend(text.chars().filter(|&letter| letter != '`')),
            Event::Key { key: Key::Backspace, pressed: true, .. } => drop(self.typed.pop()),
            Event::Key { key: Key::ArrowUp, pressed: true, .. } => self.typed.clone_from(&self.last_command),
            Event::Key { key: Key::Escape, pressed: true, .. } => self.open = false,
            Event::Key { key: Key::Enter, pressed: true, .. } => {
                let command = std::mem::take(&mut self.typed);
                self.lines.push((AMBER, format!("> {command}")));
                let outcome = self.execute(&command, settings);
                self.last_command = command;
                return outcome.map_err(|error| self.lines.push((CRIMSON, format!("{error:#}")))).ok()?;
            }
            _ => {}
        }
        None
    }

    fn execute(&mut self, command: &str, settings: &mut Settings) -> Result<Option<Request>> {
        match *command.split([' ', '=']).filter(|word| !word.is_empty()).collect::<Vec<_>>() {
            [] => {}
            ["help"] => self.lines.push((ASH, HELP.to_owned())),
            ["clear"] => self.lines.clear(),
            ["quit"] => return Ok(Some(Request::Quit)),
            ["togglertx"] => return Ok(Some(Request::ChooseMode(other_mode(settings.mode)))),
            ["rendermode"] => self.lines.push((ASH, name_of(&settings.mode))),
            ["rendermode", "classic"] => return Ok(Some(Request::ChooseMode(Mode::Classic))),
            ["rendermode", "rtx"] => return Ok(Some(Request::ChooseMode(Mode::Rtx))),
            ["rtxsmoke", value] => settings.set("smoke", value)?,
            ["rtxdebug", view] => settings.set("debug_view", view)?,
            ["rendersize", size] => settings.set("rendersize", if size == "native" { "0" } else { size })?,
            ["set", name, value] => settings.set(name, value)?,
            ["get", name] => match settings_by_name(settings).get(&name.replace('-', "_")) {
                Some(value) => self.lines.push((ASH, name_of(value))),
                // It fails too, and names the nearest setting.
                None => settings.set(name, "")?,
            },
            _ => bail!("the commands are {HELP}"),
        }
        Ok(None)
    }

    pub fn draw(&self, screen: &Screen) {
        let bottom = 22.0 * (LINES_SHOWN + 1) as f32 + 8.0;
        screen.wash(screen.rect.with_max_y(bottom), [Color32::from_black_alpha(235); 4]);
        screen.line([pos2(0.0, bottom), pos2(screen.rect.right(), bottom)], 2.0, CRIMSON);
        let prompt = (Color32::WHITE, format!("> {}_", self.typed));
        for (row, (color, text)) in [&prompt].into_iter().chain(self.lines.iter().rev().take(LINES_SHOWN)).enumerate() {
            screen.code(pos2(16.0, bottom - 8.0 - 22.0 * row as f32), *color, text);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_change_settings_or_say_what_is_wrong() {
        let (mut console, mut settings) = (Console::default(), Settings::default());
        let mut run = |command| console.execute(command, &mut settings).map_err(|error| error.to_string());
        assert_eq!(run("togglertx"), Ok(Some(Request::ChooseMode(Mode::Classic))));
        assert_eq!(run(" rendermode  rtx"), Ok(Some(Request::ChooseMode(Mode::Rtx))));
        assert_eq!([run("set gi off"), run("set gamma=2"), run("get gi")], [Ok(None), Ok(None), Ok(None)]);
        assert!(run("set shadow on").unwrap_err().contains("`shadows`"));
        assert!(run("get shadow").unwrap_err().contains("`shadows`"));
        assert!(run("rendermode fancy").unwrap_err().contains("classic|rtx"));
        assert_eq!(
            [run("rtxsmoke off"), run("rtxdebug shaded"), run("rtxdebug height")],
            [Ok(None), Ok(None), Ok(None)]
        );
        assert!(!settings.smoke && settings.debug_view == alizarin::DebugView::Height);
        assert!(!settings.gi && settings.gamma == 2.0 && console.lines[0].1 == "false");
    }
}
