#include <map>
#include <memory>

#include "base/embedded.h"
#include "bindings/bindings.h"
#include "cuda/dealer.h"
#include "cuda/host.h"
#include "cuda/kernels.h"
#include "cuda/reference.h"
#include "training/cube_samples.h"

// Structs cross as rows of bytes, which Python only moves about.
namespace nardy::bindings {
namespace {

using cuda::Dealer;
using cuda::Node;
using cuda::Reference;

Array<std::int16_t> to_array(const Matrix& matrix) {
    return Array<std::int16_t>({matrix.rows(), matrix.width()}, matrix[0]);
}

Array<std::int32_t> bias_of(const Dense& layer) {
    return Array<std::int32_t>(std::ssize(layer.bias), layer.bias.data());
}

/// Its layers in order: from the products, any square ones, and to the outputs.
std::vector<const Dense*> layers_of(const Head& head) {
    std::vector<const Dense*> layers{&head.second};
    for (const Dense& layer : head.middle) layers.push_back(&layer);
    layers.push_back(&head.output);
    return layers;
}

/// A getter for Python of one of a struct's matrices.
template <auto Member, typename Struct>
Array<std::int16_t> matrix_of(const Struct& owner) {
    return to_array(owner.*Member);
}

void bind_weights(py::module_& module) {
    constexpr auto kPartOfIt = py::return_value_policy::reference_internal;
    py::class_<Dense>(module, "Dense")
        .def_property_readonly("pairs", &matrix_of<&Dense::pairs, Dense>)
        .def_property_readonly("bias", &bias_of);
    py::class_<Head>(module, "Head").def_property_readonly("layers", &layers_of, kPartOfIt);
    py::class_<Link>(module, "Link")
        .def_property_readonly("gains", &matrix_of<&Link::gains, Link>)
        .def_property_readonly("onward", &matrix_of<&Link::onward, Link>)
        .def_readonly("output", &Link::output);
    py::class_<Weights>(module, "Weights")
        .def_property_readonly("wiring", [](const Weights& weights) { return weights.shape.wiring; })
        .def_property_readonly("learnt", [](const Weights& weights) { return weights.shape.learnt; })
        .def_property_readonly("checkers", &matrix_of<&Weights::checkers, Weights>)
        .def_property_readonly("bias", &matrix_of<&Weights::bias, Weights>)
        .def_property_readonly("features", &matrix_of<&Weights::features, Weights>)
        .def_readonly("heads", &Weights::heads)
        .def_readonly("chain", &Weights::chain);
    py::class_<PrunerWeights>(module, "PrunerWeights")
        .def_property_readonly("position", &matrix_of<&PrunerWeights::position, PrunerWeights>)
        .def_property_readonly("context", &matrix_of<&PrunerWeights::context, PrunerWeights>)
        .def_property_readonly("change", &matrix_of<&PrunerWeights::change, PrunerWeights>)
        .def_property_readonly("output", &matrix_of<&PrunerWeights::output, PrunerWeights>);

    const auto networks_of = [](const Model& model) {
        std::vector<const Weights*> networks{&model.network.weights(Role::Scout)};
        if (model.network.has_judge()) networks.push_back(&model.network.weights(Role::Judge));
        return networks;
    };
    const auto cube_weights_of = [](const Model& model) {
        const CubeWeights* cube = model.network.cube();
        return to_rows(std::span(cube, cube == nullptr ? 0 : 1));
    };
    module.def("networks_of", networks_of, "model"_a, kPartOfIt, "The one network, or the scout and the judge.");
    module.def("pruner_of", [](const Model& model) { return &model.network.pruner(); }, "model"_a, kPartOfIt);
    module.def("cube_weights_of", cube_weights_of, "model"_a, "One row of bytes, or none without a cube network.");
}

/// Nodes for money, and whether each is a small race that the databases lack. Errors count boards from `first`.
std::pair<Array<std::uint8_t>, Array<bool>> nodes_of(const Array<std::int64_t>& boards, std::size_t first) {
    const auto rows = view_of<std::array<std::int64_t, kBoardSize>>(boards);
    std::vector<Node> nodes(rows.size());
    Array<bool> is_small(std::ssize(rows));
    const auto small = rows_of<bool>(is_small);
    released([&] {
        for (std::size_t row = 0; row < rows.size(); ++row) {
            try {
                nodes[row].position = Position::checked(rows[row]);
            } catch (const Error& error) {
                throw Error("board " + std::to_string(first + row) + ": " + error.what(), error.reason());
            }
            small[row] = is_small_ending(nodes[row].position) && !is_exact_bearoff(nodes[row].position);
        }
    });
    return {to_rows(nodes), is_small};
}

Array<std::uint8_t> deal(const Dealer& dealer, std::uint64_t first, std::size_t count) {
    Array<std::uint8_t> dice({count, sizeof(TrialDice)});
    const auto rows = rows_of<TrialDice>(dice);
    released([&] { dealer.deal(first, rows); });
    return dice;
}

constexpr std::size_t kNumbersInTotal = sizeof(Total) / sizeof(double);

Array<double> solve(Dealer& dealer, const Array<std::uint8_t>& rows) {
    std::vector<Node> nodes(rows.nbytes() / sizeof(Node));  // copied, for their alignment
    std::copy_n(rows.data(), nodes.size() * sizeof(Node), reinterpret_cast<std::uint8_t*>(nodes.data()));
    const std::vector<Total> totals = released([&] { return dealer.solve(nodes); });
    return Array<double>({totals.size(), kNumbersInTotal}, reinterpret_cast<const double*>(totals.data()));
}

RolloutSums tally(const Dealer& dealer, std::uint64_t first, const std::vector<int>& active,
                  const Array<double>& totals, int threads) {
    const auto rows = view_of<Total>(totals);
    return released([&] { return dealer.tally(first, active, rows, threads); });
}

/// A getter for Python of one of a Reference's lists.
template <auto Member>
Array<std::uint8_t> rows_in(const Reference& reference) {
    return to_rows(reference.*Member);
}

void bind_reference(py::module_& module) {
    const auto make = [](const Model& model, const RolloutJob& job, int trials, int turns) {
        return released([&] { return Reference::of(model, job.trials(), trials, turns); });
    };
    const auto results = [](const Reference& reference, std::uint16_t place) {
        std::vector<Node> nodes = reference.results;
        for (Node& node : nodes) node.rulebook = place;
        return to_rows(nodes);
    };
    py::class_<Reference>(module, "Reference")
        .def(py::init(make), "model"_a, "job"_a, "trials"_a, "turns"_a)
        .def_property_readonly("play_counts", &rows_in<&Reference::play_counts>)
        .def_property_readonly("plays", &rows_in<&Reference::plays>)
        .def_property_readonly("rolls", &rows_in<&Reference::rolls>)
        .def("results", results, "place"_a, "As nodes, if the rulebook has this place among those of a wave.")
        .def_property_readonly("chances", &rows_in<&Reference::chances>)
        .def_property_readonly("verdicts", &rows_in<&Reference::verdicts>)
        .def_property_readonly("totals", &rows_in<&Reference::totals>);
}

void bind_parameters(py::module_& module) {
    py::class_<cuda::Parameter>(module, "Parameter")
        .def_readonly("is_pointer", &cuda::Parameter::is_pointer)
        .def_readonly("type", &cuda::Parameter::type)
        .def_readonly("size", &cuda::Parameter::size)
        .def_readonly("alignment", &cuda::Parameter::alignment);
    module.def("kernel_parameters", &cuda::kernel_parameters);
    module.attr("KERNEL_LAYOUT") = cuda::kLayout;
}

std::map<std::string, std::size_t> struct_sizes() {
    return {{"Node", sizeof(Node)},
            {"Verdict", sizeof(cuda::Verdict)},
            {"ListedPlay", sizeof(cuda::ListedPlay)},
            {"PrunerRow", sizeof(cuda::PrunerRow)},
            {"ValueSample", sizeof(ValueSample)},
            {"RankingSample", sizeof(RankingSample)},
            {"CubeSample", sizeof(CubeSample)},
            {"CubeWeights", sizeof(CubeWeights)},
            {"Arguments", sizeof(cuda::Arguments)}};
}

void run_on_host(std::string_view kernel, cuda::Index count, const std::vector<std::int64_t>& words) {
    released([&] { cuda::run_on_host(kernel, count, words); });
}

}  // namespace

void bind_cuda(py::module_& module) {
    py::native_enum<cuda::Purpose>(module, "Purpose", "enum.IntEnum")
        .value("LUCK", cuda::Purpose::Luck)
        .value("PLAY", cuda::Purpose::Play)
        .value("LABEL", cuda::Purpose::Label)
        .value("RANKING", cuda::Purpose::Ranking)
        .finalize();
    py::native_enum<cuda::Need>(module, "Need", "enum.IntEnum")
        .value("ROLL", cuda::Need::Roll)
        .value("SCOUT", cuda::Need::Scout)
        .value("JUDGE", cuda::Need::Judge)
        .value("NOTHING", cuda::Need::Nothing)
        .finalize();
    module.attr("MOST_PLAYS") = kMostPlays;
    module.attr("PRUNER_QUADS") = cuda::kQuads;
    module.attr("PRUNER_SCORERS") = cuda::kScorers;
    module.attr("LABEL_SIZE") = cuda::kLabelSize;
    module.attr("RANKED_PLAYS") = kRankedPlays;
    module.attr("TOTAL_SIZE") = kNumbersInTotal;
    module.def("struct_sizes", &struct_sizes, "The bytes in each struct that Python makes room for, by its name.");
    module.def("run_on_host", &run_on_host, "kernel"_a, "count"_a, "words"_a);
    module.def("databases", [] { return std::pair(to_rows(embedded_one_sided()), to_rows(embedded_two_sided())); });
    module.def("money_rulebook", [] { return to_rows(std::array{Rulebook{kMoneyStakes, {}, {}}}); });
    module.def("nodes_of", &nodes_of, "boards"_a, "first"_a);
    bind_weights(module);
    bind_parameters(module);
    bind_reference(module);

    const auto make_dealer = [](const Model& model, const RolloutJob& job) {
        return std::make_unique<Dealer>(model, job.trials());
    };
    py::class_<Dealer>(module, "Dealer")
        .def(py::init(make_dealer), "model"_a, "job"_a)
        .def("rulebook", [](const Dealer& dealer) { return to_rows(std::array{dealer.rulebook()}); })
        .def(
            "starts", [](const Dealer& dealer, std::uint16_t place) { return to_rows(dealer.starts(place)); },
            "place"_a)
        .def("deal", &deal, "first"_a, "count"_a)
        .def("solve", &solve, "nodes"_a)
        .def("tally", &tally, "first"_a, "active"_a, "totals"_a, "threads"_a);
}

}  // namespace nardy::bindings
