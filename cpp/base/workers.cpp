#include "base/workers.h"

#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace nardy {

void run_workers(int threads, StopFlag& stop, const std::function<void(int)>& work,
                 const std::function<void()>& watch) {
    if (threads == 1 && !watch) {
        work(0);
        return;
    }
    std::mutex mutex;
    std::condition_variable changed;
    std::exception_ptr failure;
    int finished = 0;

    const auto guarded = [&](const auto& action) {
        try {
            action();
        } catch (...) {
            const std::scoped_lock lock(mutex);
            if (!failure) failure = std::current_exception();
            stop.raise();
        }
    };
    const auto wait_for_all = [&] {
        std::unique_lock lock(mutex);
        return changed.wait_for(lock, std::chrono::milliseconds(20), [&] { return finished == threads; });
    };

    std::vector<std::thread> workers;
    guarded([&] {
        for (int worker = 0; worker < threads; ++worker) {
            workers.emplace_back([&, worker] {
                guarded([&] { work(worker); });
                const std::scoped_lock lock(mutex);
                ++finished;
                changed.notify_one();
            });
        }
        while (watch && !wait_for_all()) watch();
    });
    for (std::thread& worker : workers) worker.join();
    if (failure) std::rethrow_exception(failure);
}

}  // namespace nardy
