#include "network/reader.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <string>
#include <string_view>

#include "base/error.h"

namespace nardy {
namespace {

static_assert(std::endian::native == std::endian::little, "network files are read in place");

constexpr std::string_view kMagic = "NARDYNET";
constexpr const char* kWrongLength = "the network file is damaged: it has the wrong length";

struct Header {
    std::array<char, 8> magic;
    std::uint32_t version;
    std::uint32_t checksum;
};

Header header_of(std::span<const std::byte> file) {
    Header header{};
    if (file.size() >= sizeof header) std::memcpy(&header, file.data(), sizeof header);
    if (std::string_view(header.magic.data(), header.magic.size()) != kMagic) throw Error("not a nardy network file");
    return header;
}

std::uint32_t crc32(std::span<const std::byte> bytes) {
    static constexpr auto kTable = [] {
        std::array<std::uint32_t, 256> table{};
        for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
            std::uint32_t value = byte;
            for (int shift = 0; shift < 8; ++shift) value = (value >> 1) ^ ((value & 1) * 0xEDB88320U);
            table[byte] = value;
        }
        return table;
    }();
    std::uint32_t crc = ~0U;
    for (const std::byte byte : bytes) crc = (crc >> 8) ^ kTable[(crc ^ std::to_integer<std::uint32_t>(byte)) & 0xFF];
    return ~crc;
}

void require(bool holds, const char* what) {
    if (!holds)
        throw Error(std::string("the network file states a shape that this release cannot run: see its ") + what);
}

bool is_multiple(int size, int block, int most) { return size >= block && size <= most && size % block == 0; }

void check_gated(const Shape& shape) {
    require(shape.wiring == Wiring::Plain || shape.is_residual(), "wiring");
    require(is_multiple(shape.products, Shape::kBlock, Shape::kMostProducts), "products");
    require(is_multiple(shape.featured, Shape::kBlock, shape.products), "sums with features");
    require(is_multiple(shape.hidden, Shape::kHiddenBlock, Shape::kMostHiddenUnits), "hidden units");
    require(shape.heads == 1 || shape.heads == 2 || shape.heads == Shape::kMostHeads, "heads");
}

void check_chained(const Shape& shape) {
    require(shape.products == 0, "products");
    require(is_multiple(shape.hidden, Shape::kChainBlock, Shape::kMostHiddenUnits), "hidden units");
    require(is_multiple(shape.sums(), Shape::kBlock, Shape::kMostSums), "depth");
    require(is_multiple(shape.featured, Shape::kBlock, shape.sums()), "sums with features");
    require(shape.heads == 1, "heads");
}

void check(const Shape& shape) {
    require(shape.depth >= 0 && shape.depth <= Shape::kMostDepth, "depth");
    require(shape.learnt >= Learnt::Chances && shape.learnt <= Learnt::ScaledCube, "outputs");
    shape.is_chained() ? check_chained(shape) : check_gated(shape);
}

/// In a file, a word is 256 times a weight for the first half of a layer, plus a signed byte for the second half.
void sort_into_runs(std::span<std::int16_t> words) {
    for (; !words.empty(); words = words.subspan(kBytesInRun)) {
        std::array<std::int8_t, std::size_t{2} * kBytesInRun> runs{};
        for (std::size_t index = 0; index < kBytesInRun; ++index) {
            runs[index] = static_cast<std::int8_t>(std::min((words[index] + 128) >> 8, 127));
            runs[kBytesInRun + index] = static_cast<std::int8_t>(words[index]);
        }
        std::memcpy(words.data(), runs.data(), sizeof runs);
    }
}

/// Takes the parts of a payload in turn.
class Reader {
   public:
    explicit Reader(std::span<const std::byte> payload) : rest_(payload) {}

    [[nodiscard]] bool is_finished() const { return rest_.empty(); }

    template <typename Plain>
    Plain read() {
        Plain value{};
        fill(std::span(&value, 1));
        return value;
    }

    Weights weights(const Shape& shape) {
        Weights weights{
            shape, matrix(kCheckerRows, shape.sums()), matrix(1, shape.sums()), matrix(kFeatures, shape.featured), {},
            {}};
        if (shape.is_chained()) {
            for (int later = shape.depth - 1; later >= 0; --later) weights.chain.push_back(link(shape.hidden, later));
        } else {
            for (int index = 0; index < shape.heads; ++index) weights.heads.push_back(head(shape));
        }
        return weights;
    }

    PrunerWeights pruner(int width) {
        return {matrix(kCheckerRows, width), matrix(kPrunerContexts, width), matrix(kCheckerRows, width),
                matrix(1, width / 2)};
    }

   private:
    template <typename Plain>
    void fill(std::span<Plain> out) {
        if (out.size_bytes() > rest_.size()) throw Error(kWrongLength);
        std::memcpy(out.data(), rest_.data(), out.size_bytes());
        rest_ = rest_.subspan(out.size_bytes());
    }

    Matrix matrix(int rows, int width) {
        Matrix matrix(rows, width);
        fill(matrix.numbers());
        return matrix;
    }

    Dense dense(int inputs, int outputs) {
        Dense layer{matrix(inputs / 2, 2 * outputs), std::vector<std::int32_t>(outputs)};
        fill(std::span(layer.bias));
        return layer;
    }

    Head head(const Shape& shape) {
        Head head{dense(shape.products, shape.hidden), {}, {}};
        for (int layer = 0; layer < shape.depth; ++layer) head.middle.push_back(dense(shape.hidden, shape.hidden));
        head.output = dense(shape.hidden, Outputs::kPadded);
        return head;
    }

    Link link(int units, int later_layers) {
        Link link{matrix(1, units), matrix(units, later_layers * units / 2), dense(units, Outputs::kPadded)};
        sort_into_runs(link.onward.numbers());
        return link;
    }

    std::span<const std::byte> rest_;
};

/// What stands before the weights from version 2 on.
struct Layout {
    int pruner_width;
    std::vector<Shape> shapes;
};

Layout stated_layout(Reader& reader) {
    Layout layout{reader.read<std::int32_t>(), {}};
    require(layout.pruner_width == kWidePruner || layout.pruner_width == kWidePruner / 2, "pruner");
    const auto count = reader.read<std::int32_t>();
    require(count == 1 || count == 2, "number of networks");
    for (int index = 0; index < count; ++index) check(layout.shapes.emplace_back(reader.read<Shape>()));
    return layout;
}

}  // namespace

std::uint32_t stated_checksum(std::span<const std::byte> file) { return header_of(file).checksum; }

NetworkFile read_network_file(std::span<const std::byte> file) {
    const Header header = header_of(file);
    if (header.version < 1 || header.version > 3) {
        throw Error("the network file has version " + std::to_string(header.version) +
                    ", and this release reads 1 to 3");
    }
    const auto payload = file.subspan(sizeof header);
    Reader reader(payload);
    const Layout layout = header.version == 1 ? Layout{kWidePruner, {kFirstShape}} : stated_layout(reader);

    NetworkFile contents{crc32(payload), {}, {}, {}};
    for (const Shape& shape : layout.shapes) contents.networks.push_back(reader.weights(shape));
    contents.pruner = reader.pruner(layout.pruner_width);
    if (header.version == 3) contents.cube = std::make_unique<CubeWeights>(reader.read<CubeWeights>());
    if (!reader.is_finished()) throw Error(kWrongLength);
    if (contents.checksum != header.checksum) throw Error("the network file is damaged: its checksum does not match");
    return contents;
}

}  // namespace nardy
