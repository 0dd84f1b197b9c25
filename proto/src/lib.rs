//! Hindbrain's protocol, and the code generated from it.

/// What a game and Hindbrain exchange.
#[allow(clippy::large_enum_variant, reason = "generated")]
pub mod v1 {
    tonic::include_proto!("hindbrain.v1");

    impl From<[f32; 3]> for Vec3 {
        fn from([x, y, z]: [f32; 3]) -> Self {
            Self { x, y, z }
        }
    }

    impl From<Vec3> for [f32; 3] {
        fn from(vector: Vec3) -> Self {
            [vector.x, vector.y, vector.z]
        }
    }
}

/// What Hindbrain's own services exchange. It is not a stable interface.
#[doc(hidden)]
pub mod cluster {
    #[allow(clippy::large_enum_variant, reason = "generated")]
    pub mod v1 {
        tonic::include_proto!("hindbrain.cluster.v1");
    }
}

/// What a recording holds.
pub mod recording {
    #[allow(clippy::large_enum_variant, reason = "generated")]
    pub mod v1 {
        tonic::include_proto!("hindbrain.recording.v1");
    }
}

/// Every file's descriptor, for gRPC reflection.
pub const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));
