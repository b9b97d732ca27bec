#include "bindings/bindings.h"
#include "eval/output_reader.h"
#include "network/inputs.h"
#include "training/cube_samples.h"
#include "training/self_play.h"
#include "training/starts.h"

// Samples cross to Python as rows of bytes: it only stores and shuffles them.
namespace nardy::bindings {
namespace {

/// The inputs that describe each sample's checkers, and its CubeLabel as a row of numbers.
std::pair<Array<float>, Array<float>> read_cube_samples(const Array<std::uint8_t>& rows) {
    const auto samples = view_of<CubeSample>(rows);
    Array<float> boards({samples.size(), std::size_t{kCheckerRows}});
    Array<float> labels({samples.size(), sizeof(CubeLabel) / sizeof(float)});
    const auto board_rows = rows_of<std::array<float, kCheckerRows>>(boards);
    const auto label_rows = rows_of<CubeLabel>(labels);
    released([&] {
        for (std::size_t row = 0; row < samples.size(); ++row) {
            write_checker_inputs(samples[row].position, board_rows[row].data(), 1);
            label_rows[row] = samples[row].label;
        }
    });
    return {boards, labels};
}

/// The ValueSamples, and the RankingSamples.
std::pair<Array<std::uint8_t>, Array<std::uint8_t>> play_for_samples(const Model& model, std::uint64_t seed,
                                                                     std::size_t count) {
    const Samples samples = released([&] { return judged_self_play(model, seed, count); });
    return {to_rows(samples.values), to_rows(samples.rankings)};
}

Array<std::uint8_t> play_for_cube_samples(const Model& model, std::uint64_t seed, std::size_t count) {
    return to_rows(released([&] { return cube_self_play(model, seed, count); }));
}

Array<std::uint8_t> training_starts(std::uint64_t seed, std::size_t count) {
    std::vector<TrainingStart> starts;
    released([&] {
        for (Random random(seed); starts.size() < count;) {
            const TrainingStart start = training_start(random);
            if (!is_tabulated(start.position)) starts.push_back(start);
        }
    });
    return to_rows(starts);
}

}  // namespace

void bind_training(py::module_& module) {
    module.def("judged_self_play", &play_for_samples, "model"_a, "seed"_a, "count"_a);
    module.def("cube_self_play", &play_for_cube_samples, "model"_a, "seed"_a, "count"_a);
    module.def("read_cube_samples", &read_cube_samples, "rows"_a);
    module.def("training_starts", &training_starts, "seed"_a, "count"_a);
}

}  // namespace nardy::bindings
