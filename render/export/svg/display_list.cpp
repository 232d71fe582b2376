#include "render/export/svg/display_list.hpp"

#include <fmt/format.h>

#include <bit>
#include <iterator>
#include <numeric>
#include <utility>

#include "render/view/colour_conversion.hpp"

namespace frond {
namespace {

// librsvg rejects over a million elements, and is slow well below that.
constexpr double max_paths = 300'000;
// Above this count, non-overlapping shapes are reordered.
constexpr double max_style_changes = 20'000;
constexpr double max_small_shape_pixels = 4;
constexpr std::size_t max_reorder_window = 4096;
// The simplicity test is quadratic in the vertex count.
constexpr std::size_t max_simplicity_test_vertices = 64;

// Whether c and d are not both strictly on one side of the line through a and b.
bool straddles_line(GridPoint a, GridPoint b, GridPoint c, GridPoint d) {
  const auto [min_area, max_area] =
      std::minmax({compute_doubled_area(a, b, c), compute_doubled_area(a, b, d)});
  return min_area <= 0 && max_area >= 0;
}

bool do_edges_intersect(GridPoint a, GridPoint b, GridPoint c, GridPoint d) {
  const auto overlaps_on_axis = [&](std::int32_t GridPoint::*axis) {
    return std::max(a.*axis, b.*axis) >= std::min(c.*axis, d.*axis) &&
           std::max(c.*axis, d.*axis) >= std::min(a.*axis, b.*axis);
  };
  return overlaps_on_axis(&GridPoint::x) && overlaps_on_axis(&GridPoint::y) && straddles_line(a, b, c, d) &&
         straddles_line(c, d, a, b);
}

bool is_provably_simple(std::span<const GridPoint> vertices) {
  const std::size_t count = vertices.size();
  if (count > max_simplicity_test_vertices) return false;
  for (std::size_t first = 0; first < count; ++first) {
    const std::size_t end = first == 0 ? count - 1 : count;  // the last edge is adjacent to the first
    for (std::size_t second = first + 2; second < end; ++second) {
      if (do_edges_intersect(vertices[first], vertices[first + 1], vertices[second],
                             vertices[(second + 1) % count]))
        return false;
    }
  }
  return true;
}

// Simple polygons with the same winding can overlap in one path.
void normalise_winding(std::span<GridPoint> vertices) {
  std::int64_t area = 0;
  for (std::size_t index = 2; index < vertices.size(); ++index)
    area += compute_doubled_area(vertices[0], vertices[index - 1], vertices[index]);
  if (area < 0) std::ranges::reverse(vertices);
}

// For each cell of the image, the last batch that draws in it.
class OverlapGrid {
 public:
  struct CellRange {
    std::size_t left, right, top, bottom;
  };

  explicit OverlapGrid(Vector size)
      : cells_per_unit_(cells_per_side / std::max(size.x, size.y)),
        batches_(cells_per_side * cells_per_side) {}

  // The cells within `margin` of the box with corners `first` and `second`.
  [[nodiscard]] CellRange get_cell_range(GridPoint first, GridPoint second, double margin) const {
    return {to_cell(std::min(first.x, second.x) - margin), to_cell(std::max(first.x, second.x) + margin),
            to_cell(std::min(first.y, second.y) - margin), to_cell(std::max(first.y, second.y) + margin)};
  }

  template <class Visitor>
  void for_each_cell(const CellRange& cells, const Visitor& visit) {
    const std::size_t width = cells.right - cells.left + 1;
    for (std::size_t row = cells.top; row <= cells.bottom; ++row) {
      for (std::uint32_t& batch : std::span(batches_).subspan(row * cells_per_side + cells.left, width))
        visit(batch);
    }
  }

 private:
  static constexpr std::size_t cells_per_side = 256;

  [[nodiscard]] std::size_t to_cell(double position) const {
    return static_cast<std::uint32_t>(std::clamp<double>(position * cells_per_unit_, 0, cells_per_side - 1));
  }

  double cells_per_unit_;
  std::vector<std::uint32_t> batches_;
};

// Returns the first of the ascending `batches` that is at least `min_batch`. Searches exponentially from the
// end, where it usually is.
std::uint32_t find_first_batch(std::span<const std::uint32_t> batches, std::uint32_t min_batch) {
  std::size_t count = 1;
  while (count < batches.size() && batches[batches.size() - count - 1] >= min_batch) count *= 2;
  return *std::ranges::lower_bound(batches.last(std::min(count, batches.size())), min_batch);
}

// Stable. Keys are below `key_count`, and `offsets` is scratch memory.
template <class T, class Key>
void counting_sort(std::span<const T> values, std::size_t key_count, const Key& key,
                   std::vector<std::size_t>& offsets, std::span<T> sorted) {
  offsets.assign(key_count + 1, 0);
  for (const T& value : values) ++offsets[key(value) + 1];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  for (const T& value : values) sorted[offsets[key(value)]++] = value;
}

// Maps `depth`, as a float, to an integer with the same ordering.
std::uint32_t compute_depth_key(double depth) {
  const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(depth) + 0.0F);
  constexpr std::uint32_t sign = 1U << 31;
  return (bits & sign) != 0 ? ~bits : bits | sign;
}

}  // namespace

void SvgDisplayList::reset(const SvgGrid& grid) {
  grid_ = &grid;
  shapes_.clear();
  vertices_.clear();
  fill_starts_.assign(1, 0);
  styles_.clear();
  style_indices_.clear();
}

std::uint32_t SvgDisplayList::intern_style(const PaintStyle& style) {
  if (!shapes_.empty() && styles_[shapes_.back().style_index] == style) return shapes_.back().style_index;
  const Colour tagged{style.colour.red, style.colour.green, style.colour.blue,
                      static_cast<std::uint8_t>(style.kind)};
  const std::uint64_t key =
      std::uint64_t{std::bit_cast<std::uint32_t>(style.width)} << 32 | pack_colour(tagged);
  // The table uses a key's low bits, so all bits are mixed into those. The mapping is bijective.
  const auto [entry, is_inserted] = style_indices_.try_emplace(std::rotl(key * 0x9e3779b97f4a7c15, 32),
                                                               static_cast<std::uint32_t>(styles_.size()));
  if (is_inserted) styles_.push_back(style);
  return entry->second;
}

void SvgDisplayList::add_stroke(const Line& line, double width, Colour colour, double depth) {
  const PaintStyle style{PaintKind::stroke, colour, static_cast<float>(grid_->quantise_width(width))};
  shapes_.push_back({intern_style(style), compute_depth_key(depth), SvgGrid::round_point(line.from),
                     SvgGrid::round_point(line.to)});
}

void SvgDisplayList::add_fill(Polygon polygon, Colour colour, double depth) {
  for (const Polygon& part : grid_->clip_polygon(std::move(polygon))) {
    const std::size_t first = vertices_.size();
    for (const Vector& vertex : part) {
      const GridPoint point = SvgGrid::round_point(vertex);
      if (vertices_.size() == first || point != vertices_.back()) vertices_.push_back(point);
    }
    if (vertices_.back() == vertices_[first]) vertices_.pop_back();
    const std::span<GridPoint> vertices = std::span(vertices_).subspan(first);
    if (vertices.size() < 3) {
      vertices_.resize(first);
      continue;
    }
    const bool is_simple = is_provably_simple(vertices);
    if (is_simple) normalise_winding(vertices);
    const auto [left, right] = std::ranges::minmax(vertices, {}, &GridPoint::x);
    const auto [top, bottom] = std::ranges::minmax(vertices, {}, &GridPoint::y);
    shapes_.push_back({intern_style({is_simple ? PaintKind::fill : PaintKind::even_odd_fill, colour}),
                       compute_depth_key(depth),
                       {left.x, top.y},
                       {right.x, bottom.y},
                       static_cast<std::uint32_t>(fill_starts_.size() - 1)});
    fill_starts_.push_back(vertices_.size());
  }
}

std::span<const GridPoint> SvgDisplayList::get_vertices(const Shape& shape) const {
  return {vertices_.data() + fill_starts_[shape.fill_index],
          vertices_.data() + fill_starts_[shape.fill_index + 1]};
}

void SvgDisplayList::copy_shapes(std::span<const SvgDisplayList> display_lists,
                                 std::span<const ShapeReference> shapes) {
  // The shapes are scattered in memory, and a separate gather loop overlaps their cache misses.
  scratch_shapes_.clear();
  for (const ShapeReference& reference : shapes)
    scratch_shapes_.push_back(display_lists[reference.list_index].shapes_[reference.shape_index]);
  for (std::size_t index = 0; index < shapes.size(); ++index) {
    const SvgDisplayList& source = display_lists[shapes[index].list_index];
    Shape shape = scratch_shapes_[index];
    const PaintStyle& style = source.styles_[shape.style_index];
    shape.style_index = intern_style(style);
    if (style.kind != PaintKind::stroke) {
      std::ranges::copy(source.get_vertices(shape), std::back_inserter(vertices_));
      shape.fill_index = static_cast<std::uint32_t>(fill_starts_.size() - 1);
      fill_starts_.push_back(vertices_.size());
    }
    shapes_.push_back(shape);
  }
}

void SvgDisplayList::reorder_shapes(double fraction) {
  if (count_style_changes() > fraction * max_style_changes) group_by_style();
  for (std::size_t window = 16; window <= max_reorder_window && count_style_changes() > fraction * max_paths;
       window *= 4)
    group_small_shapes(window);
}

void SvgDisplayList::write_paths(SvgPathWriter& paths) const {
  for (std::size_t index = 0; index < shapes_.size(); ++index) {
    const Shape& shape = shapes_[index];
    const PaintStyle& style = styles_[shape.style_index];
    const bool is_new_style = index == 0 || shape.style_index != shapes_[index - 1].style_index;
    if (style.kind == PaintKind::stroke) {
      if (is_new_style) paths.set_stroke(style.colour, style.width);
      paths.add_line(shape.from, shape.to);
    } else {
      if (is_new_style || style.kind == PaintKind::even_odd_fill)
        paths.set_fill(style.colour, style.kind == PaintKind::even_odd_fill);
      paths.add_polygon(get_vertices(shape));
    }
  }
}

template <class Key>
void SvgDisplayList::sort_by(std::span<Shape> shapes, std::size_t key_count, const Key& key) {
  scratch_shapes_.resize(shapes_.size());
  counting_sort<Shape>(shapes, key_count, key, sort_offsets_, scratch_shapes_);
  if (shapes.size() == shapes_.size()) {
    shapes_.swap(scratch_shapes_);
  } else {
    std::ranges::copy(std::span(scratch_shapes_).first(shapes.size()), shapes.begin());
  }
}

double SvgDisplayList::count_style_changes() const {
  std::size_t changes = 0;
  for (std::size_t index = 1; index < shapes_.size(); ++index) {
    if (shapes_[index].style_index != shapes_[index - 1].style_index) ++changes;
  }
  return static_cast<double>(changes);
}

// Each shape joins the first batch of its style that does not precede any shape it overlaps, so the image is
// unchanged.
void SvgDisplayList::group_by_style() {
  OverlapGrid overlap_grid(grid_->get_size());
  std::vector<std::vector<std::uint32_t>> batches_by_style(styles_.size());
  std::uint32_t batch_count = 0;
  for (Shape& shape : shapes_) {
    const OverlapGrid::CellRange cells =
        overlap_grid.get_cell_range(shape.from, shape.to, styles_[shape.style_index].width / 2);
    std::uint32_t min_batch = 0;
    overlap_grid.for_each_cell(cells, [&](std::uint32_t batch) { min_batch = std::max(min_batch, batch); });
    std::vector<std::uint32_t>& batches = batches_by_style[shape.style_index];
    if (batches.empty() || batches.back() < min_batch) batches.push_back(batch_count++);
    shape.sort_key = find_first_batch(batches, min_batch);
    overlap_grid.for_each_cell(cells, [&](std::uint32_t& batch) { batch = shape.sort_key; });
  }
  sort_by(shapes_, batch_count, [](const Shape& shape) { return shape.sort_key; });
}

bool SvgDisplayList::is_small_shape(const Shape& shape) const {
  const double extent = std::max(std::abs(shape.to.x - shape.from.x), std::abs(shape.to.y - shape.from.y));
  return extent + styles_[shape.style_index].width <= max_small_shape_pixels * grid_->get_units_per_pixel();
}

// Along a branch each shape overlaps the previous one, so group_by_style() can move none. This sorts each run
// of up to `window` small shapes by the last index of their style in the run.
void SvgDisplayList::group_small_shapes(std::size_t window) {
  std::vector<std::size_t> last_indices(styles_.size());
  for (std::size_t first = 0; first < shapes_.size();) {
    const std::span<Shape> remaining_shapes = std::span(shapes_).subspan(first);
    std::size_t count = 0;
    for (; count < std::min(window, remaining_shapes.size()) && is_small_shape(remaining_shapes[count]);
         ++count)
      last_indices[remaining_shapes[count].style_index] = count;
    if (count > 2)
      sort_by(remaining_shapes.first(count), count,
              [&](const Shape& shape) { return last_indices[shape.style_index]; });
    first += std::max<std::size_t>(count, 1);
  }
}

std::vector<ShapeReference> sort_back_to_front(std::span<const SvgDisplayList> display_lists,
                                               const std::function<void()>& on_progress) {
  std::size_t count = 0;
  for (const SvgDisplayList& list : display_lists) count += list.size();
  std::vector<ShapeReference> order;
  order.reserve(count);
  for (std::uint32_t list = 0; list < display_lists.size(); ++list) {
    for (std::uint32_t index = 0; index < display_lists[list].size(); ++index)
      order.push_back({display_lists[list].get_sort_key(index), list, index});
  }
  constexpr std::uint32_t digit_bits = 11;
  std::vector<ShapeReference> sorted(count);
  std::vector<std::size_t> offsets;
  for (std::uint32_t shift = 0; shift < 32; shift += digit_bits, order.swap(sorted)) {
    on_progress();
    const auto get_digit = [=](const ShapeReference& shape) {
      return shape.sort_key >> shift & ((1 << digit_bits) - 1);
    };
    counting_sort<ShapeReference>(order, 1 << digit_bits, get_digit, offsets, sorted);
  }
  return order;
}

}  // namespace frond
