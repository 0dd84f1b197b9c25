// Detour's path queries on one tile of given polygons, for src/detour.rs.

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include <recastnavigation/DetourCommon.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>

struct Tile {
  const float *vertices;
  const uint16_t *polygons;
  const uint8_t *polygon_areas;
  const float *links;
  const uint8_t *link_areas;
  const float *area_costs;
  int vertex_count, polygon_count, link_count;
  float reach[3];
};

struct Detour {
  dtNavMesh mesh;
  dtNavMeshQuery query;
  dtQueryFilter filter;
  float reach[3];
  std::vector<dtPolyRef> corridor;
};

extern "C" Detour *detour_open(const Tile *tile) {
  dtNavMeshCreateParams params{};
  dtVcopy(params.bmin, tile->vertices), dtVcopy(params.bmax, tile->vertices);
  for (int i = 0; i < tile->vertex_count; i++)
    dtVmin(params.bmin, tile->vertices + 3 * i), dtVmax(params.bmax, tile->vertices + 3 * i);
  params.cs = params.ch = dtVdist(params.bmin, params.bmax) / 60000;
  std::vector<uint16_t> cells(3 * tile->vertex_count);
  for (size_t i = 0; i < cells.size(); i++)
    cells[i] = (tile->vertices[i] - params.bmin[i % 3]) / params.cs + 0.5f;

  const int nodes = tile->polygon_count + tile->link_count;
  const std::vector<uint16_t> walkable(nodes, 1);
  const std::vector<float> radii(tile->link_count, tile->reach[0]);
  const std::vector<uint8_t> one_way(tile->link_count, 0);
  params.verts = cells.data(), params.vertCount = tile->vertex_count;
  params.polys = tile->polygons, params.polyCount = tile->polygon_count;
  params.polyAreas = tile->polygon_areas, params.polyFlags = walkable.data();
  params.nvp = DT_VERTS_PER_POLYGON;
  params.offMeshConVerts = tile->links, params.offMeshConCount = tile->link_count;
  params.offMeshConAreas = tile->link_areas, params.offMeshConFlags = walkable.data();
  params.offMeshConRad = radii.data(), params.offMeshConDir = one_way.data();
  params.walkableClimb = tile->reach[1];
  params.buildBvTree = true;

  auto detour = std::make_unique<Detour>();
  unsigned char *data;
  int size;
  if (!dtCreateNavMeshData(&params, &data, &size) ||
      dtStatusFailed(detour->mesh.init(data, size, DT_TILE_FREE_DATA)) ||
      dtStatusFailed(detour->query.init(&detour->mesh, std::clamp(nodes, 64, 65535))))
    return nullptr;
  // The builder takes only whole cells, so the exact vertices go in afterwards.
  std::copy_n(tile->vertices, cells.size(), detour->mesh.getTileAt(0, 0, 0)->verts);
  for (int area = 0; area < DT_MAX_AREAS; area++)
    detour->filter.setAreaCost(area, tile->area_costs[area]);
  dtVcopy(detour->reach, tile->reach);
  detour->corridor.resize(nodes);
  return detour.release();
}

extern "C" void detour_close(Detour *detour) { delete detour; }

// Returns how many corners it wrote, which is 0 unless the path is complete.
extern "C" int detour_path(Detour *d, const float *from, const float *to, float *corners, int room) {
  dtPolyRef first = 0, last = 0;
  float start[3], end[3];
  int polygons = 0, count = 0;
  d->query.findNearestPoly(from, d->reach, &d->filter, &first, start);
  d->query.findNearestPoly(to, d->reach, &d->filter, &last, end);
  d->query.findPath(first, last, start, end, &d->filter, d->corridor.data(), &polygons,
                    d->corridor.size());
  if (polygons > 0 && d->corridor[polygons - 1] == last)
    d->query.findStraightPath(start, end, d->corridor.data(), polygons, corners, nullptr, nullptr,
                              &count, room);
  return count;
}
