#pragma once

#include <cstdint>

#include "cuda/loop.h"
#include "rollout/turns.h"

namespace nardy::cuda {

/// A position in a game.
struct alignas(16) Node {
    Position position;
    CubeState cube = {};
    /// Several rollouts can share the GPU. This is the place of its own rollout's Rulebook among theirs.
    std::uint16_t rulebook = 0;
    bool may_double = true;  ///< as in Start
};

/// A node before the mover's action with the cube.
struct alignas(16) Verdict {
    Probabilities chances;
    CubeEquities equities;

    /// For the player who has just played.
    [[nodiscard]] Value of_the_play() const { return Value{chances, equities.best()}.flipped(); }
};

/// Where an item's elements lie in a longer array, given where each item's end.
struct Span {
    Span(const std::int32_t* ends, Index item) : first(item == 0 ? 0 : ends[item - 1]), end(ends[item]) {}

    [[nodiscard]] int size() const { return end - first; }

    int first;
    int end;
};

}  // namespace nardy::cuda
