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

template <typename Type>
constexpr std::string_view name_of_type() {
    if constexpr (std::is_enum_v<Type>) return name_of_type<std::underlying_type_t<Type>>();
    if constexpr (kIsOfReals<Type>) return "real";
    if constexpr (std::is_same_v<Type, bool>) return "bool";
    if constexpr (std::is_same_v<Type, std::uint8_t>) return "uint8";
    if constexpr (std::is_same_v<Type, std::int32_t>) return "int32";
    if constexpr (std::is_same_v<Type, std::int64_t>) return "int64";
    if constexpr (std::is_same_v<Type, float>) return "float32";
    return "struct";
}

template <typename... Types>
std::vector<Parameter> parameters_of(void (* /*kernel*/)(Index, Types...)) {
    return {
        {std::is_pointer_v<Types>, name_of_type<Element<Types>>(), sizeof(Element<Types>), alignof(Element<Types>)}...};
}

}  // namespace

std::map<std::string_view, std::vector<Parameter>> kernel_parameters() {
#define NARDY_PARAMETERS(name) {#name, parameters_of(&(name))},
    return {NARDY_EACH_KERNEL(NARDY_PARAMETERS)};
}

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
