#include <utility>
#include <variant>

#include "base/error.h"
#include "bindings/bindings.h"
#include "games/duel.h"
#include "games/records.h"

namespace nardy::bindings {
namespace {

py::tuple to_arrays(const GamesRequest& request, std::vector<GameRecord>& games) {
    constexpr std::size_t kGamesAtOnce = 256;
    Array<std::int64_t> offsets(std::ssize(games) + 1);
    Array<std::int32_t> points(std::ssize(games));
    Array<bool> passed(std::ssize(games));
    const auto first_turn = rows_of<std::int64_t>(offsets);
    first_turn[0] = 0;
    for (py::ssize_t game = 0; game < std::ssize(games); ++game) {
        first_turn[game + 1] = first_turn[game] + std::ssize(games[game].turns);
        points.mutable_at(game) = games[game].points;
        passed.mutable_at(game) = games[game].is_passed;
    }
    const auto turns = static_cast<py::ssize_t>(first_turn.back());
    Array<std::uint8_t> boards({turns, py::ssize_t{2}, py::ssize_t{kBar}});
    Array<std::uint8_t> dice({turns, py::ssize_t{2}});
    Array<std::uint8_t> steps({turns, py::ssize_t{4}, py::ssize_t{2}});
    Array<std::uint16_t> cubes(turns);
    Array<std::int8_t> owners(turns);
    const auto write = [&, board_rows = rows_of<Board>(boards), dice_rows = rows_of<Dice>(dice),
                        step_rows = rows_of<decltype(Turn::steps)>(steps), cube_rows = rows_of<std::uint16_t>(cubes),
                        owner_rows = rows_of<std::int8_t>(owners)](int, std::size_t first, std::size_t last) {
        constexpr std::array<std::int8_t, 3> kOwnerSigns{0, 1, -1};
        for (std::size_t game = first; game < last; ++game) {
            std::int64_t row = first_turn[game];
            write_boards(request, games[game], board_rows.data() + row);
            for (const Turn& turn : std::exchange(games[game].turns, {})) {
                dice_rows[row] = turn.dice;
                step_rows[row] = turn.steps;
                cube_rows[row] = static_cast<std::uint16_t>(request.frame.cube << turn.level);
                owner_rows[row++] = kOwnerSigns[static_cast<int>(turn.owner)];
            }
        }
    };
    StopFlag stop;
    released([&] {
        share_out(games.size(), kGamesAtOnce, request.threads, stop, write, [](std::size_t) { check_signals(); });
    });
    return py::make_tuple(boards, dice, steps, cubes, owners, offsets, points, passed);
}

py::tuple play_games(const Bot& bot, const Frame& frame, std::optional<std::string_view> board,
                     std::optional<std::pair<int, int>> dice, bool cubeful, std::uint64_t seed, std::size_t count,
                     int threads, const py::function& progress) {
    const GamesRequest request{bot,
                               frame,
                               board ? std::optional(to_position(*board)) : std::nullopt,
                               dice ? std::optional(Roll::checked(dice->first, dice->second)) : std::nullopt,
                               cubeful,
                               seed,
                               checked_threads(threads)};
    std::vector<GameRecord> games = released([&] { return play_games(request, count, to_progress(progress)); });
    return to_arrays(request, games);
}

using Duellist = std::variant<Bot, py::function>;

std::variant<Bot, Scorer> to_duellist(const Duellist& given) {
    if (const Bot* bot = std::get_if<Bot>(&given)) return *bot;
    return [function = py::handle(std::get<py::function>(given))](std::span<const Board> results) {
        std::vector<double> found;
        with_gil_on_any_thread([&] {
            const Array<std::uint8_t> boards({std::ssize(results), std::ptrdiff_t{2}, std::ptrdiff_t{kBar}},
                                             results.data()->data());
            const Array<double> scores = function(boards);
            found.assign(scores.data(), scores.data() + scores.size());
        });
        return found;
    };
}

std::pair<double, double> play_duel(const Duellist& first, const Duellist& second, const Model& measurer,
                                    const GameRules& rules, int match_length, bool cubeful, std::uint64_t seed,
                                    std::size_t pairs, int threads, const py::function& progress) {
    const DuelRequest request{{to_duellist(first), to_duellist(second)},
                              &measurer,
                              rules,
                              match_length,
                              cubeful,
                              seed,
                              checked_threads(threads)};
    const DuelSums sums = released([&] { return duel(request, pairs, to_progress(progress)); });
    return {sums.sum, sums.squares};
}

/// Asks a Player at the start of the stakes.
template <typename Question>
auto ask_bot(const Bot& bot, std::string_view board, const GameRules& rules, const Stakes& stakes, std::uint64_t seed,
             Question question) {
    const Position position = to_position(board);
    return ask(*bot.judgement.model, rules, stakes, bot.skill.plies, [&](Searcher& searcher) {
        return question(Player(searcher, bot.skill, seed), position, stakes.start());
    });
}

}  // namespace

void bind_games(py::module_& module) {
    py::class_<Bot>(module, "Bot")
        .def(py::init([](const Model& model, const MatchEquities& table, int plies, float noise) {
                 return Bot{{&model, &table}, {checked_plies(plies), noise}};
             }),
             py::keep_alive<1, 2>(), py::keep_alive<1, 3>())
        .def("play",
             [](const Bot& bot, std::string_view board, const GameRules& rules, const Stakes& stakes,
                std::uint64_t seed, int first, int second, int threads) {
                 return ask_bot(bot, board, rules, stakes, seed, [&](Player player, auto position, auto cube) {
                     return player.play(position, Roll::checked(first, second), cube, threads).packed;
                 });
             })
        .def("doubles",
             [](const Bot& bot, std::string_view board, const GameRules& rules, const Stakes& stakes,
                std::uint64_t seed) {
                 return ask_bot(bot, board, rules, stakes, seed,
                                [](Player player, auto position, auto cube) { return player.doubles(position, cube); });
             })
        .def("answer",
             [](const Bot& bot, std::string_view board, const GameRules& rules, const Stakes& stakes,
                std::uint64_t seed) {
                 return ask_bot(bot, board, rules, stakes, seed, [](Player player, auto position, auto cube) {
                     return static_cast<int>(player.answer(position, cube));
                 });
             })
        .def("play_games", &play_games);
    module.def("duel", &play_duel);
}

}  // namespace nardy::bindings
