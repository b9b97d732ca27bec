#include "network/network.h"

#include <cstdlib>
#include <cstring>
#include <functional>
#include <limits>
#include <numeric>
#include <string>
#include <string_view>

#include "base/embedded.h"
#include "base/error.h"

namespace nardy {
namespace {

static_assert(std::endian::native == std::endian::little, "network files are read in place");

constexpr std::string_view kMagic = "NARDYNET";
constexpr std::uint32_t kVersion = 1;

struct Header {
    std::array<char, 8> magic;
    std::uint32_t version;
    std::uint32_t checksum;
};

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

/// No position makes `sign` times a lane's checker rows add up to more than this.
template <int Width>
int checker_bound(const CheckerRows<Width>& rows, int lane, int sign) {
    int bound = 0;
    for (int side = 0; side < 2; ++side) {
        std::array<int, std::size_t{kPlaces} * (kLevels - 1)> gains{};
        int shared_gain = 0;
        for (int place = 0; place < kPlaces; ++place) {
            for (int nth = 1; nth < kLevels; ++nth) {
                gains[place * (kLevels - 1) + nth - 1] = sign * rows[checker_row(side, place, nth)][lane];
            }
            shared_gain = std::max(shared_gain, sign * rows[checker_row(side, place, kLevels)][lane]);
        }
        std::nth_element(gains.begin(), gains.begin() + kCheckers, gains.end(), std::greater{});
        for (int checker = 0; checker < kCheckers; ++checker) bound += std::max(gains[checker], shared_gain);
    }
    return bound;
}

bool accumulators_fit(const Weights& weights) {
    constexpr int kLimit = std::numeric_limits<std::int16_t>::max();
    for (const int sign : {1, -1}) {
        for (int lane = 0; lane < kWidth; ++lane) {
            int bound = checker_bound(weights.checkers, lane, sign) + sign * weights.bias[lane];
            if (lane < kWidth / 2) {
                for (const auto& feature : weights.features) bound += std::max(0, sign * feature[lane]);
            }
            if (bound > kLimit) return false;
        }
        for (int lane = 0; lane < kPrunerWidth; ++lane) {
            if (checker_bound(weights.pruner.position, lane, sign) > kLimit) return false;
        }
    }
    return true;
}

constexpr std::int64_t kMostSum = std::numeric_limits<std::int32_t>::max();

template <int Inputs, int Outputs>
bool sums_fit(const Dense<Inputs, Outputs>& layer, std::int64_t most_input) {
    for (std::size_t output = 0; output < Outputs; ++output) {
        std::int64_t bound = std::abs(std::int64_t{layer.bias[output]});
        for (const auto& pair : layer.pairs) {
            bound += most_input * (std::abs(pair[2 * output]) + std::abs(pair[2 * output + 1]));
        }
        if (bound > kMostSum) return false;
    }
    return true;
}

bool sums_fit(const Weights& weights) {
    std::int64_t score_bound = 0;
    for (const int weight : weights.pruner.output) score_bound += std::int64_t{kMostProduct} * std::abs(weight);
    return score_bound <= kMostSum && std::ranges::all_of(weights.heads, [](const Head& head) {
               return sums_fit(head.second, kMostProduct) && sums_fit(head.third, kMostHidden) &&
                      sums_fit(head.output, kMostHidden);
           });
}

}  // namespace

const Network& Network::standard() {
    static const Network network(embedded_network());
    return network;
}

Network::Network(std::span<const std::byte> file) {
    Header header{};
    if (file.size() >= sizeof header) std::memcpy(&header, file.data(), sizeof header);
    if (std::string_view(header.magic.data(), header.magic.size()) != kMagic) throw Error("not a nardy network file");
    if (header.version != kVersion) {
        throw Error("the network file has version " + std::to_string(header.version) + ", and this release reads " +
                    std::to_string(kVersion));
    }
    const auto payload = file.subspan(sizeof header);
    if (payload.size() != sizeof(Weights)) throw Error("the network file is damaged: it has the wrong length");
    checksum_ = crc32(payload);
    if (checksum_ != header.checksum) throw Error("the network file is damaged: its checksum does not match");

    auto weights = std::make_shared<Weights>();
    std::memcpy(weights.get(), payload.data(), payload.size());
    if (!accumulators_fit(*weights) || !sums_fit(*weights)) throw Error("the network's weights could overflow");
    stacks_ = std::make_shared<Stacks>(weights->checkers);
    weights_ = std::move(weights);
}

}  // namespace nardy
