#include "network/network.h"

#include <string>

#include "base/embedded.h"
#include "base/error.h"
#include "network/bounds.h"

namespace nardy {
namespace {

struct Shipped {
    std::span<const std::byte> (*file)();
    const Network& (*load)();
};

template <auto File>
constexpr Shipped kShipped{File, []() -> const Network& {
                               static const Network network(File());
                               return network;
                           }};

/// In the order of Network::kNames.
constexpr std::array kAllShipped{kShipped<embedded_strong>, kShipped<embedded_fast>};

const Shipped& shipped(std::string_view name) {
    for (std::size_t index = 0; index < kAllShipped.size(); ++index) {
        if (name == Network::kNames[index]) return kAllShipped[index];
    }
    throw Error("no network is called '" + std::string(name) + "'; there are strong and fast");
}

}  // namespace

Network::Network(std::span<const std::byte> file) : file_(std::make_shared<NetworkFile>(read_network_file(file))) {
    const auto is_safe = [](const auto& weights) { return cannot_overflow(weights); };
    if (!is_safe(file_->pruner) || !std::ranges::all_of(file_->networks, is_safe) ||
        (cube() != nullptr && !is_safe(*cube()))) {
        throw Error("the network's weights could overflow");
    }
    const Weights& judge = weights(Role::Judge);
    if (!judge.shape.is_chained()) stacks_ = std::make_shared<Stacks>(judge.checkers);
}

const Network& Network::named(std::string_view name) { return shipped(name).load(); }

std::span<const std::byte> Network::file_of(std::string_view name) { return shipped(name).file(); }

std::uint32_t Network::checksum_of(std::string_view name) { return stated_checksum(file_of(name)); }

}  // namespace nardy
