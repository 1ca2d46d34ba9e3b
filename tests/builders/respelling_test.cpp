#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "respelled.hpp"

namespace pegbar::builders {
namespace {

using namespace pegbar::testing::layered;

template <class Choice>
Choice any_of() {
  return static_cast<Choice>(*rc::gen::resize(100, rc::gen::inRange(0, static_cast<int>(Choice::kCount))));
}

RC_GTEST_PROP(SortArt, RenamedAndRearrangedArtGivesTheSameSheet, ()) {
  const float side = *rc::gen::element(90.0F, 270.0F);
  const auto layout = any_of<Layout>();
  const auto coats = any_of<Coats>();
  const auto spelling = any_of<Spelling>();
  const bool changes = *rc::gen::arbitrary<bool>();
  std::vector<Layer> layers{
      paint("Layer 0", {0, 0, layout >= Layout::kUnnamedGroups ? 3 * kCanvas : kCanvas, kCanvas})};
  layers[0].canvas = layers[0].cel.pixels.size();
  int column = 0;
  for (const auto& [view, yaw] : {std::pair("front", 0.0F), {"side", side}, {"back", 180.0F}}) {
    const Spelling own = changes && yaw != 0 ? any_of<Spelling>() : spelling;
    // Nothing tells a layer with no name from its own ink, or says which view it is of.
    RC_PRE(own != Spelling::kNameless || (layout <= Layout::kFiles && coats == Coats::kMerged && yaw != side));
    RC_LOG() << view << " is spelled in way " << static_cast<int>(own) << '\n';
    const std::vector<Layer> more = arranged(layout, redone(yaw, own, coats), view, column++);
    layers.insert(layers.end(), more.begin(), more.end());
  }
  static std::map<float, std::multiset<std::string>> tidy;
  if (!tidy.contains(side))
    tidy[side] = essence_of(sorted({doll("0", 0), doll(fmt::format("{}", side), side), doll("180", 180)}));
  RC_ASSERT(essence_of(sorted(layers)) == tidy[side]);
}

TEST(SortArt, MatchesLayersWithNoNamesByTheirLook) {
  const ModelSheet sheet = sorted({group("front", redone(0, Spelling::kNameless, Coats::kMerged)),
                                   group("left", redone(90, Spelling::kNameless, Coats::kMerged))});
  EXPECT_EQ(essence_of(sheet), essence_of(sorted({doll("front", 0), doll("left", 90)})));
}

TEST(SortArt, UndoesNamesThatAreMixedUpInOneView) {
  Layer left = doll("left", 90);
  std::swap(layer_of(left, "thigh.L").name, layer_of(left, "shin.L").name);
  EXPECT_EQ(essence_of(sorted({doll("front", 0), left})), essence_of(sorted({doll("front", 0), doll("left", 90)})));
}

}  // namespace
}  // namespace pegbar::builders
