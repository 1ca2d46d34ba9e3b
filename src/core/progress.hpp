#pragma once

#include <exception>
#include <functional>
#include <string_view>

namespace pegbar {

class Cancelled : public std::exception {
 public:
  [[nodiscard]] const char* what() const noexcept override { return "cancelled"; }
};

/// How an operation tells its caller how far it is, and learns that it should stop.
struct Progress {
  /// Gets the stage and the share of the whole that is done. Returns false to cancel. May be empty.
  std::function<bool(std::string_view stage, double done)> listener;

  /// Throws Cancelled if the listener says so. Call it from one thread at a time.
  void report(std::string_view stage, double done) const {
    if (listener && !listener(stage, done)) throw Cancelled();
  }
};

}  // namespace pegbar
