#include "support/validator.hpp"

#include "core/subprocess.hpp"
#include "support/paths.hpp"

namespace pegbar::testing {

std::string validator_complaints(const std::filesystem::path& file) {
  const Subprocess::Outcome outcome = Subprocess({"node", source_path("tests/support/validate.js"), file}).finish();
  return outcome.succeeded ? "" : "the validator failed:\n" + outcome.output;
}

}  // namespace pegbar::testing
