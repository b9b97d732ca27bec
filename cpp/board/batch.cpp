#include "board/batch.h"

#include <string>

#include "base/error.h"

namespace nardy {
namespace {

template <typename Action>
void for_each_board(std::span<const Board> boards, const std::function<void()>& watch, Action action) {
    constexpr std::size_t kRowsPerWatch = 1 << 16;
    for (std::size_t row = 0; row < boards.size(); ++row) {
        if ((row + 1) % kRowsPerWatch == 0) watch();
        try {
            action(row, Position::checked_without_hash(boards[row]));
        } catch (const Error& error) {
            throw Error("board " + std::to_string(row) + ": " + error.what(), error.reason());
        }
    }
}

void generate_or_pass(const Position& position, Dice dice, Rules rules, PlayList& plays) {
    generate_plays(position, Roll::checked(dice[0], dice[1]), rules, plays);
    if (plays.size == 0) plays.plays[plays.size++] = Play{0};
}

}  // namespace

void count_results(std::span<const Board> boards, std::span<const Dice> dice, Rules rules,
                   std::span<std::int64_t> offsets, const std::function<void()>& watch) {
    PlayList plays;
    offsets[0] = 0;
    for_each_board(boards, watch, [&](std::size_t row, const Position& position) {
        generate_or_pass(position, dice[row], rules, plays);
        offsets[row + 1] = offsets[row] + plays.size;
    });
}

void write_results(std::span<const Board> boards, std::span<const Dice> dice, Rules rules, std::span<Board> results,
                   const std::function<void()>& watch) {
    constexpr const char* kChanged = "the boards or dice were changed while they were being read";
    PlayList plays;
    auto next = results.begin();
    for_each_board(boards, watch, [&](std::size_t row, const Position& position) {
        generate_or_pass(position, dice[row], rules, plays);
        if (plays.size > results.end() - next) throw Error(kChanged);
        for (const Play play : plays) after(position, play).write(*next++);
    });
    if (next != results.end()) throw Error(kChanged);
}

void write_final_points(std::span<const Board> boards, Rules rules, std::span<std::int8_t> points,
                        const std::function<void()>& watch) {
    for_each_board(boards, watch, [&](std::size_t row, const Position& position) {
        points[row] = static_cast<std::int8_t>(final_points(position, rules));
    });
}

}  // namespace nardy
