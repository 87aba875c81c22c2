#pragma once

#include <chrono>
#include <functional>
#include <thread>

namespace weir {

// A thread that pauses and then runs `step`, again and again until it is destroyed.
std::jthread Every(std::chrono::milliseconds pause, std::function<void()> step);

}  // namespace weir
