#include <CLI/CLI.hpp>

int main(int argc, char** argv) {
  CLI::App app("Draw a character once; use it in 2D, 2.5D and 3D.", "pegbar");
  app.set_version_flag("--version", "pegbar " PEGBAR_VERSION);
  CLI11_PARSE(app, argc, argv);
}
