#include <cstring>

#include "base/error.h"
#include "bindings/bindings.h"
#include "training/inputs.h"
#include "training/self_play.h"

// Samples cross to Python as rows of bytes: it only stores and shuffles them.
namespace nardy::bindings {
namespace {

template <typename Sample>
Array<std::uint8_t> to_rows(const std::vector<Sample>& samples) {
    return Array<std::uint8_t>({samples.size(), sizeof(Sample)}, reinterpret_cast<const std::uint8_t*>(samples.data()));
}

template <typename Sample>
std::vector<Sample> from_rows(const Array<std::uint8_t>& rows) {
    if (rows.ndim() != 2 || rows.shape(0) == 0 || rows.shape(1) != sizeof(Sample))
        throw Error("these are not rows of samples");
    std::vector<Sample> samples(rows.shape(0));
    std::memcpy(static_cast<void*>(samples.data()), rows.data(), rows.size());
    return samples;
}

template <std::size_t Size>
std::span<float, Size> row_at(float* first) {
    return std::span<float, Size>(first, Size);
}

py::tuple value_batch(const Array<std::uint8_t>& rows) {
    const auto samples = from_rows<ValueSample>(rows);
    const auto count = static_cast<py::ssize_t>(2 * samples.size());
    Array<float> inputs({count, py::ssize_t{kInputs}});
    Array<float> targets({count, py::ssize_t{Outputs::kChances}});
    const Kernels& kernels = choose_kernels();
    for (py::ssize_t row = 0; row < count; ++row) {
        const ValueSample& sample = samples[row / 2];
        write_inputs(unpack(sample.positions[row % 2]), kernels, row_at<kInputs>(inputs.mutable_data(row)));
        std::memcpy(targets.mutable_data(row), &sample.targets[row % 2], sizeof(Probabilities));
    }
    return py::make_tuple(inputs, targets);
}

py::tuple ranking_batch(const Array<std::uint8_t>& rows) {
    const auto samples = from_rows<RankingSample>(rows);
    const auto count = static_cast<py::ssize_t>(samples.size());
    Array<float> positions({count, py::ssize_t{kCheckerRows}});
    Array<std::int64_t> contexts(count);
    Array<float> changes({count, py::ssize_t{kRankedPlays}, py::ssize_t{kCheckerRows}});
    Array<float> losses({count, py::ssize_t{kRankedPlays}});
    for (py::ssize_t row = 0; row < count; ++row) {
        const RankingSample& sample = samples[row];
        const Position position = unpack(sample.position);
        write_checker_inputs(position, row_at<kCheckerRows>(positions.mutable_data(row)));
        contexts.mutable_at(row) = sample.context;
        for (int rank = 0; rank < kRankedPlays; ++rank) {
            write_change_inputs(position, sample.plays[rank], row_at<kCheckerRows>(changes.mutable_data(row, rank)));
            losses.mutable_at(row, rank) = sample.plays[rank].empty() ? -1 : sample.losses[rank];
        }
    }
    return py::make_tuple(positions, contexts, changes, losses);
}

}  // namespace

void bind_training(py::module_& module) {
    module.def("self_play", [](const Model& model, std::uint64_t seed, std::size_t count, bool all_rolls,
                               float trace_decay, float exploration) {
        Samples samples;
        {
            const py::gil_scoped_release released;
            samples = self_play(model, {all_rolls, trace_decay, exploration}, seed, count);
        }
        return py::make_tuple(to_rows(samples.values), to_rows(samples.rankings));
    });
    module.def("value_batch", &value_batch);
    module.def("ranking_batch", &ranking_batch);
}

}  // namespace nardy::bindings
