//! The game from launch to exit: menus, runs and scores.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use egui::Key;

use super::bindings::Button;
use super::host::Program;
use super::run::{Metronome, Run};
use super::scores::{Score, Scores};
use super::shell::Shell;
use super::sound::Cue;
use super::spectacle::Spectacle;
use super::store::Stored;
use super::ui::hud::draw_perk_prompt;
use super::ui::menu::Gesture;
use super::ui::pages::{Choice, Page, Sheet};
use super::ui::screen::Screen;
use crate::arena::Daylight;
use crate::arena::look::{Look, View};
use crate::arena::replay::{Header, Playback, Replay};
use crate::arena::sim::{GameMode, Input, Rules, Setup, bot};
use crate::files::check_writable;

/// The world goes on for this long after the last player falls.
const AFTERMATH_TICKS: u32 = 100;
/// Behind the first menu, the demo's ground as it lies at this tick.
const BACKDROP_TICK: u32 = 4000;

/// What the command line asks of this launch.
pub struct Launch {
    pub rules: Arc<Rules>,
    pub seed: Option<u64>,
    pub players: Option<usize>,
    pub daylight: Option<Daylight>,
    /// Skips the menu.
    pub game: Option<GameMode>,
    pub bot: bool,
    /// Exits after this many.
    pub ticks: Option<u32>,
    /// Where the first run is recorded.
    pub record: Option<PathBuf>,
}

pub struct Shooter {
    launch: Launch,
    players: usize,
    daylight: Daylight,
    run: Run,
    /// Whether the run's score is still to come.
    playing: bool,
    metronome: Metronome,
    spectacle: Spectacle,
    /// The open pages, each with its selected row. None during play.
    pages: Vec<(Page, usize)>,
    /// How long the main menu has been up.
    idle: f32,
    perk: Option<u8>,
    scores: Scores,
    /// That of the last run, or of this one if it was interrupted.
    last_score: Score,
}

impl Shooter {
    pub fn new(launch: Launch, shell: &Shell) -> Result<Self> {
        let daylight = launch.daylight.unwrap_or(shell.options.daylight);
        launch.record.as_deref().map(check_writable).transpose()?;
        let mut backdrop = Playback::new(Replay::built_in("demo")?);
        let mut spectacle = Spectacle::new(backdrop.game(), daylight);
        backdrop.seek(BACKDROP_TICK, |game| spectacle.observe(game))?;
        Ok(Self {
            players: launch.players.unwrap_or(shell.options.players),
            daylight,
            run: Run::unrecorded(backdrop.game().clone()),
            playing: false,
            metronome: Metronome::default(),
            spectacle,
            pages: vec![(Page::Main, 0)],
            idle: 0.0,
            perk: None,
            scores: Scores::load(&scores_path(shell)),
            last_score: Score::default(),
            launch,
        })
    }

    fn start(&mut self, mode: GameMode, shell: &mut Shell) -> Result<()> {
        let seed = self.launch.seed.unwrap_or_else(|| fastrand::u32(..).into());
        let header = Header::new(Setup { seed, mode, players: self.players }, self.daylight, self.launch.rules.clone());
        self.run = match self.launch.record.take() {
            Some(path) => Run::recorded(&header, path)?,
            None => {
                let run = shell.folders.new_file("replays", "replay").and_then(|path| Run::recorded(&header, path));
                shell.report("This run is not recorded", run).unwrap_or_else(|| Run::unrecorded(header.start()))
            }
        };
        self.spectacle.observe(&self.run.game);
        self.pages.clear();
        (self.playing, self.perk, self.last_score, shell.camera_cut) = (true, None, Score::default(), true);
        Ok(())
    }

    /// Closes the recording and saves the score.
    fn end_run(&mut self, shell: &mut Shell) {
        if !std::mem::take(&mut self.playing) {
            return;
        }
        let replay = self.run.finish();
        let recorded = replay.as_ref().map(|path| format!("; recorded in {}", path.display()));
        log::info!("{}{}", self.run.game.summary(), recorded.unwrap_or_default());
        self.save_score(replay, shell);
        self.pages = vec![(Page::GameOver, 0)];
    }

    /// Saves the score so far, in place of any earlier one of this run.
    fn save_score(&mut self, replay: Option<PathBuf>, shell: &mut Shell) {
        let score = Score::of(&self.run.game, replay.unwrap_or_default().display().to_string());
        let earlier = std::mem::replace(&mut self.last_score, score.clone());
        // Only people are ranked, and only against the same rules.
        if !self.launch.bot && *self.launch.rules == Rules::standard() {
            let saved = Scores::update(&scores_path(shell), |scores| {
                scores.remove(&earlier);
                scores.add(score);
            });
            self.scores = shell.report("Score not saved", saved).unwrap_or_else(|| self.scores.clone());
        }
    }

    /// Unless nobody is there to go on.
    fn pause(&mut self) {
        if self.pages.is_empty() && !self.launch.bot && self.launch.ticks.is_none() {
            self.pages.push((Page::Pause, 0));
        }
    }

    fn play(&mut self, shell: &mut Shell, screen: &Screen, seconds: f32) {
        while let Some(press) = shell.hands.presses.pop_front() {
            let wants_perk = [shell.options.keys.perk, Button::Key(Key::Enter)].contains(&press.button);
            if press.button == Button::Key(Key::Escape) {
                return self.pages.push((Page::Pause, 0));
            } else if wants_perk && self.can_take_perk() {
                return self.pages.push((Page::Perks, 0));
            }
        }
        for _ in 0..self.metronome.advance(seconds, 1.0) {
            let input = self.input(shell, screen);
            self.run.step(input);
            let game = &self.run.game;
            self.spectacle.observe(game);
            shell.sound.hear(game);
            let over = match self.launch.ticks {
                Some(last) => game.tick >= last,
                None => game.tick - game.ticks_survived >= AFTERMATH_TICKS,
            };
            if over {
                shell.wants_to_quit |= self.launch.bot || self.launch.ticks.is_some();
                return self.end_run(shell);
            }
        }
    }

    fn can_take_perk(&self) -> bool {
        !self.run.game.progress.offer.is_empty() && !self.run.game.is_over() && self.perk.is_none() && !self.launch.bot
    }

    /// The bot stands in for every player who has nothing to hold.
    fn input(&mut self, shell: &mut Shell, screen: &Screen) -> Input {
        let game = &self.run.game;
        let mut input = bot::play(game);
        if !self.launch.bot {
            let target =
                screen.aim(&self.spectacle.look.lens(screen.aspect_ratio()), screen.locate(shell.hands.pointer));
            let people =
                shell.hands.controls(game.players.len(), &shell.options.keys, target - game.players[0].position);
            input.players.iter_mut().zip(people).for_each(|(controls, person)| *controls = person.unwrap_or(*controls));
            input.perk = self.perk.take();
        }
        input
    }

    fn show_page(&mut self, shell: &mut Shell, screen: &Screen) -> Option<Choice> {
        let (page, selected) = self.pages.last_mut()?;
        let gesture = Gesture::take(&mut shell.hands, screen);
        let escape = match page {
            Page::Main | Page::Keys(Some(_)) => None,
            Page::GameOver => Some(Choice::MainMenu),
            _ => Some(Choice::Back),
        };
        let (sheet, before) = (Sheet { screen, gesture, selected }, (self.players, self.daylight));
        let choice = match page {
            Page::Main => sheet.main(&mut self.players, &mut self.daylight),
            Page::Options => sheet.options(shell),
            Page::Display => sheet.display(shell),
            Page::Keys(waiting) => sheet.keys(&mut shell.options.keys, waiting),
            Page::Scores => sheet.scores(&self.scores),
            Page::Pause => sheet.pause(&self.run.game),
            Page::Perks => sheet.perks(&self.run.game),
            Page::GameOver => sheet.game_over(&self.last_score, &self.scores),
        };
        if (self.players, self.daylight) != before {
            (shell.options.players, shell.options.daylight) = (self.players, self.daylight);
            self.spectacle.look.set_daylight(self.daylight);
        }
        if gesture.button.is_some() {
            shell.sound.play(Cue::Click, glam::Vec2::ZERO, 1.0);
        }
        let choice = choice.or(escape.filter(|_| gesture.is(Key::Escape)))?;
        shell.hands.spend(gesture.button?);
        Some(choice)
    }

    fn obey(&mut self, choice: Choice, shell: &mut Shell) -> Result<()> {
        match choice {
            Choice::Open(page) => self.pages.push((page, 0)),
            Choice::Back => drop(self.pages.pop()),
            Choice::Start(mode) => self.start(mode, shell)?,
            Choice::TakePerk(place) => (self.perk, self.pages) = (Some(place), Vec::new()),
            Choice::EndRun => self.end_run(shell),
            Choice::MainMenu => self.pages = vec![(Page::Main, 0)],
            Choice::Quit => shell.wants_to_quit = true,
        }
        Ok(())
    }
}

fn scores_path(shell: &Shell) -> PathBuf {
    shell.folders.data.join("scores.toml")
}

impl Program for Shooter {
    fn frame(&mut self, shell: &mut Shell, screen: &Screen, seconds: f32) -> Result<()> {
        // Not before there is a window, so that a launch that fails records nothing and replaces nothing.
        if let Some(mode) = self.launch.game.take() {
            self.start(mode, shell)?;
        }
        if shell.hands.lost_focus {
            self.pause();
        }
        if self.pages.is_empty() && !shell.is_typing() {
            self.play(shell, screen, seconds);
        }
        let deserted = matches!(self.pages.first(), Some((Page::Main, _)));
        self.idle = if deserted { self.idle + seconds } else { 0.0 };
        let view = View { deserted, idle: self.idle, ..shell.view(screen, self.metronome.blend) };
        self.spectacle.look.draw(&self.run.game, view);
        if self.pages.is_empty() {
            let pointer = (shell.hands.mouse_aims() && !self.launch.bot).then(|| screen.locate(shell.hands.pointer));
            self.spectacle.draw_hud(screen, &self.run.game, view, pointer);
            if self.can_take_perk() {
                draw_perk_prompt(screen, shell.options.keys.perk.name());
            }
            screen.hide_pointer();
        }
        self.show_page(shell, screen).map_or(Ok(()), |choice| self.obey(choice, shell))
    }

    fn look(&self) -> &Look {
        &self.spectacle.look
    }

    fn interrupt(&mut self, shell: &mut Shell) {
        if self.playing {
            let replay = self.run.save();
            self.save_score(replay, shell);
            self.pause();
        }
    }

    fn close(&mut self, shell: &mut Shell) {
        self.end_run(shell);
    }
}
