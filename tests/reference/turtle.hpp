#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "kernels/geometry/readback.hpp"
#include "language/grammar/grammar.hpp"
#include "tests/reference/word.hpp"

namespace frond::reference {

// Like frond::Primitive, with double-precision vertices.
struct Primitive {
  PrimitiveShape shape = PrimitiveShape::line;
  bool size_is_absolute = false;
  std::optional<Colour> rgb{};
  std::int32_t palette_index = 0;
  Point start{};
  Point step{};
  double size = 1;
  std::size_t vertex_count = 0;
};

struct Geometry {
  std::vector<Primitive> primitives;
  std::vector<Point> vertices;  // of all polygons, concatenated
  bool is_3d = false;
};

using GeometryCallback = std::function<void(const Geometry&)>;

// Runs the turtle in double precision. If `on_batch` is set, it receives the primitives in batches and the
// result is empty. Throws std::out_of_range for an unmatched bracket or polygon brace.
Geometry run_turtle(const Grammar& grammar, const Word& word, double angle_degrees,
                    Colouring colouring = Colouring::by_turtle, const GeometryCallback& on_batch = {});

}  // namespace frond::reference
