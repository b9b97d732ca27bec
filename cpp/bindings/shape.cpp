// The sizes, scales and kinds of the networks, which Python's training and GPU code must not state again.
#include "bindings/bindings.h"
#include "network/inputs.h"

namespace nardy::bindings {

void bind_shape(py::module_& module) {
    py::native_enum<Wiring>(module, "Wiring", "enum.IntEnum")
        .value("PLAIN", Wiring::Plain)
        .value("RESIDUAL", Wiring::Residual)
        .value("CHAINED", Wiring::Chained)
        .finalize();
    py::native_enum<Learnt>(module, "Learnt", "enum.IntEnum")
        .value("CHANCES", Learnt::Chances)
        .value("CUBE", Learnt::Cube)
        .value("SCALED_CUBE", Learnt::ScaledCube)
        .finalize();
    module.def("first_shape", [] {
        const auto [products, featured, hidden, depth, wiring, heads, learnt] = kFirstShape;
        return std::tuple(products, featured, hidden, depth, wiring, heads, learnt);
    });

    module.attr("PLACES") = kPlaces;
    module.attr("ROWS_PER_PLACE") = kLevels;
    module.attr("CHECKER_ROWS") = kCheckerRows;
    module.attr("FEATURES") = kFeatures;
    module.attr("INPUTS") = kInputs;
    module.attr("CHANCES") = Outputs::kChances;
    module.attr("FIRST_CUBE_OUTPUT") = offsetof(Outputs, cube) / sizeof(float);
    module.attr("OUTPUTS") = sizeof(Outputs) / sizeof(float);
    module.attr("PADDED_OUTPUTS") = Outputs::kPadded;
    module.attr("PRUNER_WIDTH") = kWidePruner;
    module.attr("PRUNER_CONTEXTS") = kPrunerContexts;

    module.attr("ACCUMULATOR_SCALE") = 1 << kAccumulatorBits;
    module.attr("ACTIVATION_SCALE") = 1 << kActivationBits;
    module.attr("DENSE_SCALE") = 1 << kDenseBits;
    module.attr("PRUNER_OUTPUT_SCALE") = 1 << kPrunerOutputBits;
    module.attr("WORD_SCALE") = kMostUnit + 1;
    module.attr("BYTE_SCALE") = kMostByteFactor + 1;
    module.attr("BYTES_IN_RUN") = kBytesInRun;
    module.attr("MOST_FACTOR") = (kMostFactor + 1.0) / (1 << kAccumulatorBits);
    module.attr("MOST_HIDDEN") = (kMostHidden + 1.0) / (1 << kActivationBits);

    module.attr("CUBE_INPUTS") = kCubeInputs;
    module.attr("CUBE_FIRST_UNITS") = kCubeFirstUnits;
    module.attr("CUBE_SECOND_UNITS") = kCubeSecondUnits;
    module.attr("CUBE_OUTPUTS") = kCubeOutputs;
    module.attr("MOST_CUBE_INPUT") = kMostCubeInput;
}

}  // namespace nardy::bindings
