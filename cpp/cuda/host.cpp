#include "cuda/host.h"

#include <algorithm>

#include "base/error.h"
#include "cuda/kernels.h"

namespace nardy::cuda {
namespace {

struct Loop {
    std::string_view name;
    std::size_t arity;
    void (*run)(Index count, const Arguments& arguments);
};

template <auto Kernel>
void run(Index count, const Arguments& arguments) {
    for (Index index = 0; index < count; ++index) Call<Kernel>::at(index, arguments);
}

#define NARDY_LOOP(name) Loop{#name, Call<&(name)>::kArity, &run<&(name)>},
constexpr std::array kLoops{NARDY_EACH_KERNEL(NARDY_LOOP)};

}  // namespace

void run_on_host(std::string_view kernel, Index count, std::span<const std::int64_t> arguments) {
    const auto loop = std::ranges::find(kLoops, kernel, &Loop::name);
    if (loop == kLoops.end() || loop->arity != arguments.size()) {
        throw Error("no kernel " + in_quotes(kernel) + " takes " + std::to_string(arguments.size()) + " arguments");
    }
    Arguments words{};
    std::ranges::copy(arguments, words.begin());
    loop->run(count, words);
}

}  // namespace nardy::cuda
