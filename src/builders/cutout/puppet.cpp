#include "builders/cutout/pinning.hpp"
#include "builders/rigging/skeleton.hpp"
#include "builders/sheet/paint.hpp"
#include "rig/card.hpp"

namespace pegbar::builders {
namespace {

/// The paint that lies farthest from a point of the canvas.
Vec2 far_end(const Cel& cel, const Vec2& from) {
  std::vector<cv::Point> paint;
  cv::findNonZero(shape_in(cel, cel.rect()), paint);
  Vec2 end = from;
  for (const cv::Point& pixel : paint) {
    const Vec2 point(pixel.x + cel.offset.x + 0.5, pixel.y + cel.offset.y + 0.5);
    if ((point - from).squaredNorm() > (end - from).squaredNorm()) end = point;
  }
  return end;
}

class PuppetMaker {
 public:
  PuppetMaker(const ModelSheet& sheet, const SheetView& view, const std::vector<Fastening>& fastenings)
      : sheet_(sheet), view_(view), fastenings_(fastenings), joints_(fastenings.size()) {}

  Character make(float height) && {
    const auto trunk =
        static_cast<int>(std::ranges::find(fastenings_, kNone, &Fastening::parent) - fastenings_.begin());
    cv::Rect whole;
    for (const SheetDrawing& drawing : view_.drawings) whole |= drawing.cel.rect();
    const cv::Rect body = view_.drawings[trunk].cel.rect();
    const Vec2 middle(body.x + body.width / 2, body.y + body.height / 2);
    pixels_per_metre_ = static_cast<float>(whole.height) / height;
    pixels_ = {Vec2(middle.x(), whole.br().y)};
    character_.name = sheet_.name;
    character_.views = {{view_.name, 0, view_.canvas.width, view_.canvas.height, pixels_per_metre_, pixels_[0]}};
    character_.joints = {{std::ranges::contains(sheet_.parts, "root") ? "puppet_root" : "root", kNone, {}}};
    hang(trunk, add_joint(name_of(trunk), 0, middle));
    puppetry_.yaw = view_.yaw;
    character_.puppet = puppetry_;
    for (int drawing = 0; drawing < count(joints_); ++drawing) add_part(drawing);
    return std::move(character_);
  }

 private:
  [[nodiscard]] const std::string& name_of(int drawing) const { return sheet_.parts[view_.drawings[drawing].part]; }

  /// From the canvas to a joint's space.
  [[nodiscard]] Affine2 to_joint(int joint) const {
    Affine2 map = affine_of((Point2(1, -1) / pixels_per_metre_).asDiagonal(), Point2::Zero());
    return map.translate(-pixels_[joint].cast<double>());
  }

  int add_joint(const std::string& name, int parent, const Vec2& pixel) {
    character_.joints.push_back({name, parent, {in_space(to_joint(parent) * pixel.cast<double>())}});
    pixels_.push_back(pixel);
    return count(pixels_) - 1;
  }

  void hang(int drawing, int joint) {
    joints_[drawing] = joint;
    for (int other = 0; other < count(fastenings_); ++other) {
      const Fastening& fastening = fastenings_[other];
      if (fastening.parent != drawing) continue;
      if (fastening.pin && (!fastening.name.empty() || fastening.limits))
        puppetry_.pins.push_back({name_of(other), fastening.name, fastening.limits});
      hang(other, fastening.pin ? add_joint(name_of(other), joint, *fastening.pin) : joint);
    }
    if (joint + 1 == count(pixels_) && character_.joints[joint].name == name_of(drawing)) {
      add_joint(with_suffix(name_of(drawing), "tip"), joint, far_end(view_.drawings[drawing].cel, pixels_[joint]));
    }
  }

  void add_part(int index) {
    const SheetDrawing& drawing = view_.drawings[index];
    Part part;
    part.name = name_of(index);
    part.joint = joints_[index];
    part.order = index;
    std::vector<NamedCel> cels{
        {sheet_.shown.contains(part.name) ? sheet_.shown.at(part.name) : part.name, drawing.cel}};
    cels.append_range(drawing.alternates);
    for (const auto& [name, cel] : cels) {
      part.alternates.push_back({name, {rig::add_card(character_, name, cel, to_joint(part.joint))}});
    }
    character_.parts.push_back(std::move(part));
  }

  const ModelSheet& sheet_;
  const SheetView& view_;
  const std::vector<Fastening>& fastenings_;
  std::vector<int> joints_;   ///< By drawing.
  std::vector<Vec2> pixels_;  ///< By joint.
  float pixels_per_metre_ = 1;
  Puppetry puppetry_;
  Character character_;
};

}  // namespace

Character build_puppet(const ModelSheet& sheet, int view, const std::vector<Fastening>& fastenings, float height) {
  return PuppetMaker(sheet, sheet.views[view], fastenings).make(height);
}

}  // namespace pegbar::builders
