#include "builders/flat/page.hpp"

namespace pegbar::builders {

PageContents read_page(const Cel& picture) {
  return {{picture}, {}};
}

}  // namespace pegbar::builders
