#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "cli/console.hpp"
#include "core/error.hpp"

namespace pegbar::cli {

/// Arguments that make no sense, whatever the files hold.
class WrongCall : public InputError {
 public:
  using InputError::InputError;
};

/// A positional argument, an option such as `-o,--output`, or a flag.
struct Argument {
  std::string name;
  std::string placeholder;  ///< For its value, in the help. Empty for a flag.
  std::string help;
  std::function<void(const std::string&)> store;  ///< May throw WrongCall.
  bool required = false;
  bool repeats = false;                                ///< It takes one value or more, each of which is stored.
  std::optional<std::string> excludes = std::nullopt;  ///< An earlier argument that cannot be given with this one.
};

/// A subcommand, as data, which keeps the parser's heavy header in one file.
struct Command {
  Command(std::string command_name, std::string summary) : name(std::move(command_name)), help(std::move(summary)) {}

  std::string name;
  std::string help;
  std::vector<Argument> arguments;
  std::function<void()> check;  ///< Of the arguments together. Throws WrongCall. May be empty.
  Work work;

  Argument& add(Argument argument) { return arguments.emplace_back(std::move(argument)); }

  /// An option whose text is stored as it is.
  template <class Target>
  Argument& text(const std::string& option, const std::string& placeholder, Target& target, const std::string& what) {
    return add({option, placeholder, what, [&target](const std::string& typed) { target = typed; }});
  }

  /// An option that may be given several times.
  void texts(const std::string& option, const std::string& placeholder, std::vector<std::string>& targets,
             const std::string& what) {
    add({option, placeholder, what, [&targets](const std::string& typed) { targets.push_back(typed); }}).repeats = true;
  }

  /// An argument that must be given.
  void file(const std::string& option, const std::string& placeholder, std::filesystem::path& target,
            const std::string& what) {
    text(option, placeholder, target, what).required = true;
  }

  /// An argument that must be given, and may be several.
  void files(const std::string& option, const std::string& placeholder, std::vector<std::filesystem::path>& targets,
             const std::string& what) {
    add({option, placeholder, what, [&targets](const std::string& typed) { targets.emplace_back(typed); }, true, true});
  }

  /// An option whose text `parse` reads. `form` is what a wrong value is told to be.
  template <class Target, class Value>
  Argument& value(const std::string& option, const std::string& placeholder, Target& target,
                  std::optional<Value> (*parse)(std::string_view), const std::string& form, const std::string& what) {
    const auto store = [=, &target](const std::string& typed) {
      const std::optional<Value> parsed = parse(typed);
      if (!parsed) throw WrongCall("{}: '{}' is not {}", option, typed, form);
      const Value& read = *parsed;
      target = read;
    };
    return add({option, placeholder, what, store});
  }

  /// A flag that sets `target` to `given`.
  template <class Target>
  Argument& flag(const std::string& option, Target& target, Target given, const std::string& what) {
    return add({option, "", what, [&target, given](const std::string&) { target = given; }});
  }
};

/// Runs the command that the arguments name, and gives the exit code.
int parse_and_run(const std::vector<Command>& commands, int argc, char** argv);

}  // namespace pegbar::cli
