#pragma once

#include <mutex>

#include "formats/footage.hpp"
#include "ops/shot_file.hpp"

namespace pegbar::ops {

/// A sequence whose shots have all been checked. Only those whose frames are being drawn are kept in memory.
class LoadedSequence {
 public:
  /// Throws InputError, naming the file at fault, also if that would be overwritten by `output`.
  LoadedSequence(const std::filesystem::path& file, ShotOptions options, const std::filesystem::path& output,
                 const Progress& progress);

  /// One shot's place in the film.
  struct Cut {
    std::filesystem::path file;
    std::string fingerprint;
    int start = 1;  ///< The film's frame on which it is first seen,
    int first = 1;  ///< and its own that is shown there.
    int frames = 1;
    int dissolve = 0;  ///< Of those frames, the ones that it shares with the shot before.

    [[nodiscard]] int end() const { return start + frames; }
  };

  [[nodiscard]] const std::vector<Cut>& cuts() const { return cuts_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }

  /// Of the whole film. It points to this.
  [[nodiscard]] formats::Footage footage();

 private:
  struct Filming;

  void add(const SequenceShot& entry, const LoadedShot& loaded, const Progress& progress);
  [[nodiscard]] Image frame(int number);
  [[nodiscard]] Image frame_of(int cut, int number);

  ShotOptions options_;
  Stock cast_;
  std::vector<Cut> cuts_;
  std::vector<std::string> warnings_;
  formats::Footage footage_;
  std::mutex lock_;
  std::vector<std::pair<int, std::shared_ptr<const Filming>>> filming_;  ///< By cut; the last was the latest to open.
};

}  // namespace pegbar::ops
