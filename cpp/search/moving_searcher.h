#pragma once

#include <optional>

#include "cube/scoring.h"
#include "search/searcher.h"

namespace nardy {

/// A model, with the match equities that it plays by. Both must outlive it.
struct Knowledge {
    const Model* model;
    const MatchEquities* table;
};

/// A Searcher for one thread, which moves on from one score or cube to another and keeps what still holds.
class MovingSearcher {
   public:
    MovingSearcher(Knowledge knowledge, bool cubeful, const StopFlag& stop)
        : knowledge_(knowledge), cubeful_(cubeful), stop_(stop) {}

    /// Player 0 of its stakes is the player on roll. Throws Error for a score beyond the table.
    Searcher& at(const Conditions& conditions) {
        if (searcher_ && conditions == conditions_) return *searcher_;
        const Stakes stakes = Scoring(conditions, *knowledge_.table, cubeful_).stakes();
        if (searcher_ && searcher_->rules() == conditions.rules.checkers) {
            searcher_->play_for(stakes);
        } else {
            searcher_.emplace(*knowledge_.model, conditions.rules.checkers, stakes, stop_);
        }
        conditions_ = conditions;
        return *searcher_;
    }

   private:
    Knowledge knowledge_;
    bool cubeful_;
    const StopFlag& stop_;
    Conditions conditions_;
    std::optional<Searcher> searcher_;
};

}  // namespace nardy
