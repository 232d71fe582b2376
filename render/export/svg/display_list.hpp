#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "render/export/svg/path_writer.hpp"
#include "render/export/svg_grid.hpp"

namespace frond {

// Identifies a shape in one of several display lists.
struct ShapeReference {
  std::uint32_t sort_key = 0;  // from its depth
  std::uint32_t list_index = 0;
  std::uint32_t shape_index = 0;
};

// Strokes and fills to be written, in insertion order. Positions and sizes are in grid units.
class SvgDisplayList {
 public:
  // Clears the list and keeps its capacity. Must be called before any other method.
  void reset(const SvgGrid& grid);

  // Adds a stroke with round caps. `line` must already be clipped.
  void add_stroke(const Line& line, double width, Colour colour, double depth);
  // Adds the visible part of `polygon`, filled by the even-odd rule.
  void add_fill(Polygon polygon, Colour colour, double depth);

  void copy_shapes(std::span<const SvgDisplayList> display_lists, std::span<const ShapeReference> shapes);
  void reserve(std::size_t extra_count) { shapes_.reserve(shapes_.size() + extra_count); }

  [[nodiscard]] std::size_t size() const { return shapes_.size(); }
  [[nodiscard]] std::uint32_t get_sort_key(std::size_t index) const { return shapes_[index].sort_key; }

  // Groups shapes by style. The list holds `fraction` of all shapes; to stay within that fraction of the path
  // limit, shapes of a few pixels may be reordered even if they overlap.
  void reorder_shapes(double fraction);
  void write_paths(SvgPathWriter& paths) const;

 private:
  // An `even_odd_fill` may intersect itself. It needs its own path, since under the even-odd rule any other
  // shape in the path would cut a hole.
  enum class PaintKind : std::uint8_t { stroke, fill, even_odd_fill };

  // Shapes of one style can share a path.
  struct PaintStyle {
    PaintKind kind = PaintKind::stroke;
    Colour colour;
    float width = 0;

    bool operator==(const PaintStyle&) const = default;
  };

  struct Shape {
    std::uint32_t style_index = 0;
    std::uint32_t sort_key = 0;  // the depth key, later the batch index
    GridPoint from;              // a stroke's end points, or a fill's bounding box
    GridPoint to;
    std::uint32_t fill_index = 0;  // into `fill_starts_`
  };

  [[nodiscard]] std::span<const GridPoint> get_vertices(const Shape& shape) const;
  std::uint32_t intern_style(const PaintStyle& style);
  template <class Key>
  void sort_by(std::span<Shape> shapes, std::size_t key_count, const Key& key);
  [[nodiscard]] double count_style_changes() const;
  [[nodiscard]] bool is_small_shape(const Shape& shape) const;
  void group_by_style();
  void group_small_shapes(std::size_t window);

  const SvgGrid* grid_ = nullptr;
  std::vector<Shape> shapes_;
  std::vector<GridPoint> vertices_;
  std::vector<std::size_t> fill_starts_;  // offsets into `vertices_`, plus the final end
  std::vector<PaintStyle> styles_;
  tsl::robin_map<std::uint64_t, std::uint32_t> style_indices_;
  std::vector<Shape> scratch_shapes_;
  std::vector<std::size_t> sort_offsets_;
};

// A stable radix sort by depth. Calls `on_progress` before each pass.
std::vector<ShapeReference> sort_back_to_front(std::span<const SvgDisplayList> display_lists,
                                               const std::function<void()>& on_progress);

}  // namespace frond
