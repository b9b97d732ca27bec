#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "board/plays.h"
#include "network/cube_weights.h"
#include "network/stacks.h"
#include "network/weights.h"

namespace nardy {

/// The sum of checker rows for the last position seen. The next position costs only the rows that differ.
struct Accumulator {
    explicit Accumulator(const Matrix& rows) : sum(1, rows.width()) {}

    Matrix sum;  ///< means nothing while `counts` are all zero
    std::array<Counts, 2> counts{};
};

/// The vector code for one instruction set. Every set gives the same bits.
struct Kernels {
    std::string_view name;
    Features (*features)(const Position& position);
    Outputs (*evaluate_gated)(const Weights& weights, const Position& position, Accumulator& accumulator);
    Outputs (*evaluate_chained)(const Weights& weights, const Position& position, Accumulator& accumulator);
    /// A gated network, for up to kBatch positions that have the same head, and are all races or all in contact.
    void (*evaluate_batch)(const Weights& weights, const Stacks& stacks, std::span<const Position* const> positions,
                           Outputs* results);
    /// Writes one score for each play, in units of 1 / kScoreUnit; higher is more promising.
    void (*score_plays)(const PrunerWeights& weights, const Position& position, Roll roll, const PlayList& plays,
                        Accumulator& accumulator, std::int32_t* scores);
    CubeKernels cube;
};

/// The kernels that this processor can run, fastest first.
std::vector<const Kernels*> available_kernels();

/// The kernels called `name`, or the fastest if it is empty. Throws Error if this processor cannot run them.
const Kernels& choose_kernels(std::string_view name = {});

}  // namespace nardy
