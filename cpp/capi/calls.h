#pragma once

#include <algorithm>
#include <cstdio>
#include <cstring>
#include <new>
#include <string>

#include "base/error.h"
#include "capi/nardy.h"
#include "engine/engine.h"

struct nardy_engine : nardy::Engine {
    using Engine::Engine;
};

// What every function of the C interface does with its arguments and its failures.
namespace nardy::capi {

/// The layout of `nardy_error` is fixed, so the reason is kept in its one buffer, after the message's NUL.
inline void write_error(nardy_error& error, const char* message, const char* reason) {
    const std::size_t reason_size = std::strlen(reason) + 1;
    std::snprintf(error.message, sizeof error.message - reason_size, "%s", message);
    std::copy_n(reason, reason_size, error.message + std::strlen(error.message) + 1);
}

template <typename Action>
nardy_status guarded(nardy_error* error, Action action) noexcept {
    const auto report = [&](nardy_status status, const char* message, const char* reason) {
        if (error != nullptr) write_error(*error, message, reason);
        return status;
    };
    try {
        action();
        return report(NARDY_OK, "", "");
    } catch (const Error& cause) {
        return report(NARDY_BAD_INPUT, cause.what(), cause.reason());
    } catch (const Stopped& cause) {
        return report(NARDY_CANCELLED, cause.what(), "cancelled");
    } catch (const std::bad_alloc&) {
        return report(NARDY_OUT_OF_MEMORY, "out of memory", "out_of_memory");
    } catch (const std::exception& cause) {
        return report(NARDY_INTERNAL_ERROR, cause.what(), "internal_error");
    } catch (...) {
        return report(NARDY_INTERNAL_ERROR, "an unknown exception was thrown", "internal_error");
    }
}

template <typename Type>
Type& required(Type* pointer, const char* name) {
    if (pointer == nullptr) throw bad_value(std::string(name) + " is NULL");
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
