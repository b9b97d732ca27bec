#include "base/embedded.h"
#include "bindings/bindings.h"
#include "cuda/dealer.h"
#include "cuda/host.h"
#include "cuda/kernels.h"
#include "training/cube_samples.h"

// Structs cross as rows of bytes, which Python only moves about.
namespace nardy::bindings {
namespace {

using cuda::Dealer;
using cuda::Node;

Array<std::int16_t> to_array(const Matrix& matrix) {
    return Array<std::int16_t>({matrix.rows(), matrix.width()}, matrix[0]);
}

py::tuple to_tuple(const Dense& layer) {
    return py::make_tuple(to_array(layer.pairs), Array<std::int32_t>(std::ssize(layer.bias), layer.bias.data()));
}

/// The wiring, what was learnt, the first layer, and the layers of each head or the parts of each link.
py::tuple to_tuple(const Weights& weights) {
    py::list rest;
    for (const Head& head : weights.heads) {
        py::list layers;
        layers.append(to_tuple(head.second));
        for (const Dense& layer : head.middle) layers.append(to_tuple(layer));
        layers.append(to_tuple(head.output));
        rest.append(layers);
    }
    for (const Link& link : weights.chain) {
        rest.append(py::make_tuple(to_array(link.gains), to_array(link.onward), to_tuple(link.output)));
    }
    return py::make_tuple(static_cast<int>(weights.shape.wiring), static_cast<int>(weights.shape.learnt),
                          to_array(weights.checkers), to_array(weights.bias), to_array(weights.features), rest);
}

py::tuple weights_of(const Model& model) {
    py::list networks;
    networks.append(to_tuple(model.network.weights(Role::Scout)));
    if (model.network.has_judge()) networks.append(to_tuple(model.network.weights(Role::Judge)));
    const auto& [position, context, change, output] = model.network.pruner();
    const CubeWeights* cube = model.network.cube();
    return py::make_tuple(networks,
                          py::make_tuple(to_array(position), to_array(context), to_array(change), to_array(output)),
                          to_rows(std::span(cube, cube == nullptr ? 0 : 1)));
}

/// Nodes for money, and whether each is a small race that the databases lack. Errors count boards from `first`.
py::tuple nodes_of(const Array<std::int64_t>& boards, std::size_t first) {
    const auto rows = view_of<std::array<std::int64_t, kBoardSize>>(boards);
    std::vector<Node> nodes(rows.size());
    Array<bool> is_small(std::ssize(rows));
    const auto small = rows_of<bool>(is_small);
    released([&] {
        for (std::size_t row = 0; row < rows.size(); ++row) {
            try {
                nodes[row].position = Position::checked(rows[row]);
            } catch (const Error& error) {
                throw Error("board " + std::to_string(first + row) + ": " + error.what());
            }
            small[row] = is_small_ending(nodes[row].position) && !is_exact_bearoff(nodes[row].position);
        }
    });
    return py::make_tuple(to_rows(nodes), is_small);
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

}  // namespace

void bind_cuda(py::module_& module) {
    using namespace py::literals;
    module.attr("SIZES") =
        py::dict("Node"_a = sizeof(Node), "Verdict"_a = sizeof(cuda::Verdict), "Candidate"_a = sizeof(cuda::Candidate),
                 "PrunerRow"_a = sizeof(cuda::PrunerRow), "ValueSample"_a = sizeof(ValueSample),
                 "RankingSample"_a = sizeof(RankingSample), "CubeSample"_a = sizeof(CubeSample),
                 "CubeWeights"_a = sizeof(CubeWeights), "Arguments"_a = sizeof(cuda::Arguments),
                 "quads"_a = cuda::kQuads, "scorers"_a = cuda::kScorers, "inputs"_a = kInputs,
                 "label"_a = cuda::kLabelSize, "ranked plays"_a = kRankedPlays, "total"_a = kNumbersInTotal);
    module.def("run_on_host", [](std::string_view kernel, cuda::Index count, const std::vector<std::int64_t>& words) {
        released([&] { cuda::run_on_host(kernel, count, words); });
    });
    module.def("databases",
               [] { return py::make_tuple(to_rows(embedded_one_sided()), to_rows(embedded_two_sided())); });
    module.def("money_table", [] { return to_rows(std::array{cuda::Table{kMoneyStakes, {}, {}}}); });
    module.def("weights_of", &weights_of);
    module.def("nodes_of", &nodes_of);
    py::class_<Dealer>(module, "Dealer")
        .def(py::init<Model, RolloutJob>())
        .def("table", [](const Dealer& dealer) { return to_rows(std::array{dealer.table()}); })
        .def("starts", [](const Dealer& dealer, std::uint16_t table) { return to_rows(dealer.starts(table)); })
        .def("deal", &deal)
        .def("solve", &solve)
        .def("tally", [](const Dealer& dealer, std::uint64_t first, const std::vector<int>& active,
                         const Array<double>& totals, int threads) {
            const auto rows = view_of<Total>(totals);
            return released([&] { return dealer.tally(first, active, rows, checked_threads(threads)); });
        });
}

}  // namespace nardy::bindings
