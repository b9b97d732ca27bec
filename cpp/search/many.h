#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "search/frame_searcher.h"

// Many situations at once. Each gets the answer that it would get alone, on any number of threads.
namespace nardy {

struct Rows {
    static constexpr int kLeftOut = -1;

    std::span<const Board> boards;
    /// Zeros before the roll.
    std::span<const Dice> dice;
    /// Each row's place in `frames`, or kLeftOut.
    std::span<const std::int32_t> frame_numbers;
    std::span<const Frame> frames;
};

struct ManyRequest {
    Judgement judgement;
    int plies = 0;
    int threads = 1;
    /// Gets the number of rows done.
    Progress progress;
};

/// Why a row has no answer, by row.
using Failures = std::map<std::size_t, std::string>;

struct Valuation {
    Value value;
    double cubeless_equity = 0;
};

struct Hint {
    std::size_t row;
    int rank;
    int plies;
    Play play;
    Valuation valuation;
};

// `answer` is called once for each row that has one, in any order and from any thread.
Failures evaluate_many(const Rows& rows, const ManyRequest& request,
                       const std::function<void(std::size_t row, const Valuation&)>& answer);
Failures cube_many(const Rows& rows, const ManyRequest& request,
                   const std::function<void(std::size_t row, const Valuation&, const CubeVerdict&)>& answer);

/// Fills `hints` with each row's `top` plays, by row and then by rank from 1. A blocked roll has the empty play.
Failures hint_many(const Rows& rows, const ManyRequest& request, int top, bool cubeful, std::vector<Hint>& hints);

}  // namespace nardy
