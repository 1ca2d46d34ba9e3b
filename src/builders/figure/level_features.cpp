#include "builders/figure/stages.hpp"
namespace pegbar::builders {
void level_features(Figure&) {}
}
