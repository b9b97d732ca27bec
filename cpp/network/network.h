#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>

#include "network/reader.h"
#include "network/stacks.h"

namespace nardy {

/// The scout is quick, and the judge is asked where it matters. A file with one network has it in both roles.
enum class Role : std::uint8_t { Scout, Judge };

/// The weights of a network file. Immutable, so threads may share it; copies are cheap.
class Network {
   public:
    /// The networks that are compiled into the library, the default first.
    static constexpr std::array<std::string_view, 2> kNames{"strong", "fast"};

    /// Throws Error if the file is damaged, of an unknown version, or could overflow an integer.
    explicit Network(std::span<const std::byte> file);

    /// Loads it on the first call. Throws Error unless `name` is one of kNames.
    static const Network& named(std::string_view name = kNames[0]);
    /// That network's file.
    static std::span<const std::byte> file_of(std::string_view name);
    /// That network's checksum, without loading it.
    static std::uint32_t checksum_of(std::string_view name);

    [[nodiscard]] bool has_judge() const { return file_->networks.size() > 1; }
    [[nodiscard]] const Weights& weights(Role role) const {
        return role == Role::Scout ? file_->networks.front() : file_->networks.back();
    }
    [[nodiscard]] const PrunerWeights& pruner() const { return file_->pruner; }
    /// Null if the file has no cube network.
    [[nodiscard]] const CubeWeights* cube() const { return file_->cube.get(); }
    /// The judge's, which must be gated.
    [[nodiscard]] const Stacks& stacks() const { return *stacks_; }
    /// The CRC-32 of the file's payload, which names the network.
    [[nodiscard]] std::uint32_t checksum() const { return file_->checksum; }

   private:
    std::shared_ptr<const NetworkFile> file_;
    std::shared_ptr<const Stacks> stacks_;
};

}  // namespace nardy
