#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "core/files.hpp"

namespace pegbar {

/// Another program, fed through its standard input. No shell reads its arguments. It is killed if it is still
/// running when this goes.
class Subprocess {
 public:
  struct Outcome {
    bool succeeded = false;
    std::string output;  ///< The start of what it printed, on either stream.
  };

  /// The first argument is the program, which is looked for on the PATH. `while_waiting` is called now and then while
  /// the program keeps us waiting, and may throw to give up. Throws InputError if it cannot be started.
  explicit Subprocess(
      const std::vector<std::string>& arguments, std::function<void()> while_waiting = [] {},
      const std::filesystem::path& working_folder = {});
  ~Subprocess();
  Subprocess(const Subprocess&) = delete;
  Subprocess& operator=(const Subprocess&) = delete;

  /// False if the program has stopped reading.
  bool write(ByteView bytes);

  /// Ends its input and waits for it to exit. Call it once.
  Outcome finish();

 private:
  /// A socket pair: unlike a pipe, it can be written to with no risk of SIGPIPE.
  struct Link {
    Link();
    ~Link();
    Link(const Link&) = delete;
    Link& operator=(const Link&) = delete;
    void close_theirs();

    int ours = -1;
    int theirs = -1;
  };

  /// Waits a moment for those events on its input, and takes in any output.
  void wait_for(short input_events);

  std::function<void()> while_waiting_;
  Link input_;
  Link output_;
  pid_t id_ = 0;
  std::string printed_;
  bool output_ended_ = false;
};

}  // namespace pegbar
