#pragma once

#include <optional>

#include "cube/frame.h"
#include "search/searcher.h"

namespace nardy {

/// A model, with the match equities that it plays by. Both must outlive it.
struct Judgement {
    const Model* model;
    const MatchEquities* table;
};

/// A Searcher that goes from frame to frame, for one thread, and keeps what still holds.
class FrameSearcher {
   public:
    FrameSearcher(Judgement judgement, bool cubeful, const StopFlag& stop)
        : judgement_(judgement), cubeful_(cubeful), stop_(stop) {}

    /// Player 0 of its stakes is the frame's player on roll. Throws Error for a score beyond the table.
    Searcher& at(const Frame& frame) {
        if (searcher_ && frame == frame_) return *searcher_;
        const Stakes stakes = frame.terms(*judgement_.table, cubeful_).stakes();
        if (searcher_ && searcher_->rules() == frame.rules.checkers) {
            searcher_->play_for(stakes);
        } else {
            searcher_.emplace(*judgement_.model, frame.rules.checkers, stakes, stop_);
        }
        frame_ = frame;
        return *searcher_;
    }

   private:
    Judgement judgement_;
    bool cubeful_;
    const StopFlag& stop_;
    Frame frame_;
    std::optional<Searcher> searcher_;
};

}  // namespace nardy
