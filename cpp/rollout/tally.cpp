#include "rollout/tally.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace nardy {
namespace {

constexpr double kUnit = 1 << 20;
constexpr double kMostValue = 4095;

/// The part of a sum of squares that the means of some groups account for.
struct Explained {
    double squares = 0;
    double groups = 0;

    void add_group(double sum, double count) {
        if (count == 0) return;
        squares += sum * sum / count;
        groups += 1;
    }
};

/// The variance of a sum of `count` draws from a deck of `size` that is reshuffled when it runs out, in units of the
/// variance of the cards: only the unfinished deck adds any.
double unfinished_deck(std::uint64_t count, int size) {
    const auto drawn = static_cast<double>(count % size);
    return drawn * (size - drawn) / (size - 1);
}

/// An outcome that n trials have not shown may still have a chance of 3 / n. This many unseen ones cover that, and the
/// skew of a few that were seen.
constexpr double kUnseenOutcomes = 3;

}  // namespace

std::int64_t Tally::fixed(double value) { return std::llround(std::clamp(value, -kMostValue, kMostValue) * kUnit); }

void Tally::add_to_squares(std::uint64_t low, std::uint64_t high) {
    squares_low_ += low;
    squares_high_ += high + (squares_low_ < low ? 1 : 0);
}

void Tally::add(int stratum, std::int64_t value) {
    ++counts_[stratum];
    sums_[stratum] += static_cast<std::uint64_t>(value);
    const auto magnitude = static_cast<std::uint64_t>(std::abs(value));
    const std::uint64_t low = magnitude & 0xFFFFFFFF;
    const std::uint64_t high = magnitude >> 32;
    add_to_squares(low * low, high * high);
    add_to_squares((low * high) << 33, (low * high) >> 31);
}

void Tally::merge(const Tally& other) {
    for (int stratum = 0; stratum < kStrata; ++stratum) {
        counts_[stratum] += other.counts_[stratum];
        sums_[stratum] += other.sums_[stratum];
    }
    add_to_squares(other.squares_low_, other.squares_high_);
}

std::uint64_t Tally::count() const { return std::accumulate(counts_.begin(), counts_.end(), std::uint64_t{0}); }

Estimate Tally::estimate(int first_throws, double swing) const {
    const std::uint64_t trials = count();
    const auto n = static_cast<double>(trials);
    Explained by_pair;
    Explained by_first;
    double total = 0;
    for (int first = 0; first < kDistinctRolls; ++first) {
        double first_sum = 0;
        double first_count = 0;
        for (int stratum = first * kDistinctRolls; stratum < (first + 1) * kDistinctRolls; ++stratum) {
            const double sum = static_cast<double>(static_cast<std::int64_t>(sums_[stratum])) / kUnit;
            by_pair.add_group(sum, static_cast<double>(counts_[stratum]));
            first_sum += sum;
            first_count += static_cast<double>(counts_[stratum]);
        }
        by_first.add_group(first_sum, first_count);
        total += first_sum;
    }
    if (trials < 2) return {total, std::numeric_limits<double>::infinity()};

    const double squares =
        (static_cast<double>(squares_high_) * 0x1p64 + static_cast<double>(squares_low_)) / (kUnit * kUnit);
    const auto variance_within = [&](Explained explained) {
        const double rest = squares - explained.squares;
        return rest > 1e-13 * squares ? rest / (n - explained.groups) : 0;  // anything less is rounding
    };
    // Stratification removes the variance between strata, but for the last, unfinished round of them.
    const double overall = variance_within({total * total / n, 1});
    double variance_of_sum = n * overall;
    double freedom = n - 1;
    if (n >= 2 * first_throws) {
        const double within_first = variance_within(by_first);
        variance_of_sum = n * within_first;
        freedom = n - by_first.groups;
        if (n >= 36 * first_throws) {
            freedom = n - by_pair.groups;
            const double within_pair = variance_within(by_pair);
            variance_of_sum = n * within_pair +
                              unfinished_deck(trials, 36 * first_throws) * std::max(within_first - within_pair, 0.0);
        }
        variance_of_sum += unfinished_deck(trials, first_throws) * std::max(overall - within_first, 0.0);
    }
    variance_of_sum *= student_widening(freedom) * student_widening(freedom);
    return {total / n, std::sqrt(variance_of_sum + kUnseenOutcomes * swing * swing) / n};
}

}  // namespace nardy
