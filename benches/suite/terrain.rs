//! Gardens to measure on, the same on every machine.

use gridcomb::{Grid, Neighborhood, Pos, Wrap};

pub const LAKE: u8 = 0;
pub const LAND: u8 = 1;
pub const SITE: u8 = 2;

#[derive(Clone, Copy, Debug)]
pub enum Terrain {
    Open,
    Lakes,
    Corridor,
    Maze,
    /// Noise that a cellular automaton has smoothed.
    Cave,
}

/// Knuth's 64-bit linear congruential generator.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, bound: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }
}

impl Terrain {
    pub fn garden(self, side: usize, sites: usize) -> Grid<u8> {
        self.seeded_garden(side, sites, 18809)
    }

    pub fn seeded_garden(self, side: usize, sites: usize, seed: u64) -> Grid<u8> {
        let mut random = Random(seed);
        let is_land = |Pos { row, col }| match self {
            Self::Open => true,
            Self::Lakes => random.below(5) != 0,
            Self::Corridor => row % 2 == 0 || col == if row % 4 == 1 { side - 1 } else { 0 },
            Self::Cave => random.below(100) >= 45,
            Self::Maze => row + col == 0,
        };
        let mut soil =
            Grid::from_fn(side, side, is_land).unwrap().map(|&land| if land { LAND } else { LAKE });
        if matches!(self, Self::Maze) {
            dig_maze(&mut soil, &mut random);
        }
        for _ in (0..4).filter(|_| matches!(self, Self::Cave)) {
            let around = |pos| {
                soil.neighbors_in(pos, &Neighborhood::Eight, Wrap::None).unwrap().chain([pos])
            };
            let is_land = |pos| around(pos).filter(|&cell| soil[cell] == LAND).count() >= 5;
            soil = Grid::from_fn(side, side, |pos| if is_land(pos) { LAND } else { LAKE }).unwrap();
        }
        let mut land: Vec<Pos> = soil.positions(|&s| s == LAND).collect();
        for _ in 0..sites {
            soil[land.swap_remove(random.below(land.len()))] = SITE;
        }
        soil
    }
}

/// A random depth-first spanning tree of the cells in even rows and columns.
fn dig_maze(soil: &mut Grid<u8>, random: &mut Random) {
    let mut trail = vec![Pos::new(0, 0)];
    while let Some(&room) = trail.last() {
        let beyond = |door: Pos| Pos::new(2 * door.row - room.row, 2 * door.col - room.col);
        let doors: Vec<Pos> =
            soil.neighbors(room).filter(|&door| soil.get(beyond(door)) == Some(&LAKE)).collect();
        if doors.is_empty() {
            trail.pop();
        } else {
            let door = doors[random.below(doors.len())];
            (soil[door], soil[beyond(door)]) = (LAND, LAND);
            trail.push(beyond(door));
        }
    }
}
