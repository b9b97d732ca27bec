#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "engine/valuer.h"
#include "levels/levels.h"

namespace nardy {

struct HintRequest {
    int depth = 0;
    bool cubeful = true;
    /// No more plays than this are listed, besides the required ones.
    int top = std::numeric_limits<int>::max();
    /// Exactly this many of the best plays reach the full depth. By default, those near the best do.
    std::optional<int> width = std::nullopt;
    /// The keys of results whose plays reach the full depth and are listed, however bad they look.
    std::vector<std::uint64_t> required = {};
    /// With this, a blocked roll gets the empty play and its value. Otherwise it gets no play.
    bool values_blocked_roll = false;
};

/// Answers questions under one set of conditions, on one thread. A single question and each row of a batch are answered
/// here alike, so the two cannot differ. It keeps references to its arguments.
class Analyst {
   public:
    /// The searcher must play for the stakes of the valuer's conditions. Levels and deep searches of plays use
    /// `threads`.
    Analyst(Searcher& searcher, const Valuer& valuer, int threads)
        : searcher_(searcher), valuer_(valuer), threads_(threads) {}

    /// At 0-ply a batch makes the assessments of many positions together, and passes each one in.
    [[nodiscard]] Evaluation evaluate(const Position& position, std::optional<Roll> roll, int depth,
                                      const Assessment* assessment = nullptr) const;
    [[nodiscard]] CubeDecision cube(const Position& position, int depth, const Assessment* assessment = nullptr) const;
    /// Throws Error if there is no roll or the game is over.
    [[nodiscard]] std::vector<HintedPlay> hint(const Position& position, std::optional<Roll> roll,
                                               const HintRequest& request) const;

    /// The first `top` of a ranking, and any later ones that were required.
    [[nodiscard]] std::vector<HintedPlay> listed(std::span<const RankedPlay> ranking, int top) const;

   private:
    [[nodiscard]] CubeVerdict verdict(const Position& position, int depth, const Assessment* assessment) const;

    Searcher& searcher_;
    const Valuer& valuer_;
    int threads_;
};

CubeDecision finished(const CubeVerdict& verdict, const Valuer& valuer, int depth);

}  // namespace nardy
