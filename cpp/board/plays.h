#pragma once

#include <array>
#include <cstdint>

#include "board/dice.h"
#include "board/position.h"
#include "board/rules.h"

namespace nardy {

/// One checker moved by one die.
struct Step {
    int from;
    int to;
};

/// Up to four steps in a legal order. Step n is in bits 16n..16n+15, `from` in the low byte; unused steps are zero.
struct Play {
    std::uint64_t packed;

    [[nodiscard]] constexpr Play with(int index, int from, int to) const {
        return {packed | (static_cast<std::uint64_t>(from | (to << 8)) << (16 * index))};
    }
    [[nodiscard]] constexpr bool empty() const { return packed == 0; }
    [[nodiscard]] constexpr Step first() const {
        return {static_cast<int>(packed & 0xFF), static_cast<int>((packed >> 8) & 0xFF)};
    }
    [[nodiscard]] constexpr Play rest() const { return {packed >> 16}; }
    [[nodiscard]] constexpr Step last() const { return Play{packed >> last_shift()}.first(); }
    [[nodiscard]] constexpr Play without_last() const { return {packed & ((std::uint64_t{1} << last_shift()) - 1)}; }
    [[nodiscard]] constexpr int last_shift() const { return (63 - std::countl_zero(packed | 1)) & 48; }
};

/// The position after `play`, with the opponent on roll. An empty play passes the turn.
constexpr Position after(const Position& position, Play play) {
    Position result = position;
    for (; !play.empty(); play = play.rest()) result.step(play.first().from, play.first().to);
    return result.flipped();
}

/// As `after`, for a play from outside. Throws Error unless each step moves a checker forwards to an open place.
Position checked_after(const Position& position, Play play);

/// Four steps shared among 15 checkers: C(18, 4).
constexpr int kMostPlays = 3060;

/// Left uninitialised beyond `size`, so that one costs nothing to make.
struct PlayList {
    int size = 0;
    std::array<Play, kMostPlays> plays;

    [[nodiscard]] const Play* begin() const { return plays.data(); }
    [[nodiscard]] const Play* end() const { return plays.data() + size; }
    Play operator[](int index) const { return plays[index]; }
};

/// Fills `list` with one legal play for each distinct result: none if the mover is blocked or the game is over.
void generate_plays(const Position& position, Roll roll, Rules rules, PlayList& list);

}  // namespace nardy
