#pragma once

#include <algorithm>
#include <array>

#include "board/midplay.h"
#include "board/plays.h"

namespace nardy {

/// Passes on the standard plays that are legal where hitting and hiding is banned, with their steps in a legal order.
template <typename Sink>
class WithoutHiding {
   public:
    WithoutHiding(const Position& position, Roll roll, Bitboard watched, Sink& sink)
        : position_(position), roll_(roll), watched_(watched), sink_(sink) {}

    [[nodiscard]] int size() const { return sink_.size(); }

    void add(Play play) {
        if (moves_on_after_hit(play)) play = roll_.is_double() ? in_a_legal_order(play) : unless_it_hides(play);
        if (!play.empty()) sink_.add(play);
    }

   private:
    [[nodiscard]] bool moves_on_after_hit(Play play) const {
        Bitboard hit = 0;
        for (; !play.empty(); play = play.rest()) {
            if ((hit & bit(play.first().from)) != 0) return true;
            hit |= watched_ & bit(play.first().to);
        }
        return false;
    }

    /// One checker takes both dice, and no other order has its result.
    [[nodiscard]] Play unless_it_hides(Play play) const {
        return (position_.mover.occupied & bit(play.last().to)) != 0 ? Play{0} : play;
    }

    /// Empty if there is none. Another checker may first cover the hitter, or leave the point that it runs to.
    [[nodiscard]] Play in_a_legal_order(Play play) const {
        std::array<int, 4> places{};
        int length = 0;
        for (; !play.empty(); play = play.rest()) places[length++] = play.first().from;
        // The generator's order, from the rear forwards, is the last permutation.
        do {
            Midplay so_far{position_, watched_};
            Play ordered{0};
            int index = 0;
            for (; index < length && (so_far.sources(roll_.high) & bit(places[index])) != 0; ++index) {
                so_far = so_far.after(places[index], roll_.high);
                ordered = ordered.with(index, places[index], destination(places[index], roll_.high));
            }
            if (index == length) return ordered;
        } while (std::prev_permutation(places.begin(), places.begin() + length));
        return Play{0};
    }

    const Position& position_;
    Roll roll_;
    Bitboard watched_;
    Sink& sink_;
};

}  // namespace nardy
