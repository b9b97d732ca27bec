#include "network/bounds.h"

#include <cstdlib>
#include <functional>
#include <limits>

namespace nardy {
namespace {

constexpr int kMostWord = std::numeric_limits<std::int16_t>::max();
constexpr std::int64_t kMostSum = std::numeric_limits<std::int32_t>::max();

/// No position makes `sign` times a lane's checker rows add up to more than this.
int checker_bound(const Matrix& rows, int lane, int sign) {
    int bound = 0;
    for (int side = 0; side < 2; ++side) {
        std::array<int, std::size_t{kPlaces} * (kLevels - 1)> gains{};
        int shared_gain = 0;
        for (int place = 0; place < kPlaces; ++place) {
            for (int nth = 1; nth < kLevels; ++nth) {
                gains[place * (kLevels - 1) + nth - 1] = sign * rows[checker_row(side, place, nth)][lane];
            }
            shared_gain = std::max(shared_gain, sign * rows[checker_row(side, place, kLevels)][lane]);
        }
        std::nth_element(gains.begin(), gains.begin() + kCheckers, gains.end(), std::greater{});
        for (int checker = 0; checker < kCheckers; ++checker) bound += std::max(gains[checker], shared_gain);
    }
    return bound;
}

bool first_layer_fits(const Weights& weights) {
    for (int lane = 0; lane < weights.checkers.width(); ++lane) {
        for (const int sign : {1, -1}) {
            int bound = checker_bound(weights.checkers, lane, sign) + sign * weights.bias[0][lane];
            for (int feature = 0; feature < kFeatures && lane < weights.shape.featured; ++feature) {
                bound += std::max(0, sign * weights.features[feature][lane]);
            }
            if (bound > kMostWord) return false;
        }
    }
    return true;
}

/// Inputs are never negative, so the weights of one sign bound every partial sum on their side of zero.
bool sums_fit(const Dense& layer, std::span<const std::int16_t> most_inputs) {
    std::vector<std::int64_t> up(layer.bias.size());
    std::vector<std::int64_t> down(layer.bias.size());
    for (std::size_t input = 0; input < most_inputs.size(); ++input) {
        for (std::size_t output = 0; output < layer.bias.size(); ++output) {
            const int most = most_inputs[input] * layer.pairs[input / 2][2 * output + input % 2];
            up[output] += std::max(most, 0);
            down[output] -= std::min(most, 0);
        }
    }
    for (std::size_t output = 0; output < layer.bias.size(); ++output) {
        if (std::max(up[output], down[output]) + std::abs(std::int64_t{layer.bias[output]}) > kMostSum) return false;
    }
    return true;
}

bool head_fits(const Head& head) {
    const auto fits = [](const Dense& layer, std::int16_t most_input) {
        return sums_fit(layer, std::vector(std::size_t{2} * layer.pairs.rows(), most_input));
    };
    return fits(head.second, kMostProduct) && fits(head.output, kMostHidden) &&
           std::ranges::all_of(head.middle, [&](const Dense& layer) { return fits(layer, kMostHidden); });
}

/// No unit exceeds its gain. The sums that it passes on saturate, so only the outputs need a bound.
bool link_fits(const Link& link) {
    const std::span gains(link.gains[0], link.gains.width());
    return std::ranges::min(gains) >= 0 && sums_fit(link.output, gains);
}

/// The inputs may have either sign.
template <int Inputs, int Units>
bool sums_fit(const CubeLayer<Inputs, Units>& layer, int most_input) {
    for (int unit = 0; unit < Units; ++unit) {
        std::int64_t bound = std::abs(std::int64_t{layer.bias[unit]});
        for (const auto& row : layer.pairs) {
            bound += std::int64_t{most_input} * (std::abs(row[2 * unit]) + std::abs(row[2 * unit + 1]));
        }
        if (bound > kMostSum) return false;
    }
    return true;
}

}  // namespace

bool cannot_overflow(const Weights& weights) {
    return first_layer_fits(weights) && std::ranges::all_of(weights.heads, head_fits) &&
           std::ranges::all_of(weights.chain, link_fits);
}

bool cannot_overflow(const PrunerWeights& weights) {
    for (int lane = 0; lane < weights.position.width(); ++lane) {
        for (const int sign : {1, -1}) {
            if (checker_bound(weights.position, lane, sign) > kMostWord) return false;
        }
    }
    std::int64_t bound = 0;
    for (int lane = 0; lane < weights.output.width(); ++lane) {
        bound += std::int64_t{kMostProduct} * std::abs(weights.output[0][lane]);
    }
    return bound <= kMostSum;
}

/// Its checker rows are added with saturation, so they need no bound.
bool cannot_overflow(const CubeWeights& weights) {
    return sums_fit(weights.first, kMostCubeInput << kActivationBits) && sums_fit(weights.second, kMostHidden) &&
           sums_fit(weights.output, kMostHidden);
}

}  // namespace nardy
