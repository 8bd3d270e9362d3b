//! The exports behind `bindings/js`, which documents them and checks their arguments' types.

// JavaScript hands over an optional text by value.
#![allow(clippy::needless_pass_by_value)]

use wasm_bindgen::prelude::*;

use fivefold_bindings::{Effort, Settings, game, search};
use fivefold_core::eval::nnue::embedded;
use fivefold_engine::Engine;
use fivefold_report::{json, svg};
use fivefold_rules::Game;

type Result<T> = std::result::Result<T, JsError>;

#[wasm_bindgen]
pub struct RawGame(Game);

/// Lists of moves are one text, since each text that crosses over has its cost.
#[wasm_bindgen]
impl RawGame {
    pub fn from_moves(rule: &str, size: &str, moves: &str) -> Result<Self> {
        Ok(Self(game::from_moves(rule, size, moves)?))
    }

    pub fn from_stones(
        rule: &str,
        size: &str,
        black: &str,
        white: &str,
        to_move: Option<String>,
    ) -> Result<Self> {
        Ok(Self(game::from_stones(rule, size, [black, white], to_move.as_deref())?))
    }

    pub fn play(&mut self, name: &str, allows_foul: bool) -> Result<()> {
        Ok(game::play(&mut self.0, name, allows_foul)?)
    }

    pub fn undo(&mut self) -> Option<String> {
        self.0.undo_move().map(|turn| turn.to_string())
    }

    pub fn legal_moves(&self) -> String {
        json::point_names(&self.0.legal_points()).join(" ")
    }

    pub fn forbidden(&self) -> String {
        json::point_names(&self.0.forbidden_points()).join(" ")
    }

    pub fn stone(&self, name: &str) -> Result<Option<String>> {
        let point = game::point_on_board(&self.0, name)?;
        Ok(self.0.stone(point).map(|color| json::color_name(color).to_owned()))
    }

    pub fn moves(&self) -> String {
        game::history(&self.0).join(" ")
    }

    pub fn to_move(&self) -> String {
        json::color_name(self.0.to_move()).to_owned()
    }

    pub fn outcome(&self) -> String {
        game::outcome(&self.0)
    }

    pub fn rule(&self) -> String {
        self.0.rule().to_string()
    }

    pub fn width(&self) -> usize {
        self.0.size().width()
    }

    pub fn height(&self) -> usize {
        self.0.size().height()
    }

    pub fn diagram(&self) -> String {
        game::diagram(&self.0)
    }

    pub fn svg(&self) -> String {
        svg::board_with_fouls(&self.0)
    }

    pub fn copy(&self) -> Self {
        Self(self.0.clone())
    }

    pub fn network_file(&self) -> String {
        embedded::network_file(self.0.rule()).to_owned()
    }

    /// It must come before the first search under this game's rule.
    pub fn supply_network(&self, bytes: &[u8]) -> Result<()> {
        Ok(embedded::supply_network(self.0.rule(), bytes)?)
    }
}

#[wasm_bindgen]
pub struct RawEngine(Engine);

#[wasm_bindgen]
impl RawEngine {
    #[wasm_bindgen(constructor)]
    pub fn new(level: f64, seed: Option<f64>, memory_mb: Option<f64>) -> Result<Self> {
        Ok(Self(Settings { level, seed, threads: 1.0, memory_mb }.apply(Engine::new())?))
    }

    pub fn analyze(
        &mut self,
        game: &RawGame,
        nodes: Option<f64>,
        time: Option<f64>,
        depth: Option<f64>,
        lines: f64,
    ) -> Result<String> {
        Ok(search::analyze(&mut self.0, &game.0, Effort { nodes, time, depth }, lines, &mut || false)?)
    }

    pub fn best_move(
        &mut self,
        game: &RawGame,
        nodes: Option<f64>,
        time: Option<f64>,
        depth: Option<f64>,
    ) -> Result<String> {
        Ok(search::best_move(&mut self.0, &game.0, Effort { nodes, time, depth }, &mut || false)?)
    }

    pub fn solve(
        &mut self,
        game: &RawGame,
        nodes: Option<f64>,
        time: Option<f64>,
        goal: &str,
        is_vcf: bool,
    ) -> Result<String> {
        let effort = Effort { nodes, time, depth: None };
        Ok(search::solve(&mut self.0, &game.0, effort, goal, is_vcf, &mut || false)?)
    }

    pub fn predict(&self, game: &RawGame) -> Result<String> {
        Ok(search::predict(&self.0, &game.0)?)
    }
}
