#include "builders/flat/dissect.hpp"

namespace pegbar::builders {

void dissect(ModelSheet& /*sheet*/, int /*body*/, const Hints& /*hints*/) {}

}  // namespace pegbar::builders
