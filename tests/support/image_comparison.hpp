#pragma once

#include <gtest/gtest.h>

#include <filesystem>

#include "render/view/render_parameters.hpp"

namespace frond {

// Throws std::runtime_error unless the file is a PNG.
Image read_png(const std::filesystem::path& path);

// Checks that the images differ only by antialiasing. For each channel, every pixel must be within 128 of the
// range in the other image's 3x3 neighbourhood, and the mean error per foreground pixel at most 32. The first
// pixel of `expected` is the background colour. On failure, saves both images and reports their paths.
testing::AssertionResult check_images_similar(const Image& actual, const Image& expected);

}  // namespace frond
