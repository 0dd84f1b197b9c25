//! Where an unseen body may have got to.

use std::{
    cell::Cell,
    collections::{BTreeMap, BTreeSet},
};

use glam::Vec3;
use hindbrain_model::{Aabb, Hideout, Spread};

use super::Planner;
use crate::{Spot, exposure::Tolls, nav::QueryFilter};

const SPACING_M: f32 = 2.5;
const MOST_HIDEOUTS: usize = 256;
/// Places are not met in order of cost, so more are gathered than are kept.
const MOST_GATHERED: usize = 4 * MOST_HIDEOUTS;
const MOST_TRIED: usize = 4000;

impl Planner<'_> {
    /// The cheapest to get to first.
    pub fn hideouts(&mut self, query: &Spread) -> Vec<Hideout> {
        let Some(start) = self.start(query.from) else { return Vec::new() };
        let (mesh, watcher) = (self.mesh, [query.watcher]);
        let exposure = self.exposure(&watcher);
        let (tolls, screen) = (Tolls::default(), Cell::default());
        let is_seen = |feet: Vec3| exposure.covers_ground(&query.watcher, feet, &screen);
        let filter = QueryFilter {
            access: Some(self.access()),
            exposure: Some(exposure),
            ..QueryFilter::within(query.within_m)
        };
        let near = Aabb::around(start.at, Vec3::splat(query.within_m));
        let (mut found, mut tried) = (Vec::new(), BTreeSet::new());
        let mut ways_in = BTreeMap::<u32, Vec3>::new();
        self.search.flood(mesh, start, filter, |polygon, node| {
            let inherited = ways_in.get(&node.parent).copied().filter(|_| !is_seen(node.at));
            let way_in = *ways_in.entry(polygon).or_insert(inherited.unwrap_or(node.at));
            mesh.sample(polygon, near, SPACING_M, |Spot { at, .. }| {
                // The two sides of a thin wall are near together, so each polygon has its own.
                let cell = (at / (0.8 * SPACING_M)).round().as_ivec3().to_array();
                let metres = node.cost + node.at.distance(at);
                if metres <= query.within_m && tried.insert((polygon, cell)) && !is_seen(at) {
                    let metres = metres + exposure.toll(&tolls, node.at, at);
                    found.push(Hideout { at, metres, way_in });
                }
            });
            found.len() >= MOST_GATHERED || tried.len() >= MOST_TRIED
        });
        found.sort_by(|a, b| a.metres.total_cmp(&b.metres));
        self.thin_out(found)
    }

    /// Leaves out each that is beside an earlier one, with nothing between.
    fn thin_out(&self, found: Vec<Hideout>) -> Vec<Hideout> {
        let mut kept: Vec<Hideout> = Vec::new();
        let waist = Vec3::Y * (self.mesh.walker.height / 2.0);
        for hideout in found {
            let is_beside = |other: &Hideout| {
                other.at.distance(hideout.at) < 0.7 * SPACING_M
                    && self.can_shoot(other.at + waist, hideout.at + waist)
            };
            if kept.len() < MOST_HIDEOUTS && !kept.iter().any(is_beside) {
                kept.push(hideout);
            }
        }
        kept
    }
}
