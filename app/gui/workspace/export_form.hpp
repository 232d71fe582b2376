#pragma once

#include <optional>
#include <string>

#include "frond/export.hpp"

namespace frond::gui {

// The export dialog's fields as strings. An empty field selects the default.
struct ExportForm {
  std::string name;
  bool is_whole_drawing = false;  // instead of the current view
  std::string width;
  std::string height;
  std::string detail;
  std::string page;
  std::string margin;
  std::string stroke_width;
  std::string dpi;
  bool plotter = false;
  std::string pens;
  bool embed = false;

  // Copies the options that are embedded in an exported image.
  void apply_embedded_options(const OptionMap& embedded_options);
  void set_size(ImageSize size);
  void set_format(ExportFormat format);
  // Returns nullopt unless `name` has a known extension.
  [[nodiscard]] std::optional<ExportFormat> get_format() const;

  // Uses only the fields that apply to the format. Throws a std::exception that names the invalid field.
  [[nodiscard]] ExportOptions make_options(const View& current_view) const;
};

}  // namespace frond::gui
