//! Typed handles, by which a mind finds the answers to its own queries among a tick's.

use std::{fmt, marker::PhantomData};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    Answers, Distances, Hideout, Lob, Position, PositionQuery, Questions, Route, RouteQuery,
    Sightlines, Spread, SurfaceMove, Survey, ThrowQuery, Trace, WayIn, WaysIn,
};

/// Something that can be asked of geometry.
pub trait Query: Sized {
    type Answer;

    #[doc(hidden)]
    fn asked(questions: &mut Questions) -> &mut Vec<Self>;

    #[doc(hidden)]
    fn answered(answers: &Answers) -> &[Self::Answer];
}

macro_rules! queries {
    ($($query:ty => $answer:ty, $($group:ident)? / $list:ident;)*) => {
        $(impl Query for $query {
            type Answer = $answer;

            #[inline]
            fn asked(questions: &mut Questions) -> &mut Vec<Self> {
                &mut questions$(.$group)?.$list
            }

            #[inline]
            fn answered(answers: &Answers) -> &[$answer] {
                &answers$(.$group)?.$list
            }
        })*

        impl Answers {
            /// Becomes the answers to the queries that had been asked at `mark`.
            pub fn copy_up_to(&mut self, all: &Self, mark: Watermark) {
                self.clear();
                $(self$(.$group)?.$list.extend(all$(.$group)?.$list.iter().take(mark.$list).cloned());)*
            }
        }

        /// How many queries of each kind had been asked at some point in a tick.
        #[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
        pub struct Watermark {
            $($list: usize,)*
        }

        impl Questions {
            pub fn watermark(&self) -> Watermark {
                Watermark { $($list: self$(.$group)?.$list.len(),)* }
            }
        }
    };
}

queries! {
    Trace => f32, / traces;
    SurfaceMove => Vec3, / surface_moves;
    RouteQuery => Route, / routes;
    Survey => Distances, / surveys;
    PositionQuery => Option<Position>, tactical / positions;
    Spread => Vec<Hideout>, tactical / spreads;
    Sightlines => Vec<bool>, tactical / sightlines;
    WaysIn => Vec<WayIn>, tactical / ways_in;
    ThrowQuery => Option<Lob>, tactical / throws;
}

/// Names the queries of one kind that were asked together, in one tick.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Handle<Q> {
    start: u32,
    end: u32,
    #[serde(skip)]
    kind: PhantomData<fn() -> Q>,
}

impl<Q> Clone for Handle<Q> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Q> Copy for Handle<Q> {}

impl<Q> fmt::Debug for Handle<Q> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.start..self.end).fmt(formatter)
    }
}

impl Questions {
    #[inline]
    pub fn ask<Q: Query>(&mut self, query: Q) -> Handle<Q> {
        self.ask_all([query])
    }

    #[inline]
    pub fn ask_all<Q: Query>(&mut self, queries: impl IntoIterator<Item = Q>) -> Handle<Q> {
        let asked = Q::asked(self);
        let start = asked.len() as u32;
        asked.extend(queries);
        Handle { start, end: asked.len() as u32, kind: PhantomData }
    }
}

impl Answers {
    /// The answer to the first query of a handle. `None` if geometry gave none.
    #[inline]
    pub fn get<Q: Query>(&self, handle: Handle<Q>) -> Option<&Q::Answer> {
        self.get_all(handle)?.first()
    }

    /// One for each query of a handle. `None` if geometry gave none.
    #[inline]
    pub fn get_all<Q: Query>(&self, handle: Handle<Q>) -> Option<&[Q::Answer]> {
        Q::answered(self).get(handle.start as usize..handle.end as usize)
    }
}
