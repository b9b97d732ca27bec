#include <string>

#include "base/error.h"
#include "bindings/bindings.h"
#include "eval/batch.h"
#include "eval/bearoff.h"
#include "search/ranking.h"

namespace nardy::bindings {
namespace {

/// A fourth rival would add 7% to the time of a match's search, and 0.005 to its error rates.
constexpr int kMostReviewed = 3;

py::tuple to_tuple(const Probabilities& p) {
    return py::make_tuple(p.win, p.win_gammon, p.win_backgammon, p.lose_gammon, p.lose_backgammon);
}

py::tuple to_tuple(const CubeVerdict& verdict) {
    const auto& [chances, equities, action] = verdict;
    return py::make_tuple(to_tuple(chances), equities.no_double, equities.double_take, equities.double_pass,
                          kActionNames[action.index()]);
}

py::list to_list(const std::vector<RankedPlay>& ranking) {
    py::list rows;
    for (const auto& [choice, plies, required] : ranking) {
        rows.append(
            py::make_tuple(choice.play.packed, to_tuple(choice.value.chances), choice.value.equity, plies, required));
    }
    return rows;
}

py::tuple verdict(const Model& model, std::string_view board, const GameRules& rules, const Stakes& stakes, int plies) {
    const Position position = to_position(board);
    return to_tuple(ask(model, rules, stakes, plies,
                        [&](Searcher& searcher) { return searcher.verdict(position, stakes.start(), plies); }));
}

py::tuple roll_value(const Model& model, std::string_view board, const GameRules& rules, const Stakes& stakes,
                     int first, int second, int plies, int threads) {
    const Position position = to_position(board);
    const Roll roll = Roll::checked(first, second);
    const Value value = ask(model, rules, stakes, plies, [&](Searcher& searcher) {
        return value_of_roll(searcher, position, roll, plies, threads);
    });
    return py::make_tuple(to_tuple(value.chances), value.equity);
}

py::list rank(const Model& model, std::string_view board, const GameRules& rules, const Stakes& stakes, int first,
              int second, int plies, int least, int most, const std::vector<std::uint64_t>& required, int threads) {
    const Position position = to_position(board);
    const Roll roll = Roll::checked(first, second);
    return to_list(ask(model, rules, stakes, plies, [&](Searcher& searcher) {
        std::vector<RankedPlay> plays;
        rank_plays(searcher, position, roll, stakes.start(), {plies, least, most, required, false, threads}, plays);
        return plays;
    }));
}

/// The search of the play that was made is also that of the opponent's cube action, which the searcher remembers.
py::tuple review(const Model& model, std::string_view board, const GameRules& rules, const Stakes& stakes, int first,
                 int second, int plies, std::string_view board_after) {
    const Position position = to_position(board);
    const Position result = to_position(board_after);
    const Roll roll = Roll::checked(first, second);
    const std::array required{result.key()};
    std::vector<RankedPlay> plays;
    const CubeVerdict reply = ask(model, rules, stakes, plies, [&](Searcher& searcher) {
        rank_turn(searcher, position, roll, {.plies = plies, .least = 1, .most = kMostReviewed, .required = required},
                  plays);
        return searcher.verdict(result, stakes.start().flipped(), plies);
    });
    return py::make_tuple(to_list(plays), to_tuple(reply));
}

std::uint64_t best(const Model& model, std::string_view board, const GameRules& rules, const Stakes& stakes, int first,
                   int second, int plies, int threads) {
    const Position position = to_position(board);
    const Roll roll = Roll::checked(first, second);
    return ask(model, rules, stakes, plies, [&](Searcher& searcher) {
        std::vector<RankedPlay> scratch;
        return best_play(searcher, position, roll, stakes.start(), plies, threads, scratch).packed;
    });
}

std::array<float, kDistinctRolls> roll_equities(const Model& model, std::string_view board, const GameRules& rules,
                                                const Stakes& stakes) {
    const Position position = to_position(board);
    return ask(model, rules, stakes, 0, [&](Searcher& searcher) {
        std::array<float, kDistinctRolls> equities{};
        for (const Roll roll : kRolls) {
            const Play play = searcher.best_play(position, roll, stakes.start(), Role::Scout);
            equities[roll.index()] = searcher.glance(position, play, stakes.start(), Role::Judge).value.equity;
        }
        return equities;
    });
}

template <typename Number>
Array<float> evaluate_rows(const Model& model, const Array<Number>& boards, int threads) {
    static_assert(sizeof(Probabilities) == Outputs::kChances * sizeof(float));
    Array<float> chances({boards.shape(0), py::ssize_t{Outputs::kChances}});
    const Number* numbers = boards.data();
    const std::span results(reinterpret_cast<Probabilities*>(chances.mutable_data()), boards.shape(0));
    released([&] { evaluate_boards(model, numbers, results, threads, &check_signals); });
    return chances;
}

Array<float> evaluate_batch(const Model& model, const py::array& boards, int threads) {
    if (boards.ndim() != 3 || boards.shape(1) != 2 || boards.shape(2) != kBar) {
        throw Error("boards must have the shape (N, 2, 25), not " + py::str(boards.attr("shape")).cast<std::string>());
    }
    if (boards.dtype().kind() != 'i' && boards.dtype().kind() != 'u') {
        throw Error("boards must hold integers, not " + py::str(boards.dtype()).cast<std::string>());
    }
    // The common types are read in place; NumPy converts the others.
    if (py::isinstance<py::array_t<std::uint8_t>>(boards)) return evaluate_rows<std::uint8_t>(model, boards, threads);
    if (py::isinstance<py::array_t<std::int8_t>>(boards)) return evaluate_rows<std::int8_t>(model, boards, threads);
    if (py::isinstance<py::array_t<std::int16_t>>(boards)) return evaluate_rows<std::int16_t>(model, boards, threads);
    if (py::isinstance<py::array_t<std::int32_t>>(boards)) return evaluate_rows<std::int32_t>(model, boards, threads);
    return evaluate_rows<std::int64_t>(model, boards, threads);
}

}  // namespace

void bind_model(py::module_& module) {
    module.def("available_kernels", [] {
        py::list names;
        for (const Kernels* kernels : available_kernels()) names.append(kernels->name);
        return names;
    });
    module.def("effective_pips", [](std::string_view board) { return effective_pips(to_position(board).mover); });
    module.attr("LEAST_HINTED") = kLeastHinted;
    const py::dict checksums;
    for (const std::string_view name : Network::kNames) checksums[py::str(name)] = Network::checksum_of(name);
    module.attr("NETWORKS") = checksums;
    module.attr("DEFAULT_NETWORK") = Network::kNames[0];
    py::class_<Model>(module, "Model")
        .def(py::init([](const py::bytes& file, std::string_view kernel) {
            return Model{Network(as_bytes(file)), &choose_kernels(kernel)};
        }))
        .def_static("named",
                    [](std::string_view name, std::string_view kernel) {
                        return Model{Network::named(name), &choose_kernels(kernel)};
                    })
        .def_property_readonly("checksum", [](const Model& model) { return model.network.checksum(); })
        .def_property_readonly("kernel", [](const Model& model) { return model.kernels->name; })
        .def("verdict", &verdict)
        .def("value_of_roll", &roll_value)
        .def("rank_plays", &rank)
        .def("review_play", &review)
        .def("best_play", &best)
        .def("roll_equities", &roll_equities)
        .def("evaluate_batch", &evaluate_batch);
}

}  // namespace nardy::bindings
