//! What is drawn over a run: health, ammunition, score, timers, labels and the aim cursor.

use egui::{Align, Color32, Pos2, Rect, Vec2, pos2, vec2};

use super::screen::{AMBER, ASH, BONE, CRIMSON, PANEL, Screen, color};
use crate::arena::look::{Lens, PLAYER_COLORS, emblems};
use crate::arena::sim::{BonusKind, Event, Game, GameMode, TICKS_PER_SECOND};

const MARGIN: f32 = 28.0;
const BANNER_TICKS: u32 = 130;
const HURT_TICKS: u32 = 30;

/// A number of ticks as minutes and seconds.
pub fn clock(ticks: u32) -> String {
    let seconds = ticks / TICKS_PER_SECOND;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}

/// The news that it still shows.
#[derive(Default)]
pub struct Hud {
    /// With the tick that it came at.
    banner: Option<(u32, String, Color32)>,
    hurt_at: Option<u32>,
}

impl Hud {
    pub fn observe(&mut self, game: &Game) {
        if game.tick == 0 {
            *self = Self::default();
        }
        for event in &game.events {
            let (text, tint) = match *event {
                Event::BonusTaken { kind: BonusKind::Weapon, player, .. } => {
                    (game.rules.weapons[game.players[player].weapon].name.clone(), BONE)
                }
                Event::BonusTaken { kind, .. } => (bonus_name(game, kind).to_owned(), color(emblems::color(kind))),
                Event::BossArrived { breed, .. } => (format!("{} is here", game.rules.breeds[breed].name), AMBER),
                Event::PerkTaken { perk } => (game.rules.perks[perk].name.clone(), AMBER),
                Event::PlayerHurt { shielded: false, .. } => {
                    self.hurt_at = Some(game.tick);
                    continue;
                }
                _ => continue,
            };
            self.banner = Some((game.tick, text, tint));
        }
    }

    pub fn draw(&self, screen: &Screen, game: &Game, lens: &Lens, flashes: f32) {
        let fading = |since: u32, ticks: u32| 1.0 - (game.tick - since) as f32 / ticks as f32;
        let hurt = self.hurt_at.map_or(0.0, |tick| fading(tick, HURT_TICKS).max(0.0));
        shade_edges(
            screen,
            Color32::from_black_alpha(90)
                .lerp_to_gamma(Color32::from_rgba_unmultiplied(150, 8, 14, 130), hurt * flashes),
        );
        label_bonuses(screen, game, lens);
        point_at_stragglers(screen, game, lens);
        draw_score(screen, game);
        draw_boss(screen, game);
        draw_timers(screen, game);
        (0..game.players.len()).for_each(|player| draw_player(screen, game, player));
        if let Some((tick, text, tint)) = &self.banner {
            let opacity = (fading(*tick, BANNER_TICKS) * 4.0).clamp(0.0, 1.0);
            screen.caps(pos2(screen.rect.center().x, 130.0), Align::Center, 22.0, tint.gamma_multiply(opacity), text);
        }
    }
}

fn bonus_name(game: &Game, kind: BonusKind) -> &str {
    game.rules.bonus(kind).map_or("", |bonus| &bonus.name)
}

/// Darkens the top and the bottom, behind the readouts.
fn shade_edges(screen: &Screen, shade: Color32) {
    let (rect, clear) = (screen.rect, Color32::TRANSPARENT);
    screen.wash(rect.with_max_y(110.0), [shade, shade, clear, clear]);
    screen.wash(rect.with_min_y(rect.bottom() - 130.0), [clear, clear, shade, shade]);
}

fn label_bonuses(screen: &Screen, game: &Game, lens: &Lens) {
    for bonus in &game.bonuses {
        let weapon = (bonus.kind == BonusKind::Weapon).then(|| game.rules.weapons[bonus.weapon].name.as_str());
        let at = screen.project(lens, bonus.position, 0.0) + Vec2::Y * 42.0;
        screen.caps(at, Align::Center, 8.5, BONE, weapon.unwrap_or(bonus_name(game, bonus.kind)));
    }
}

/// Arrows at the screen's edge, toward bosses and bonuses beyond it.
fn point_at_stragglers(screen: &Screen, game: &Game, lens: &Lens) {
    let bosses = game.creatures.iter().filter(|creature| game.rules.breeds[creature.breed].boss);
    let bosses = bosses.map(|boss| (boss.position, CRIMSON, 16.0));
    let bonuses = game.bonuses.iter().map(|bonus| (bonus.position, color(emblems::color(bonus.kind)), 9.0));
    for (position, color, size) in bosses.chain(bonuses) {
        let target = screen.project(lens, position, 0.0);
        if !screen.rect.contains(target) {
            let tip = screen.rect.shrink(8.0).clamp(target);
            let back = (tip - target).normalized() * size;
            screen.polygon(&[tip, tip + back + back.rot90() * 0.7, tip + back - back.rot90() * 0.7], color);
        }
    }
}

fn draw_score(screen: &Screen, game: &Game) {
    let (progress, time, right) = (&game.progress, clock(game.ticks_survived), screen.rect.right() - MARGIN);
    let (score, aside) = match game.setup.mode {
        GameMode::Survival => (progress.experience.to_string(), time),
        GameMode::Rush => (time, "Rush".to_owned()),
    };
    screen.caps(pos2(MARGIN + 4.0, MARGIN + 14.0), Align::Min, 27.0, BONE, &score);
    screen.caps(pos2(right, MARGIN + 10.0), Align::Max, 19.0, BONE, &aside);
    screen.caps(pos2(right, MARGIN + 38.0), Align::Max, 10.0, ASH, &format!("{} kills", progress.kills));
    if game.mode_rules().perks {
        let [from, to] = [0, 1].map(|ahead| game.experience_for(progress.levels_gained + ahead) as f32);
        let bar = Rect::from_min_size(pos2(MARGIN, MARGIN + 42.0), vec2(170.0, 5.0));
        screen.gauge(bar, (progress.experience as f32 - from) / (to - from), AMBER);
        screen.caps(
            bar.right_center() + Vec2::X * 12.0,
            Align::Min,
            10.0,
            AMBER,
            &format!("Level {}", progress.levels_gained + 1),
        );
    }
}

fn draw_boss(screen: &Screen, game: &Game) {
    if let Some(boss) = game.creatures.iter().find(|creature| game.rules.breeds[creature.breed].boss) {
        let bar = Rect::from_center_size(pos2(screen.rect.center().x, MARGIN + 26.0), vec2(420.0, 8.0));
        screen.caps(bar.center_top() - Vec2::Y * 15.0, Align::Center, 12.0, BONE, &game.rules.breeds[boss.breed].name);
        screen.gauge(bar, boss.health / boss.full_health, CRIMSON);
    }
}

fn draw_timers(screen: &Screen, game: &Game) {
    for (row, effect) in game.effects.iter().enumerate() {
        let center = pos2(MARGIN + 18.0, 122.0 + 46.0 * row as f32);
        let full = game.rules.bonus(effect.kind).map_or(1.0, |bonus| bonus.seconds);
        let owner =
            effect.player.filter(|_| game.players.len() > 1).map_or(BONE, |player| color(PLAYER_COLORS[player]));
        screen.disc(center, 19.0, PANEL);
        screen.arc(center, 18.0, effect.seconds_left / full, 2.5, color(emblems::color(effect.kind)));
        screen.emblem(center, 12.0, effect.kind);
        screen.caps(center + Vec2::X * 30.0, Align::Min, 10.0, owner, bonus_name(game, effect.kind));
    }
}

fn draw_player(screen: &Screen, game: &Game, index: usize) {
    const WIDTH: f32 = 270.0;
    const MOST_PIPS: u16 = 40;
    let (player, tint) = (&game.players[index], color(PLAYER_COLORS[index]));
    let across = index as f32 / (game.players.len() - 1).max(1) as f32;
    let corner =
        pos2(MARGIN + (screen.rect.width() - WIDTH - 2.0 * MARGIN) * across, screen.rect.bottom() - MARGIN - 58.0);
    let (weapon, clip) = (&game.rules.weapons[player.weapon], game.clip_size(index));
    screen.caps(
        corner + vec2(8.0, 6.0),
        Align::Min,
        13.0,
        BONE,
        if player.is_alive() { &weapon.name } else { "Fallen" },
    );

    let ammo = Rect::from_min_size(corner + vec2(5.0, 23.0), vec2(WIDTH - 52.0, 8.0));
    if player.reloading > 0.0 {
        screen.gauge(ammo, 1.0 - player.reloading / weapon.reload, ASH);
    } else {
        screen.gauge(ammo, f32::from(player.ammo) / f32::from(clip), AMBER);
        for round in (1..clip).filter(|_| clip <= MOST_PIPS) {
            let x = ammo.left() + ammo.width() * f32::from(round) / f32::from(clip);
            screen.slab(
                Rect::from_center_size(pos2(x, ammo.center().y), vec2(2.0, ammo.height())),
                Color32::from_black_alpha(230),
            );
        }
    }
    screen.caps(pos2(corner.x + WIDTH, ammo.center().y), Align::Max, 11.0, AMBER, &player.ammo.to_string());

    let health = Rect::from_min_size(corner + vec2(2.0, 40.0), vec2(WIDTH - 52.0, 17.0));
    let share = player.health / game.rules.player.health;
    screen.gauge(health, share, tint);
    screen.caps(
        pos2(corner.x + WIDTH, health.center().y),
        Align::Max,
        14.0,
        BONE,
        &format!("{}", (share * 100.0).ceil()),
    );
}

/// A player's cursor. Its ring is as wide as the gun's spread there, and fills as he reloads.
pub fn draw_cursor(screen: &Screen, game: &Game, lens: &Lens, index: usize, at: Option<Pos2>) {
    let player = &game.players[index];
    if !player.is_alive() {
        return;
    }
    let target = player.position + player.aim;
    let stray = glam::Vec2::X * player.aim.length() * game.spread(index) * 0.7;
    let radius = screen.project(lens, target, 0.0).distance(screen.project(lens, target + stray, 0.0)).clamp(9.0, 70.0);
    let center = at.unwrap_or(screen.project(lens, target, 0.0));
    let tint = if game.players.len() > 1 { color(PLAYER_COLORS[index]) } else { BONE };
    for (width, color) in [(4.0, Color32::from_black_alpha(110)), (2.0, tint)] {
        for spoke in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
            screen.line([center + spoke * radius, center + spoke * (radius + 6.0)], width, color);
        }
        screen.disc(center, width * 0.8, color);
    }
    if player.reloading > 0.0 {
        screen.arc(center, radius + 2.0, 1.0 - player.reloading / game.rules.weapons[player.weapon].reload, 3.0, AMBER);
    } else {
        screen.arc(center, radius, 1.0, 1.0, tint.gamma_multiply(0.35));
    }
}

/// Says that a perk is waiting.
pub fn draw_perk_prompt(screen: &Screen, key: &str) {
    let center = screen.rect.center_bottom() - Vec2::Y * 128.0;
    let text = format!("Level up!  {key}: choose a perk");
    screen.slab(Rect::from_center_size(center, vec2(text.len() as f32 * 12.0 + 30.0, 32.0)), PANEL);
    screen.caps(center, Align::Center, 12.0, AMBER, &text);
}
