#pragma once

#include <algorithm>
#include <array>

#include "board/hit_and_hide.h"
#include "board/plays.h"
#include "board/steps.h"

// Play generation. Plays go to a sink, which has `add(play)` and a `size()` that starts at 0.
namespace nardy {
namespace generator {

template <typename Sink>
void add_last_steps(Sink& sink, Play start, int index, Bitboard sources, int die) {
    for (; sources != 0; sources &= sources - 1) {
        const int from = lowest(sources);
        sink.add(start.with(index, from, destination(from, die)));
    }
}

/// Steps are taken from the rear forwards, which reaches each result exactly once.
class Doubles {
   public:
    Doubles(const Position& position, int die)
        : count_(position.mover.count), occupied_(position.mover.occupied), open_(open_points(position)), die_(die) {}

    template <typename Sink>
    void add_to(Sink& sink) {
        extend<0, 4>(sink, Play{0}, occupied_, ~Bitboard{0});
        if (sink.size() == 0) extend<0, 3>(sink, Play{0}, occupied_, ~Bitboard{0});
        if (sink.size() == 0) extend<0, 2>(sink, Play{0}, occupied_, ~Bitboard{0});
        if (sink.size() == 0) extend<0, 1>(sink, Play{0}, occupied_, ~Bitboard{0});
    }

   private:
    template <int Index, int Length, typename Sink>
    void extend(Sink& sink, Play start, Bitboard occupied, Bitboard allowed) {
        Bitboard sources = movable(occupied, open_, die_) & allowed;
        if constexpr (Index + 1 == Length) {
            add_last_steps(sink, start, Index, sources, die_);
        } else {
            for (; sources != 0; sources &= sources - 1) {
                const int from = lowest(sources);
                const int to = destination(from, die_);
                --count_[from];
                const Bitboard vacated = bit_if(count_[from] == 0, from);
                ++count_[to];
                extend<Index + 1, Length>(sink, start.with(Index, from, to),
                                          ((occupied ^ vacated) | bit(to)) & ~bit(kOff), bit(from + 1) - 1);
                ++count_[from];
                --count_[to];
            }
        }
    }

    Counts count_;
    Bitboard occupied_;
    Bitboard open_;
    int die_;
};

/// Adds the plays of `first` then `second` whose second step starts in `allowed(first step)`.
template <typename Sink, typename Allowed>
void add_pairs(Sink& sink, const Side& side, Bitboard open, Bitboard sources, int first, int second, Allowed allowed) {
    for (; sources != 0; sources &= sources - 1) {
        const int from = lowest(sources);
        const int to = destination(from, first);
        const Bitboard occupied = ((side.occupied ^ (bit(from) & ~side.closed)) | bit(to)) & ~bit(kOff);
        const Bitboard next = movable(occupied, open, second) & allowed(Step{from, to});
        add_last_steps(sink, Play{0}.with(0, from, to), 1, next, second);
    }
}

/// Adds the plays of two different dice when no checker can be borne off.
///
/// Two plays are twins if they have the same result, and only one of them may be added. Here that happens in two ways:
/// the same two steps can be made in either order, and one checker can run both dice by either of two routes. Playing
/// the high die first settles the order, so only the routes need care.
template <typename Sink>
void add_pairs_on_board(Sink& sink, const Position& position, Bitboard open, Roll roll) {
    const Side& side = position.mover;
    const Bitboard by_high = movable(side.occupied, open, roll.high);
    const Bitboard by_low = movable(side.occupied, open, roll.low);

    // 1. The high die goes first. If a checker could stop on either point along its way and hit on neither, its two
    // routes are twins. Its route by the high die is then left out, and the one by the low die stands for both.
    const Bitboard open_with_no_blot = open & ~mirrored(position.opponent.occupied);
    const Bitboard has_twin_routes = (open_with_no_blot << roll.high) & (open_with_no_blot << roll.low);
    const auto all_but_running_on = [&](Step first) { return ~((has_twin_routes & bit(first.from)) >> roll.high); };
    add_pairs(sink, side, open, by_high, roll.high, roll.low, all_but_running_on);

    // 2. From the bar, each die enters on a different point, so the low die first always gives other plays.
    if (side.count[kBar] > 0) {
        add_pairs(sink, side, open, by_low, roll.low, roll.high, [](Step) { return kPoints; });
        return;
    }

    // 3. Otherwise the low die first gives something new only if that checker runs on from a point that had none of
    // ours. From an occupied point, the same two steps could have been made with the high die first.
    const Bitboard runners = by_low & ~(side.occupied << roll.low) & (open << (roll.high + roll.low));
    const auto only_running_on = [](Step first) { return bit(first.to); };
    add_pairs(sink, side, open, runners, roll.low, roll.high, only_running_on);
}

/// There is room for two orders of two steps, each from at most eight places.
using SeenChanges = std::array<std::uint64_t, 128>;

/// A sink that passes on only the first pair of steps that has each result.
template <typename Sink>
class WithoutTwins {
   public:
    /// `seen` is apart, so that a compiler can keep the rest in registers.
    WithoutTwins(Bitboard blots, SeenChanges& seen, Sink& sink) : blots_(blots), seen_(seen), sink_(sink) {}

    void add(Play play) {
        // Twins change the mover's hash by the same amount, and hit the same blots.
        const auto change_in_hash = [](Step step) { return kPlaceKeys[step.to] - kPlaceKeys[step.from]; };
        const Step first = play.first();
        const Step second = play.rest().first();
        const Bitboard hits = blots_ & (bit(first.to) | bit(second.to));
        const std::uint64_t change = change_in_hash(first) + change_in_hash(second) + hits;
        if (std::find(seen_.begin(), seen_.begin() + size_, change) != seen_.begin() + size_) return;
        seen_[size_++] = change;
        sink_.add(play);
    }

   private:
    Bitboard blots_;
    SeenChanges& seen_;
    Sink& sink_;
    int size_ = 0;
};

/// Bearing off makes twins in many ways, but it has few plays. So here both orders are tried, and results are compared.
template <typename Sink>
void add_pairs_bearing_off(Sink& sink, const Position& position, Bitboard open, Roll roll) {
    const Side& side = position.mover;
    const Bitboard blots = mirrored(position.opponent.blots());
    const auto any = [](Step) { return kPoints; };
    SeenChanges seen;
    WithoutTwins<Sink> distinct(blots, seen, sink);
    add_pairs(distinct, side, open, movable(side.occupied, open, roll.high), roll.high, roll.low, any);
    add_pairs(distinct, side, open, movable(side.occupied, open, roll.low), roll.low, roll.high, any);

    // The last checker may leave with one die. That is a result of its own only if the other die would have hit.
    const int last = side.rearmost();
    if (side.checkers_left() == 1 && last <= roll.high && (blots & bit(destination(last, roll.low))) != 0) {
        sink.add(Play{0}.with(0, last, kOff));
    }
}

template <typename Sink>
void add_standard_plays(Sink& sink, const Position& position, Roll roll) {
    if (roll.is_double()) {
        Doubles(position, roll.high).add_to(sink);
        return;
    }
    const Side& side = position.mover;
    const Bitboard open = open_points(position);
    const Bitboard outside = side.occupied & ~kHome;
    // One checker outside can come home with the first die, and the second can then bear off.
    const bool is_one_place_at_most = (outside & (outside - 1)) == 0;
    const bool may_bear_off = is_one_place_at_most && (outside & (side.closed | bit(kBar))) == 0;
    if (may_bear_off) {
        add_pairs_bearing_off(sink, position, open, roll);
    } else {
        add_pairs_on_board(sink, position, open, roll);
    }
    // If both dice cannot be played, one must be, and the higher if possible.
    if (sink.size() == 0) add_last_steps(sink, Play{0}, 0, movable(side.occupied, open, roll.high), roll.high);
    if (sink.size() == 0) add_last_steps(sink, Play{0}, 0, movable(side.occupied, open, roll.low), roll.low);
}

}  // namespace generator

/// Writes plays one after another.
class PlayWriter {
   public:
    explicit PlayWriter(Play* first) : first_(first), end_(first) {}

    [[nodiscard]] int size() const { return static_cast<int>(end_ - first_); }
    void add(Play play) { *end_++ = play; }

   private:
    Play* first_;
    Play* end_;
};

/// Adds one legal play for each distinct result: none if the mover is blocked or the game is over.
template <typename Sink>
void add_plays(Sink& sink, const Position& position, Roll roll, Rules rules) {
    if (position.is_over()) return;
    if (const Bitboard watched = watched_blots(position, rules.hit_and_hide); watched != 0) {
        WithoutHiding<Sink> legal(position, roll, watched, sink);
        generator::add_standard_plays(legal, position, roll);
    } else {
        generator::add_standard_plays(sink, position, roll);
    }
}

}  // namespace nardy
