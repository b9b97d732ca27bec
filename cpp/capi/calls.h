#pragma once

#include <algorithm>
#include <cstdio>
#include <new>
#include <string>

#include "base/error.h"
#include "capi/nardy.h"
#include "search/searcher.h"

struct nardy_engine {
    nardy::Model model;
    int threads;
};

// What every function of the C interface does with its arguments and its failures.
namespace nardy::capi {

template <typename Action>
nardy_status guarded(nardy_error* error, Action action) noexcept {
    const auto report = [&](nardy_status status, const char* message) {
        if (error != nullptr) std::snprintf(error->message, sizeof error->message, "%s", message);
        return status;
    };
    try {
        action();
        return report(NARDY_OK, "");
    } catch (const Error& cause) {
        return report(NARDY_BAD_INPUT, cause.what());
    } catch (const Stopped& cause) {
        return report(NARDY_CANCELLED, cause.what());
    } catch (const std::bad_alloc&) {
        return report(NARDY_OUT_OF_MEMORY, "out of memory");
    } catch (const std::exception& cause) {
        return report(NARDY_INTERNAL_ERROR, cause.what());
    } catch (...) {
        return report(NARDY_INTERNAL_ERROR, "an unknown exception was thrown");
    }
}

template <typename Type>
Type& required(Type* pointer, const char* name) {
    if (pointer == nullptr) throw Error(std::string(name) + " is NULL");
    return *pointer;
}

/// A caller's array, which may be NULL if it is empty.
template <typename Type>
std::span<Type> array_of(Type* first, std::size_t count, const char* name) {
    return {count == 0 ? nullptr : &required(first, name), count};
}

template <typename Items, typename Out, typename Convert>
void write_list(const Items& items, Out* out, std::size_t capacity, std::size_t* count, Convert convert) {
    required(count, "count") = static_cast<std::size_t>(items.end() - items.begin());
    if (capacity == 0) return;
    std::transform(items.begin(), items.begin() + static_cast<std::ptrdiff_t>(std::min(capacity, *count)),
                   &required(out, "the list"), convert);
}

}  // namespace nardy::capi
