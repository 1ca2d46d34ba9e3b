#pragma once

#include <any>

#include "core/read_log.hpp"

namespace pegbar::ops {

/// What has been made from files, so that each thing is made once however often it is asked for.
class Stock {
 public:
  /// What things were made from, and what was said of it.
  struct Notes {
    ReadLog::Files files;
    std::vector<std::string> warnings;
  };

  /// The thing that has this key, from `make` if it is new. That is given the list for its warnings. They and the files
  /// that it read are added to `notes` on every call.
  template <class Make>
  const auto& get(const std::vector<std::string>& key, Notes& notes, const Make& make) {
    using Made = decltype(make(notes.warnings));
    if (!kept_.contains(key)) {
      Kept fresh;
      const ReadLog log;
      fresh.thing = make(fresh.notes.warnings);
      fresh.notes.files = log.files();
      kept_.emplace(key, std::move(fresh));
    }
    const Kept& kept = kept_.at(key);
    notes.files.insert(kept.notes.files.begin(), kept.notes.files.end());
    for (const std::string& warning : kept.notes.warnings) {
      if (!std::ranges::contains(notes.warnings, warning)) notes.warnings.push_back(warning);
    }
    return std::any_cast<const Made&>(kept.thing);
  }

 private:
  struct Kept {
    std::any thing;
    Notes notes;
  };

  std::map<std::vector<std::string>, Kept> kept_;
};

}  // namespace pegbar::ops
