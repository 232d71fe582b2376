#include "render/export/plotter/plotter.hpp"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>
#include <vector>

#include "render/export/plotter/overlaps.hpp"
#include "render/mesh/collinear_merger.hpp"
#include "render/view/colour_conversion.hpp"
#include "render/view/print_colour_map.hpp"

namespace frond {
namespace {

// Returns the visible centre lines and outlines in word order, without depth.
std::vector<PlotterEdge> read_plotter_edges(DeviceContext& device, const PrimitiveStream& primitives,
                                            const RenderParameters& parameters, const SvgGrid& grid) {
  std::vector<PlotterEdge> edges;
  const auto add_edge = [&](Vector from, Vector to, Vector direction, Colour colour) {
    Line line{grid.to_grid(from), grid.to_grid(to)};
    const glm::dvec2 grid_direction(direction.x, -direction.y);
    if (glm::dot(grid_direction, grid_direction) > 0 && grid.clip_line(line, 0))
      edges.push_back({line.from, line.to, glm::normalize(grid_direction), colour});
  };
  read_merged_primitives(device, primitives, parameters, [&](const StyledPrimitive& styled) {
    const Primitive& primitive = styled.primitive;
    if (primitive.shape == PrimitiveShape::line) {
      add_edge(to_vector(primitive.start), to_vector(primitive.start) + to_vector(primitive.step),
               styled.direction, styled.colour);
      return;
    }
    const Polygon polygon = primitive.shape == PrimitiveShape::polygon
                                ? make_polygon(primitive.vertices)
                                : make_disc_polygon(styled, parameters.camera);
    if (polygon.size() < 3) return;
    for (Vector previous = polygon.back(); const Vector& vertex : polygon) {
      add_edge(previous, vertex, vertex - previous, styled.colour);
      previous = vertex;
    }
  });
  return edges;
}

struct ColourUsage {
  Vector colour{};
  double length = 0;  // total of the edges of this colour
  double squared_error = std::numeric_limits<double>::max();
  std::size_t pen = 0;
};

using ColourUsageMap = std::map<std::uint32_t, ColourUsage>;

void assign_if_nearer(ColourUsageMap& usages, std::size_t pen, Vector colour) {
  for (auto& [key, usage] : usages) {
    const double squared_error = glm::dot(usage.colour - colour, usage.colour - colour);
    if (squared_error < usage.squared_error) usage = {usage.colour, usage.length, squared_error, pen};
  }
}

// Each new pen is the colour with the largest length-weighted error under the previous pens.
std::vector<Vector> choose_initial_pens(ColourUsageMap& usages, std::size_t max_pens) {
  std::vector<Vector> pens;
  while (pens.size() < std::min(max_pens, usages.size())) {
    const auto get_priority = [&](const auto& entry) {
      return entry.second.length * (pens.empty() ? 1 : entry.second.squared_error);
    };
    pens.push_back(std::ranges::max_element(usages, {}, get_priority)->second.colour);
    assign_if_nearer(usages, pens.size() - 1, pens.back());
  }
  return pens;
}

// One iteration of Lloyd's k-means algorithm.
void run_lloyd_iteration(ColourUsageMap& usages, std::vector<Vector>& pens) {
  std::vector<Vector> sums(pens.size());
  std::vector<double> lengths(pens.size());
  for (auto& [key, usage] : usages) {
    sums[usage.pen] += usage.length * usage.colour;
    lengths[usage.pen] += usage.length;
    usage = {usage.colour, usage.length};
  }
  for (std::size_t pen = 0; pen < pens.size(); ++pen) {
    if (lengths[pen] > 0) pens[pen] = glm::round(sums[pen] / lengths[pen]);
    assign_if_nearer(usages, pen, pens[pen]);
  }
}

// Quantises the colours of `edges` to at most `max_pens`, exactly if there are no more than that, and darkens
// those invisible on white. Returns the pen colours, lightest first.
std::vector<Colour> choose_pens(std::span<PlotterEdge> edges, std::size_t max_pens) {
  ColourUsageMap usages;
  for (const PlotterEdge& edge : edges) {
    ColourUsage& usage = usages[pack_colour(edge.colour)];
    usage.colour = get_channels(edge.colour);
    usage.length += glm::distance(edge.from, edge.to);
  }
  std::vector<Vector> pens = choose_initial_pens(usages, max_pens);
  constexpr int iteration_count = 12;
  for (int iteration = 0; iteration < iteration_count; ++iteration) run_lloyd_iteration(usages, pens);

  std::vector<Colour> used_pens;
  for (PlotterEdge& edge : edges) {
    edge.colour = make_colour(pens[usages[pack_colour(edge.colour)].pen]);
    if (std::ranges::find(used_pens, edge.colour) == used_pens.end()) used_pens.push_back(edge.colour);
  }
  // Plotters draw no fills, so a colour that was visible only over a fill must be darkened too. Assuming a
  // black background does that.
  const PrintColourMap print_colours(used_pens, Colour{0, 0, 0});
  for (PlotterEdge& edge : edges) edge.colour = print_colours.get_replacement(edge.colour);
  for (Colour& pen : used_pens) pen = print_colours.get_replacement(pen);
  std::ranges::stable_sort(used_pens, std::greater(),
                           [](Colour colour) { return colour.red + colour.green + colour.blue; });
  return used_pens;
}

}  // namespace

void generate_plotter_layers(DeviceContext& device, const PrimitiveStream& primitives,
                             const RenderParameters& parameters, const SvgGrid& grid, std::size_t max_pens,
                             const PlotterLayerCallback& on_layer) {
  // The float rounding error, clamped between 0.25 grid units and one pixel.
  const double tolerance =
      std::min(std::max(estimate_rounding_error(parameters.bounds) * grid.get_scale(), 0.25),
               grid.get_units_per_pixel());
  std::vector<PlotterEdge> edges = read_plotter_edges(device, primitives, parameters, grid);
  device.report_progress({"removing overlaps", std::nullopt});
  edges = remove_overlaps(edges, tolerance);

  for (const Colour pen : choose_pens(edges, max_pens)) {
    device.report_progress({"joining strokes", std::nullopt});
    std::vector<Polyline> strokes = build_strokes(edges, pen, tolerance);
    device.report_progress({"ordering strokes", std::nullopt});
    on_layer(pen, order_strokes(std::move(strokes)));
  }
}

}  // namespace frond
