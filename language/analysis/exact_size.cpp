#include "language/analysis/exact_size.hpp"

#include <fmt/format.h>
#include <gmpxx.h>

#include <algorithm>
#include <cmath>

#include "language/analysis/growth_arithmetic.hpp"
#include "language/source/number_format.hpp"

namespace frond {
namespace {

struct BigCount {
  BigCount() = default;
  explicit BigCount(std::uint64_t count) : value(count) {}
  bool operator==(const BigCount& other) const { return value == other.value; }

  mpz_class value;
};

void add_product(BigCount& sum, const BigCount& left, const BigCount& right) {
  mpz_addmul(sum.value.get_mpz_t(), left.value.get_mpz_t(), right.value.get_mpz_t());
}

// A float that cannot overflow: mantissa * base^exponent, where `mantissa` is 0 or in [1, base).
struct ApproximateCount {
  static constexpr double base = 0x1p256;

  ApproximateCount() = default;
  explicit ApproximateCount(std::uint64_t count) : mantissa(static_cast<double>(count)) {}
  bool operator==(const ApproximateCount&) const = default;

  // In GMP's 64-bit limbs.
  [[nodiscard]] double estimate_limb_count() const { return 4 * static_cast<double>(exponent) + 2; }

  double mantissa = 0;
  std::int64_t exponent = 0;
};

// The estimated time that GMP would need for the products computed so far with ApproximateCount.
thread_local double estimated_gmp_nanoseconds = 0;

double estimate_product_nanoseconds(double left_limbs, double right_limbs) {
  const double min_limbs = std::min(left_limbs, right_limbs);
  return 20 + std::max(left_limbs, right_limbs) * std::min({0.4 * min_limbs, 30 + min_limbs / 12, 300.0});
}

void add_product(ApproximateCount& sum, const ApproximateCount& left, const ApproximateCount& right) {
  double mantissa = left.mantissa * right.mantissa;
  if (mantissa == 0) return;
  estimated_gmp_nanoseconds +=
      estimate_product_nanoseconds(left.estimate_limb_count(), right.estimate_limb_count());
  std::int64_t exponent = left.exponent + right.exponent;
  if (exponent > sum.exponent) {
    std::swap(mantissa, sum.mantissa);
    std::swap(exponent, sum.exponent);
  }
  // A product's mantissa can approach base^2, so it is significant up to an exponent difference of 2.
  const std::int64_t exponent_difference = sum.exponent - exponent;
  if (exponent_difference < 3)
    sum.mantissa += exponent_difference == 0 ? mantissa
                                             : mantissa / ApproximateCount::base /
                                                   (exponent_difference == 1 ? 1 : ApproximateCount::base);
  for (; sum.mantissa >= ApproximateCount::base; ++sum.exponent) sum.mantissa /= ApproximateCount::base;
}

std::string format_approximate_count(const ApproximateCount& count) {
  if (count.exponent == 0 && count.mantissa < 1e12)
    return format_count(static_cast<std::uint64_t>(count.mantissa));
  const long double log10_count = std::log10(static_cast<long double>(count.mantissa)) +
                                  static_cast<long double>(count.exponent) * std::log10(0x1p256L);
  // The offset makes 9.97e19 round to 1.0e20.
  const long double decimal_exponent = std::floor(log10_count - std::log10(0.995L));
  return fmt::format("{:.1f}e{:.0f}", std::pow(10.0L, log10_count - decimal_exponent), decimal_exponent);
}

}  // namespace

FormattedSize format_exact_size(const Grammar& grammar, Generation generation) {
  const SizePrediction saturating = predict_size(grammar, generation);
  if (saturating.symbol_count != saturated_count && saturating.segment_count != saturated_count)
    return {fmt::to_string(saturating.symbol_count), fmt::to_string(saturating.segment_count)};

  estimated_gmp_nanoseconds = 0;
  const auto approximate = predict_size_as<ApproximateCount>(grammar, generation);
  constexpr double format_nanoseconds_per_limb = 2500;
  if (estimated_gmp_nanoseconds +
          format_nanoseconds_per_limb * (approximate.symbol_count.estimate_limb_count() +
                                         approximate.segment_count.estimate_limb_count()) <
      1e9) {
    const auto exact = predict_size_as<BigCount>(grammar, generation);
    return {exact.symbol_count.value.get_str(), exact.segment_count.value.get_str()};
  }
  const auto format_one_count = [](std::uint64_t count, const ApproximateCount& approximate_count) {
    return count == saturated_count ? "about " + format_approximate_count(approximate_count)
                                    : fmt::to_string(count);
  };
  return {format_one_count(saturating.symbol_count, approximate.symbol_count),
          format_one_count(saturating.segment_count, approximate.segment_count)};
}

FormattedSize format_short_size(const Grammar& grammar, Generation generation) {
  const auto approximate = predict_size_as<ApproximateCount>(grammar, generation);
  return {format_approximate_count(approximate.symbol_count),
          format_approximate_count(approximate.segment_count)};
}

}  // namespace frond
