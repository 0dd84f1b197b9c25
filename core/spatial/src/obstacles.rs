//! What stands in one match, beyond the shared triangles: shut doors, barricades, smoke, fog,
//! movers and pieces.

use std::sync::Arc;

use glam::Vec3;
use hindbrain_model::{
    Aabb, Capsule, Door, Fog, MoverState, Overlay, Parts, Smoke, Trace, nearest_on_segment,
};

use crate::{
    Scene,
    boxes::Boxes,
    rays::{Blockers, Bundle},
    scene::{Fittings, Layer, MoverShape, SIGHT, ray},
    walls::Walls,
};

/// It holds nothing for each door, so a match's doors cost it neither memory nor time to change.
#[derive(Default)]
pub struct Obstacles {
    pub(crate) overlay: Arc<Overlay>,
    fittings: Arc<Fittings>,
    pieces: Boxes<Arc<Scene>>,
    pub(crate) movers: Boxes<Placed>,
    smoke: Boxes<Smoke>,
    fog: Boxes<Fog>,
    barricades: Boxes<Aabb>,
    is_in_use: bool,
}

pub(crate) struct Placed {
    pub shape: Arc<MoverShape>,
    pub state: MoverState,
}

impl Placed {
    pub fn reach(&self, layer: Layer, trace: &Trace) -> f32 {
        let [from, to] = [trace.from, trace.to].map(|end| self.state.pose.to_local(end));
        layer(&self.shape.layers).reach(&Trace { from, to, ..*trace })
    }
}

impl Obstacles {
    pub fn new(scene: &Scene, overlay: &Arc<Overlay>) -> Self {
        let mut obstacles = Self { fittings: Arc::clone(&scene.fittings), ..Self::default() };
        obstacles.update(scene, overlay);
        obstacles.place_movers();
        obstacles
    }

    pub fn overlay(&self) -> &Arc<Overlay> {
        &self.overlay
    }

    /// `scene` is the one that it was made with.
    pub fn update(&mut self, scene: &Scene, overlay: &Arc<Overlay>) {
        let before = std::mem::replace(&mut self.overlay, Arc::clone(overlay));
        let present = &overlay.pieces.present;
        let has_new_pieces = before.pieces != overlay.pieces && before.pieces.present != *present;
        if has_new_pieces {
            self.pieces = present.iter().map(|it| (it.bounds, scene.of_piece(it))).collect();
        }
        if has_new_pieces || before.movers != overlay.movers {
            self.place_movers();
        }
        if before.smoke != overlay.smoke {
            let bounds = |cloud: &Smoke| Aabb::around(cloud.centre, Vec3::splat(cloud.radius));
            self.smoke.refill(overlay.smoke.iter().map(|cloud| (bounds(cloud), *cloud)));
        }
        if before.fog != overlay.fog {
            self.fog = overlay.fog.iter().map(|fog| (fog.bounds, *fog)).collect();
        }
        if before.blocked != overlay.blocked {
            let solid = overlay.blocked.iter().filter(|area| area.solid);
            self.barricades = solid.map(|area| (area.bounds, area.bounds)).collect();
        }
        self.is_in_use = !(overlay.blocked.is_empty()
            && overlay.smoke.is_empty()
            && overlay.fog.is_empty()
            && present.is_empty()
            && self.fittings.doors.all().is_empty()
            && self.fittings.movers.is_empty());
    }

    fn place_movers(&mut self) {
        let of_pieces = self.pieces.all().iter().map(|piece| &piece.fittings);
        let shapes = of_pieces.chain([&self.fittings]).flat_map(|fittings| &fittings.movers);
        let place = |shape: &Arc<MoverShape>| {
            let state = shape.timetable.state(&self.overlay)?;
            let bounds = state.pose.bounds(shape.timetable.bounds).grown(Vec3::splat(0.01));
            Some((bounds, Placed { shape: Arc::clone(shape), state }))
        };
        self.movers.refill(shapes.filter_map(place));
    }

    pub(crate) fn is_empty(&self) -> bool {
        !self.is_in_use
    }

    fn pieces_along(&self, trace: &Trace) -> impl Iterator<Item = &Scene> + use<'_> {
        self.pieces.along(trace.from, trace.to, trace.radius + 0.01).map(|piece| &**piece)
    }

    fn fittings_along(&self, trace: &Trace) -> impl Iterator<Item = &Fittings> + use<'_> {
        self.pieces_along(trace).map(|piece| &*piece.fittings).chain([&*self.fittings])
    }

    pub(crate) fn shut_doors(&self, trace: Trace) -> impl Iterator<Item = &Door> {
        let doors = self
            .fittings_along(&trace)
            .flat_map(move |fittings| fittings.doors.along(trace.from, trace.to, trace.radius));
        doors.filter(|door| !self.overlay.is_open(door.id))
    }

    /// The boxes of water within `radius` of a point.
    pub(crate) fn water(&self, point: Vec3, radius: f32) -> impl Iterator<Item = Aabb> {
        let fittings = self.fittings_along(&Trace { from: point, to: point, radius });
        fittings.flat_map(move |fittings| fittings.water.along(point, point, radius)).copied()
    }

    /// Whether a body of this size is in a hazard or on one.
    pub(crate) fn hurts(&self, scene: &Scene, feet: Vec3, radius: f32, height: f32) -> bool {
        let min = feet - Vec3::new(radius, 0.02, radius);
        let body = Aabb { min, max: feet + Vec3::new(radius, 0.9 * height, radius) };
        self.pieces.overlapping(body).map(|piece| &**piece).chain([scene]).any(|scene| {
            scene.fittings.hazards.overlapping(body).next().is_some()
                || !scene.hazards.is_clear(feet + Vec3::Y * 0.2, feet - Vec3::Y * 0.1)
        })
    }

    /// The level's walls, and those of the pieces that may be near a segment.
    pub(crate) fn walls<'a>(&'a self, scene: &'a Scene, near: &Trace) -> Walls<'a> {
        self.pieces_along(near).chain([scene]).map(|scene| &*scene.layers.walls).collect()
    }

    /// How much of a path is clear of them all but smoke and fog, from 0 to 1.
    #[inline]
    pub(crate) fn reach(&self, layer: Layer, trace: &Trace) -> f32 {
        if self.is_empty() {
            return 1.0;
        }
        let pieces = self.pieces_along(trace).map(|piece| layer(&piece.layers).reach(trace));
        pieces.fold(self.reach_of_fittings(layer, trace), f32::min)
    }

    fn reach_of_fittings(&self, layer: Layer, trace: &Trace) -> f32 {
        let Trace { from, to, radius } = *trace;
        let entries =
            self.boxes(trace).filter_map(|it| it.grown(Vec3::splat(radius)).entry(from, to));
        let movers = self.movers.along(from, to, radius).map(|mover| mover.reach(layer, trace));
        entries.chain(movers).fold(1.0, f32::min)
    }

    /// The solid boxes that may be in the way.
    fn boxes(&self, trace: &Trace) -> impl Iterator<Item = Aabb> {
        let doors = self.shut_doors(*trace).filter(|door| door.leaves.is_empty());
        let barricades = self.barricades.along(trace.from, trace.to, trace.radius);
        doors.map(|door| door.bounds).chain(barricades.copied())
    }

    fn is_smoky(&self, &Trace { from, to, radius }: &Trace) -> bool {
        self.smoke.along(from, to, radius).any(|cloud| {
            nearest_on_segment(cloud.centre, from, to).distance(cloud.centre)
                < cloud.radius + radius
        })
    }

    fn is_clouded(&self, from: Vec3, to: Vec3) -> bool {
        self.is_smoky(&ray(from, to))
            || self.fog.along(from, to, 0.0).map(|fog| fog.opacity(from, to)).sum::<f32>() >= 1.0
    }

    pub(crate) fn hide(&self, from: Vec3, to: Vec3) -> bool {
        self.is_in_use && (self.is_clouded(from, to) || self.reach(SIGHT, &ray(from, to)) < 1.0)
    }

    /// Takes from a bundle the rays that they block.
    pub(crate) fn obscure(&self, bundle: &mut Bundle, body: &Capsule) {
        let beam @ Trace { from, to, radius } =
            Trace { from: bundle.eye, to: body.centre(), radius: body.reach() };
        for piece in self.pieces_along(&beam) {
            let mut own = [Bundle::new(from, bundle.outline, bundle.clear, Blockers::default())];
            piece.layers.sight.cast(&mut own);
            bundle.clear = own[0].clear;
        }
        let mut clouds = self.smoke.along(from, to, radius).peekable();
        let is_near = clouds.peek().is_some();
        // One cloud often hides the whole body.
        let hides_all = |cloud: &Smoke| {
            nearest_on_segment(cloud.centre, from, to).distance(cloud.centre) + radius + body.radius
                < cloud.radius
        };
        if clouds.any(hides_all) {
            bundle.clear = Parts::NONE;
            return;
        }
        let is_near = is_near
            || (self.boxes(&beam).chain(self.fog.along(from, to, radius).map(|fog| fog.bounds)))
                .any(|it| it.grown(Vec3::splat(radius)).entry(from, to).is_some())
            || self.movers.along(from, to, radius).next().is_some();
        for part in bundle.clear.iter().filter(|_| is_near) {
            let line = ray(from, from + bundle.outline.to(part));
            let is_hidden =
                self.is_clouded(from, line.to) || self.reach_of_fittings(SIGHT, &line) < 1.0;
            bundle.clear.0 &= !(u8::from(is_hidden) << part as u8);
        }
    }
}
