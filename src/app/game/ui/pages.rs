//! The menus, one function a page.

use alizarin::{Mode, Preset};
use clap::ValueEnum;
use egui::{Align, Color32, Key, Rect, Vec2, pos2, vec2};

use super::hud::clock;
use super::menu::{Gesture, Menu, cycled};
use super::screen::{AMBER, ASH, BONE, CRIMSON, PANEL, Screen};
use crate::app::game::bindings::Bindings;
use crate::app::game::scores::{Score, Scores};
use crate::app::game::shell::Shell;
use crate::app::name_of;
use crate::arena::Daylight;
use crate::arena::sim::{Game, GameMode};

pub(super) const LEFT: f32 = 90.0;
const LARGE_ROW: Vec2 = vec2(420.0, 48.0);
pub(super) const SMALL_ROW: Vec2 = vec2(580.0, 38.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Page {
    Main,
    Options,
    Display,
    /// With the action that is waiting for a button.
    Keys(Option<usize>),
    Scores,
    Pause,
    Perks,
    GameOver,
}

/// What a page asks for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Choice {
    Open(Page),
    Back,
    Start(GameMode),
    TakePerk(u8),
    EndRun,
    MainMenu,
    Quit,
}

/// One frame of a page.
pub struct Sheet<'a> {
    pub screen: &'a Screen,
    pub gesture: Gesture,
    pub selected: &'a mut usize,
}

impl<'a> Sheet<'a> {
    /// Shades the left of the picture and writes a title there.
    pub(super) fn heading(&self, title: &str, color: Color32, height: f32, y: f32) {
        let (rect, dark, light) = (self.screen.rect, Color32::from_black_alpha(215), Color32::from_black_alpha(20));
        self.screen.wash(rect.with_max_x(300.0), [dark; 4]);
        self.screen.wash(rect.with_min_x(300.0), [dark, light, light, dark]);
        self.screen.caps(pos2(LEFT + 18.0, y), Align::Min, height, color, title);
    }

    pub(super) fn menu(self, top: f32, row: Vec2) -> Menu<'a> {
        Menu::new(self.screen, self.gesture, self.selected, pos2(LEFT, top), row)
    }

    pub fn main(self, players: &mut usize, daylight: &mut Daylight) -> Option<Choice> {
        self.heading("Alizarin", CRIMSON, 70.0, 130.0);
        self.screen.caps(pos2(LEFT + 14.0, 200.0), Align::Min, 12.0, ASH, "Every shot is a light");
        let mut menu = self.menu(260.0, LARGE_ROW);
        let game = buttons(
            &mut menu,
            [("Survival", Choice::Start(GameMode::Survival)), ("Rush", Choice::Start(GameMode::Rush))],
        );
        menu.gap();
        menu.choice("Players", players, &[1, 2, 3, 4], name_of);
        menu.choice("Hour", daylight, Daylight::value_variants(), name_of);
        menu.gap();
        let others = [
            ("High scores", Choice::Open(Page::Scores)),
            ("Options", Choice::Open(Page::Options)),
            ("Quit", Choice::Quit),
        ];
        game.or(buttons(&mut menu, others))
    }

    pub fn options(self, shell: &mut Shell) -> Option<Choice> {
        self.heading("Options", BONE, 36.0, 100.0);
        let (mut menu, mut mode) = (self.menu(160.0, SMALL_ROW), shell.settings.mode);
        menu.choice("Lighting", &mut mode, &[Mode::Rtx, Mode::Classic], name_of);
        if mode != shell.settings.mode {
            shell.choose_mode(mode);
        }
        let options = &mut shell.options;
        menu.choice("Quality", &mut options.preset, &Preset::ALL, name_of);
        menu.toggle("Fullscreen", &mut options.fullscreen);
        menu.toggle("Vsync", &mut options.vsync);
        let cap_name = |&cap: &u16| if cap == 0 { "None".to_owned() } else { cap.to_string() };
        menu.choice("Frame cap", &mut options.frame_cap, &[0, 30, 60, 90, 120, 144, 240], cap_name);
        menu.slider("Gamma", &mut options.gamma, 0.5..=2.5);
        menu.slider("Volume", &mut options.volume, 0.0..=1.0);
        menu.slider("Screen shake", &mut options.shake, 0.0..=1.0);
        menu.toggle("Reduced flashes", &mut options.reduced_flashes);
        menu.toggle("Fluid smoke", &mut options.fluid_smoke);
        menu.gap();
        buttons(
            &mut menu,
            [
                ("Display", Choice::Open(Page::Display)),
                ("Keys", Choice::Open(Page::Keys(None))),
                ("Back", Choice::Back),
            ],
        )
    }

    pub fn keys(mut self, bindings: &mut Bindings, waiting: &mut Option<usize>) -> Option<Choice> {
        self.heading("Keys", BONE, 36.0, 100.0);
        if let Some(action) = *waiting
            && let Some(button) = self.gesture.button
        {
            if !self.gesture.is(Key::Escape) {
                bindings.bind(action, button);
            }
            (*waiting, self.gesture.button) = (None, None);
        }
        let mut menu = self.menu(160.0, SMALL_ROW);
        for (action, (label, button)) in bindings.actions().into_iter().enumerate() {
            if menu.labelled_button(label, if *waiting == Some(action) { "Press a key" } else { button.name() }) {
                *waiting = Some(action);
            }
        }
        menu.gap();
        if menu.button("Defaults") {
            *bindings = Bindings::default();
        }
        buttons(&mut menu, [("Back", Choice::Back)])
    }

    pub fn scores(self, scores: &Scores) -> Option<Choice> {
        self.heading("High scores", BONE, 36.0, 100.0);
        for (game, left) in [(GameMode::Survival, LEFT), (GameMode::Rush, LEFT + 570.0)] {
            score_table(self.screen, Rect::from_min_size(pos2(left, 160.0), vec2(530.0, 410.0)), game, scores, None);
        }
        buttons(&mut self.menu(600.0, SMALL_ROW), [("Back", Choice::Back)])
    }

    pub fn pause(self, game: &Game) -> Option<Choice> {
        self.heading("Paused", BONE, 48.0, 170.0);
        let taken = game.rules.perks.iter().enumerate().filter(|(index, _)| game.progress.rank(*index) > 0);
        for (row, (index, perk)) in taken.enumerate() {
            let at = pos2(self.screen.rect.right() - 28.0, 140.0 + 22.0 * row as f32);
            self.screen.caps(
                at,
                Align::Max,
                10.0,
                AMBER,
                &format!("{} {}", perk.name, "I".repeat(game.progress.rank(index))),
            );
        }
        let choices =
            [("Resume", Choice::Back), ("Options", Choice::Open(Page::Options)), ("End the run", Choice::EndRun)];
        buttons(&mut self.menu(260.0, LARGE_ROW), choices)
    }

    pub fn perks(self, game: &Game) -> Option<Choice> {
        const CARD: Vec2 = vec2(280.0, 220.0);
        let Self { screen, gesture, selected } = self;
        let (offer, center) = (&game.progress.offer, screen.rect.center());
        screen.wash(screen.rect, [Color32::from_black_alpha(150); 4]);
        screen.caps(center - Vec2::Y * 180.0, Align::Center, 34.0, BONE, "Choose a perk");
        *selected = cycled(*selected, gesture.sideways(), offer.len());
        let mut choice = None;
        for (place, &index) in offer.iter().enumerate() {
            let across = (place as f32 - (offer.len() - 1) as f32 / 2.0) * (CARD.x + 18.0);
            let (card, perk) = (Rect::from_center_size(center + vec2(across, 10.0), CARD), &game.rules.perks[index]);
            if gesture.points_at(card) {
                *selected = place;
            }
            let (chosen, number) = (*selected == place, (place + 1).to_string());
            if (chosen && gesture.confirms(card)) || Key::from_name(&number).is_some_and(|key| gesture.is(key)) {
                choice = Some(Choice::TakePerk(place as u8));
            }
            let card = card.translate(Vec2::Y * if chosen { -10.0 } else { 0.0 });
            screen.slab(card.expand(2.0), if chosen { CRIMSON } else { Color32::from_gray(70) });
            screen.slab(card, if chosen { Color32::from_rgb(48, 12, 16) } else { Color32::from_gray(16) });
            screen.caps(card.min + vec2(30.0, 38.0), Align::Min, 22.0, if chosen { CRIMSON } else { ASH }, &number);
            screen.caps(card.min + vec2(27.0, 82.0), Align::Min, 15.0, BONE, &perk.name);
            screen.prose(card.min + vec2(24.0, 108.0), CARD.x - 50.0, BONE, &perk.description);
            for rank in 0..usize::from(perk.ranks).min(8) {
                let pip =
                    Rect::from_center_size(card.right_top() + vec2(-26.0 - 17.0 * rank as f32, 34.0), vec2(11.0, 14.0));
                screen.slab(pip, if rank < game.progress.rank(index) { AMBER } else { Color32::from_gray(70) });
            }
        }
        choice
    }

    pub fn game_over(self, score: &Score, scores: &Scores) -> Option<Choice> {
        self.heading("Game over", CRIMSON, 48.0, 150.0);
        let facts = [
            ("Points", score.points.to_string()),
            ("Survived", clock(score.ticks)),
            ("Kills", score.kills.to_string()),
        ];
        for ((label, value), y) in facts.into_iter().zip([250.0, 296.0, 342.0]) {
            self.screen.caps(pos2(LEFT + 18.0, y), Align::Min, 14.0, ASH, label);
            self.screen.caps(pos2(LEFT + 400.0, y), Align::Max, 24.0, BONE, &value);
        }
        let table = Rect::from_min_size(pos2(LEFT + 570.0, 130.0), vec2(530.0, 410.0));
        score_table(self.screen, table, score.game, scores, Some(score));
        buttons(
            &mut self.menu(420.0, LARGE_ROW),
            [("Play again", Choice::Start(score.game)), ("Main menu", Choice::MainMenu)],
        )
    }
}

fn buttons<const N: usize>(menu: &mut Menu, choices: [(&str, Choice); N]) -> Option<Choice> {
    choices.map(|(label, choice)| menu.button(label).then_some(choice)).into_iter().flatten().next()
}

fn score_table(screen: &Screen, rect: Rect, game: GameMode, scores: &Scores, latest: Option<&Score>) {
    screen.wash(rect, [PANEL; 4]);
    screen.caps(rect.min + vec2(24.0, 32.0), Align::Min, 18.0, CRIMSON, &name_of(&game));
    let row = |y: f32, height: f32, color, cells: [&str; 6]| {
        for (right, cell) in [44.0, 150.0, 225.0, 295.0, 370.0, 506.0].into_iter().zip(cells) {
            screen.caps(rect.min + vec2(right, y), Align::Max, height, color, cell);
        }
    };
    row(70.0, 8.5, ASH, ["", "Points", "Time", "Kills", "Players", "Date"]);
    for (place, score) in scores.ranked(game).into_iter().take(10).enumerate() {
        let [rank, points, kills, players] =
            [place + 1, score.points as usize, score.kills as usize, score.players].map(|number| number.to_string());
        let (color, day) =
            (if Some(score) == latest { AMBER } else { BONE }, score.date.split('T').next().unwrap_or_default());
        row(102.0 + 31.0 * place as f32, 11.0, color, [&rank, &points, &clock(score.ticks), &kills, &players, day]);
    }
}
