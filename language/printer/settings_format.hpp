#pragma once

#include <string>

#include "frond/render_settings.hpp"
#include "language/grammar/grammar.hpp"
#include "language/printer/expression_printer.hpp"

namespace frond::printer {

// Formats one line for each setting that differs from its default.
std::string format_settings(const Grammar& grammar, const RenderSettings& render_settings, bool is_literal,
                            ExpressionPrinter& expression_printer);

}  // namespace frond::printer
