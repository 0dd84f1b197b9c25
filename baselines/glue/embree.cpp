// Embree's occlusion queries, for src/embree.rs.

#include <cstdint>
#include <cstring>

#include <embree3/rtcore.h>

struct Bundle {
  float eye[3], x[8], y[8], z[8];
  uint8_t wanted;
};

extern "C" RTCScene embree_open(const float *corners, size_t triangles, bool robust) {
  RTCDevice device = rtcNewDevice("threads=1");
  if (!device) return nullptr;
  RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  void *vertices =
      rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3, 12, 3 * triangles);
  auto *indices = static_cast<uint32_t *>(
      rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, 12, triangles));
  if (!vertices || !indices) return nullptr;
  std::memcpy(vertices, corners, 36 * triangles);
  for (uint32_t index = 0; index < 3 * triangles; index++) indices[index] = index;
  rtcCommitGeometry(mesh);

  RTCScene scene = rtcNewScene(device);
  rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
  rtcSetSceneFlags(scene, robust ? RTC_SCENE_FLAG_ROBUST : RTC_SCENE_FLAG_NONE);
  rtcAttachGeometry(scene, mesh);
  rtcCommitScene(scene);
  rtcReleaseGeometry(mesh);
  rtcReleaseDevice(device);
  return scene;
}

extern "C" void embree_close(RTCScene scene) { rtcReleaseScene(scene); }

extern "C" void embree_rays(RTCScene scene, const Bundle *bundles, size_t count, uint8_t *clear) {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  for (const Bundle *b = bundles; b < bundles + count; b++, clear++) {
    *clear = 0;
    for (int lane = 0; lane < 8; lane++) {
      if (!(b->wanted >> lane & 1)) continue;
      RTCRay ray{b->eye[0], b->eye[1], b->eye[2], 0, b->x[lane], b->y[lane], b->z[lane], 0, 1, ~0u, 0, 0};
      rtcOccluded1(scene, &context, &ray);
      *clear |= (ray.tfar >= 0) << lane;
    }
  }
}

extern "C" void embree_packets(RTCScene scene, const Bundle *bundles, size_t count, uint8_t *clear) {
  RTCIntersectContext context;
  rtcInitIntersectContext(&context);
  context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
  for (const Bundle *b = bundles; b < bundles + count; b++, clear++) {
    alignas(32) int valid[8];
    RTCRay8 rays{};
    for (int lane = 0; lane < 8; lane++) {
      valid[lane] = -(b->wanted >> lane & 1);
      rays.org_x[lane] = b->eye[0], rays.org_y[lane] = b->eye[1], rays.org_z[lane] = b->eye[2];
      rays.dir_x[lane] = b->x[lane], rays.dir_y[lane] = b->y[lane], rays.dir_z[lane] = b->z[lane];
      rays.tfar[lane] = 1, rays.mask[lane] = ~0u;
    }
    rtcOccluded8(valid, scene, &context, &rays);
    *clear = 0;
    for (int lane = 0; lane < 8; lane++) *clear |= (rays.tfar[lane] >= 0) << lane & b->wanted;
  }
}
