#include <map>
#include <string>

#include "bindings/bindings.h"

namespace nardy::bindings {
namespace {

Evaluation evaluate(const Engine& engine, const Situation& situation, int depth) {
    return released([&] { return engine.evaluate(situation, depth, &check_signals); });
}

std::vector<HintedPlay> hint(const Engine& engine, const Situation& situation, int depth, bool cubeful, int top,
                             std::optional<int> width, const std::vector<std::uint64_t>& required) {
    return released([&] { return engine.hint(situation, {depth, cubeful, top, width, required}, &check_signals); });
}

CubeDecision cube(const Engine& engine, const Situation& situation, int depth) {
    return released([&] { return engine.cube(situation, depth, &check_signals); });
}

Play find_best_play(const Engine& engine, const Situation& situation, int depth, bool cubeful) {
    return released([&] { return engine.best_play(situation, depth, cubeful, &check_signals); });
}

PlayReview review(const Engine& engine, const Situation& situation, const Position& result, int depth, int top) {
    return released([&] { return engine.review(situation, result, depth, top, &check_signals); });
}

double luck(const Engine& engine, const Situation& situation, bool is_opening_roll) {
    return released([&] { return engine.luck(situation, is_opening_roll); });
}

template <typename Number>
Array<float> evaluate_rows(const Engine& engine, const Array<Number>& boards) {
    static_assert(sizeof(Probabilities) == Outputs::kChances * sizeof(float));
    Array<float> chances({boards.shape(0), py::ssize_t{Outputs::kChances}});
    const Number* numbers = boards.data();
    const std::span results(reinterpret_cast<Probabilities*>(chances.mutable_data()), boards.shape(0));
    released([&] { engine.evaluate_batch(numbers, results, &check_signals); });
    return chances;
}

Array<float> evaluate_batch(const Engine& engine, const py::array& boards) {
    if (boards.ndim() != 3 || boards.shape(1) != 2 || boards.shape(2) != kBar) {
        throw Error("boards must have the shape (N, 2, 25), not " + py::str(boards.attr("shape")).cast<std::string>());
    }
    if (boards.dtype().kind() != 'i' && boards.dtype().kind() != 'u') {
        throw Error("boards must hold integers, not " + py::str(boards.dtype()).cast<std::string>());
    }
    // The common types are read in place; NumPy converts the others.
    if (py::isinstance<py::array_t<std::uint8_t>>(boards)) return evaluate_rows<std::uint8_t>(engine, boards);
    if (py::isinstance<py::array_t<std::int8_t>>(boards)) return evaluate_rows<std::int8_t>(engine, boards);
    if (py::isinstance<py::array_t<std::int16_t>>(boards)) return evaluate_rows<std::int16_t>(engine, boards);
    if (py::isinstance<py::array_t<std::int32_t>>(boards)) return evaluate_rows<std::int32_t>(engine, boards);
    return evaluate_rows<std::int64_t>(engine, boards);
}

std::vector<std::string_view> kernel_names() {
    std::vector<std::string_view> names;
    for (const Kernels* kernels : available_kernels()) names.emplace_back(kernels->name);
    return names;
}

std::map<std::string_view, std::uint32_t> shipped_networks() {
    std::map<std::string_view, std::uint32_t> checksums;
    for (const std::string_view name : Network::kNames) checksums[name] = Network::checksum_of(name);
    return checksums;
}

std::map<std::string_view, int> level_depths() {
    std::map<std::string_view, int> depths;
    for (const auto& [name, depth] : kLevelNames) depths[name] = depth;
    return depths;
}

Model model_of_file(const py::bytes& file, std::string_view kernel) {
    return {Network(as_bytes(file)), &choose_kernels(kernel)};
}

Model shipped_model(std::string_view name, std::string_view kernel) {
    return {Network::named(name), &choose_kernels(kernel)};
}

}  // namespace

py::class_<Engine> bind_engine(py::module_& module) {
    module.attr("DEFAULT_NETWORK") = Network::kNames[0];
    module.attr("MOST_PLIES") = kMostPlies;
    module.attr("PLIES_OF_LEVELS") = kPliesOfLevels;
    module.def("level_depths", &level_depths, "The depth that stands for each level, by its name.");
    module.attr("MOST_THREADS") = kMostThreads;
    module.def("available_kernels", &kernel_names);
    module.def("shipped_networks", &shipped_networks, "The checksum of each, by its name.");
    module.def("network_file", [](std::string_view name) { return to_bytes(Network::file_of(name)); }, "name"_a);
    py::class_<Model>(module, "Model")
        .def(py::init(&model_of_file), "file"_a, "kernel"_a)
        .def_static("named", &shipped_model, "name"_a, "kernel"_a)
        .def_property_readonly("checksum", [](const Model& model) { return model.network.checksum(); })
        .def_property_readonly("kernel", [](const Model& model) { return model.kernels->name; });

    return py::class_<Engine>(module, "Engine")
        .def(py::init<Model, const MatchEquities&, int>(), "model"_a, "table"_a, "threads"_a, py::keep_alive<1, 3>())
        .def("evaluate", &evaluate, "situation"_a, "depth"_a)
        .def("hint", &hint, "situation"_a, "depth"_a, "cubeful"_a, "top"_a, "width"_a, "required"_a)
        .def("cube", &cube, "situation"_a, "depth"_a)
        .def("best_play", &find_best_play, "situation"_a, "depth"_a, "cubeful"_a)
        .def("review", &review, "situation"_a, "result"_a, "depth"_a, "top"_a)
        .def("luck", &luck, "situation"_a, "is_opening_roll"_a)
        .def("evaluate_batch", &evaluate_batch, "boards"_a);
}

}  // namespace nardy::bindings
