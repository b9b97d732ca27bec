#include "bindings/bindings.h"
#include "eval/reading.h"
#include "training/self_play.h"
#include "training/starts.h"

// Samples cross to Python as rows of bytes: it only stores and shuffles them.
namespace nardy::bindings {

void bind_training(py::module_& module) {
    module.def(
        "self_play", [](const Model& model, std::uint64_t seed, std::size_t count, bool all_rolls, float trace_decay) {
            const Samples samples = released([&] { return self_play(model, {all_rolls, trace_decay}, seed, count); });
            return py::make_tuple(to_rows(samples.values), to_rows(samples.rankings));
        });
    module.def("training_starts", [](std::uint64_t seed, std::size_t count) {
        std::vector<TrainingStart> starts;
        released([&] {
            for (Random random(seed); starts.size() < count;) {
                const TrainingStart start = training_start(random);
                if (!is_tabulated(start.position)) starts.push_back(start);
            }
        });
        return to_rows(starts);
    });
}

}  // namespace nardy::bindings
