#pragma once

#include <cstdint>
#include <cxxopts.hpp>
#include <string>
#include <string_view>

#include "app/common/error_reporting.hpp"
#include "frond/model.hpp"

namespace frond {

// These three throw a UsageError that names `option` if `text` is invalid.

// Accepts `min_value` to `max_value`, inclusive.
std::uint32_t parse_integer_option(std::string_view text, std::string_view option, std::uint32_t min_value,
                                   std::uint32_t max_value);

// Accepts any unsigned 64-bit integer.
std::uint64_t parse_count_option(std::string_view text, std::string_view option);

// Accepts any finite number.
double parse_real_option(std::string_view text, std::string_view option);

// Adds --help and the options shared by frond-gui and every frond command that reads a grammar.
void add_grammar_options(cxxopts::Options& options);

// Throws UsageError for an invalid value.
Overrides parse_overrides(const cxxopts::ParseResult& parsed);

// The value of --device, or empty.
std::string get_device_selector(const cxxopts::ParseResult& parsed);

void print_version(std::string_view program);

}  // namespace frond
