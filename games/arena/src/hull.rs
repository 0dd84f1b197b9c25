//! The upright capsule that a body fills.

use glam::{Vec3, Vec3Swizzles};
use hindbrain_level::Bounds;
use parry3d::{
    query::{Ray, RayCast},
    shape::Capsule,
};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Hull {
    pub feet: Vec3,
    pub radius: f32,
    pub height: f32,
}

impl Hull {
    pub fn at(self, feet: Vec3) -> Self {
        Self { feet, ..self }
    }

    pub fn middle(self) -> Vec3 {
        self.feet + Vec3::Y * (self.height / 2.0)
    }

    /// Half the straight part. A body wider than it is tall is a ball.
    fn half_spine(self) -> f32 {
        (self.height / 2.0 - self.radius).max(0.0)
    }

    /// The nearest point of the body, which is `point` itself if that is inside.
    pub fn nearest(self, point: Vec3) -> Vec3 {
        let (middle, half) = (self.middle(), self.half_spine());
        let spine = middle + Vec3::Y * (point.y - middle.y).max(-half).min(half);
        spine + (point - spine).clamp_length_max(self.radius)
    }

    /// The share of `travel` after which a ball from `from` touches the body; 0 if it starts inside.
    pub fn struck(self, from: Vec3, travel: Vec3, ball_radius: f32) -> Option<f32> {
        Capsule::new_y(self.half_spine(), self.radius + ball_radius).cast_local_ray(
            &Ray::new(from - self.middle(), travel),
            1.0,
            true,
        )
    }

    /// How far the two must move apart on the level before they only touch.
    pub fn overlap(self, other: Self) -> f32 {
        let offset = self.middle() - other.middle();
        let gap = (offset.y.abs() - self.half_spine() - other.half_spine()).max(0.0);
        let both = self.radius + other.radius;
        (both * both - gap * gap).max(0.0).sqrt() - offset.xz().length()
    }

    /// Whether anything within `reach` of the line from feet to head, on the level, is in the box.
    pub fn reaches(self, bounds: Bounds, reach: f32) -> bool {
        const CONTACT_M: f32 = 0.01;
        let centre = self.feet.xz();
        self.feet.y <= bounds.max.y + CONTACT_M
            && self.feet.y + self.height >= bounds.min.y
            && centre.max(bounds.min.xz()).min(bounds.max.xz()).distance_squared(centre)
                <= reach * reach
    }
}
