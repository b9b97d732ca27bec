#pragma once

#include <cmath>

#include "cuda/nodes.h"
#include "network/inputs.h"

// What lies between a network's matrix products. A matrix has a row for each unit, of `stride` numbers, and a column
// for each position.
namespace nardy::cuda {

/// Column i is for the node `rows[i]`.
inline void encode(Index column, const Node* nodes, const std::int64_t* rows, int head_count, Index stride,
                   Real* inputs, std::uint8_t* heads) {
    const Node node = nodes[rows[column]];
    write_inputs(node.position, inputs + column, stride);
    Shape shape{};
    shape.heads = head_count;
    heads[column] = static_cast<std::uint8_t>(shape.head_of(node.position));
}

/// Each thread multiplies one Pack of eight numbers.
inline void multiply_halves(Index index, Pack* first, const Pack* second) {
    constexpr float kMost = static_cast<float>(kMostFactor) / (1 << kAccumulatorBits);
    const auto factor = [](float sum) { return std::fmin(std::fmax(sum, 0.F), kMost); };
    Pack a = first[index];
    const Pack b = second[index];
    for (std::size_t lane = 0; lane < a.numbers.size(); ++lane) {
        a.numbers[lane] = factor(a.numbers[lane]) * factor(b.numbers[lane]);
    }
    first[index] = a;
}

/// `every_head` has each head's `width` sums. The position's own get their bias and then replace `sums`, or are added
/// to them. `hidden`, unless null, gets them clipped. An index takes Outputs::kPadded units of one column.
inline void take_head(Index index, int columns, Index stride, const std::uint8_t* heads, int width,
                      const Real* every_head, const float* bias, bool residual, Real* sums, Real* hidden) {
    constexpr float kMost = static_cast<float>(kMostHidden) / (1 << kActivationBits);
    const int column = static_cast<int>(index) % columns;
    const int first = static_cast<int>(index) / columns * Outputs::kPadded;
    const int own = heads[column] * width + first;
    std::array<float, Outputs::kPadded> found;
    for (int unit = 0; unit < Outputs::kPadded; ++unit) {
        found[unit] = every_head[(own + unit) * stride + column] + bias[own + unit];
        if (residual) found[unit] += sums[(first + unit) * stride + column];
    }
    for (int unit = 0; unit < Outputs::kPadded; ++unit) {
        sums[(first + unit) * stride + column] = found[unit];
        if (hidden != nullptr) hidden[(first + unit) * stride + column] = std::fmin(std::fmax(found[unit], 0.F), kMost);
    }
}

inline Outputs outputs_at(const Real* logits, Index stride) {
    Outputs outputs;
    const auto chances = static_cast<int>(outputs.chances.size());
    for (int row = 0; row < chances; ++row) {
        outputs.chances[row] = 1 / (1 + std::exp(-static_cast<float>(logits[row * stride])));
    }
    for (int row = 0; row < static_cast<int>(outputs.cube.size()); ++row) {
        outputs.cube[row] = logits[(chances + row) * stride];
    }
    return outputs;
}

}  // namespace nardy::cuda
