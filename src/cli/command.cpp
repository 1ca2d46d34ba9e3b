#include "cli/command.hpp"

#include <CLI/CLI.hpp>

#include "core/limits.hpp"

namespace pegbar::cli {
namespace {

void add_argument(CLI::App& parser, const Argument& argument) {
  CLI::Option* option = nullptr;
  if (argument.placeholder.empty()) {
    option = parser.add_flag_callback(argument.name, [&argument] { argument.store(""); }, argument.help);
  } else {
    const CLI::callback_t store = [&argument](const CLI::results_t& texts) {
      if (texts.empty()) argument.store("");
      std::ranges::for_each(texts, argument.store);
      return true;
    };
    option = parser.add_option(argument.name, store, argument.help)->type_name(argument.placeholder);
  }
  option->required(argument.required);
  if (argument.repeats && option->get_positional()) option->expected(1, -1)->allow_extra_args();
  if (argument.repeats && !option->get_positional()) option->take_all();
  if (argument.excludes) option->excludes(parser.get_option(*argument.excludes));
}

void add_command(CLI::App& app, const Command& command, CommonOptions& options) {
  CLI::App& parser = *app.add_subcommand(command.name, command.help);
  for (const Argument& argument : command.arguments) add_argument(parser, argument);
  parser.add_option("--threads", options.threads, "How many to work on (default: one for each core)")
      ->check(CLI::Range(1, limits::kThreads).description(""))
      ->type_name("N");
  parser.add_flag("-q,--quiet", options.quiet, "Show no progress");
  parser.callback(command.check);
}

int refuse(const CLI::App& app, const std::exception& error) {
  const std::string command = app.get_subcommands().empty() ? "" : app.get_subcommands().front()->get_name() + " ";
  complain(fmt::format("{}; see 'pegbar {}--help'", error.what(), command));
  return kWrongCall;
}

}  // namespace

int parse_and_run(const std::vector<Command>& commands, int argc, char** argv) {
  CLI::App app("Draw a character once; use it in 2D, 2.5D and 3D.", "pegbar");
  app.set_version_flag("--version", "pegbar " PEGBAR_VERSION);
  app.require_subcommand(0, 1);
  CommonOptions options;
  for (const Command& command : commands) add_command(app, command, options);
  try {
    app.parse(argc, argv);
    for (const Command& command : commands) {
      if (app.got_subcommand(command.name)) return run(command.work, options);
    }
    throw CLI::RequiredError("A command");
  } catch (const CLI::Success& help) {
    return app.exit(help);
  } catch (const CLI::ParseError& error) {
    return refuse(app, error);
  } catch (const WrongCall& error) {
    return refuse(app, error);
  }
}

}  // namespace pegbar::cli
