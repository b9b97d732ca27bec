#include "bindings/bindings.h"

namespace nardy::bindings {
namespace {

void bind_searches(py::module_& module) {
    py::class_<Evaluation>(module, "Evaluation")
        .def_readonly("chances", &Evaluation::chances)
        .def_readonly("equity", &Evaluation::equity)
        .def_readonly("cubeless_equity", &Evaluation::cubeless_equity)
        .def_readonly("match_winning_chance", &Evaluation::match_winning_chance)
        .def_readonly("depth", &Evaluation::depth);
    py::class_<CubeDecision, Evaluation>(module, "CubeDecision")
        .def_property_readonly("no_double", [](const CubeDecision& cube) { return cube.equities.no_double; })
        .def_property_readonly("double_take", [](const CubeDecision& cube) { return cube.equities.double_take; })
        .def_property_readonly("double_pass", [](const CubeDecision& cube) { return cube.equities.double_pass; })
        .def_property_readonly("action", [](const CubeDecision& cube) { return cube.action.name(); });
    py::class_<PlayReview>(module, "PlayReview")
        .def_readonly("plays", &PlayReview::plays)
        .def_readonly("reply", &PlayReview::reply);
    py::class_<ScoreValues>(module, "ScoreValues")
        .def_readonly("dead_take_points", &ScoreValues::dead_take_points)
        .def_readonly("live_take_points", &ScoreValues::live_take_points)
        .def_readonly("gammon_values", &ScoreValues::gammon_values)
        .def_readonly("backgammon_values", &ScoreValues::backgammon_values)
        .def_readonly("doubled_gammon_values", &ScoreValues::doubled_gammon_values);
}

void bind_rollouts(py::module_& module) {
    py::class_<RolloutResult, Evaluation>(module, "RolloutResult")
        .def_readonly("standard_error", &RolloutResult::standard_error)
        .def_readonly("chance_errors", &RolloutResult::chance_errors)
        .def_readonly("trials", &RolloutResult::trials)
        .def_readonly("cut_trials", &RolloutResult::cut_trials);
    py::class_<PlayRollout, RolloutResult>(module, "PlayRollout").def_readonly("difference", &PlayRollout::difference);
    py::class_<CubeRollout, RolloutResult>(module, "CubeRollout")
        .def_readonly("no_double", &CubeRollout::no_double)
        .def_readonly("double_take", &CubeRollout::double_take)
        .def_readonly("double_pass", &CubeRollout::double_pass)
        .def_readonly("difference", &CubeRollout::difference)
        .def_property_readonly("action", [](const CubeRollout& cube) {
            return cube.action ? std::optional(cube.action->name()) : std::nullopt;
        });
}

}  // namespace

void bind_answers(py::module_& module) {
    module.attr("BEAVER_FACTOR") = Stakes::kBeaverFactor;
    bind_searches(module);
    bind_rollouts(module);
    const auto make_valuer = [](const Situation& situation, const MatchEquities& table) {
        return Valuer(situation.conditions(), table);
    };
    py::class_<Valuer>(module, "Valuer")
        .def(py::init(make_valuer), "situation"_a, "table"_a, py::keep_alive<1, 3>())
        .def("evaluation", &Valuer::evaluation, "chances"_a, "equity"_a, "depth"_a)
        .def(
            "cube_decision",
            py::overload_cast<const Position&, const Chances&, double, double, int>(&Valuer::cube_decision, py::const_),
            "board"_a, "chances"_a, "no_double"_a, "plain_take"_a, "depth"_a)
        .def("stake", &Valuer::stake)
        .def("match_winning_chance", &Valuer::match_winning_chance, "equity"_a)
        .def("worth", &Valuer::worth, "player"_a, "size"_a)
        .def("score_values", &Valuer::score_values);
}

}  // namespace nardy::bindings
