#include <opencv2/imgproc.hpp>

#include "builders/cutout/solid.hpp"
#include "builders/sheet/names.hpp"
#include "builders/sheet/paint.hpp"
#include "core/error.hpp"
#include "core/limits.hpp"
#include "core/lists.hpp"
#include "image/srgb.hpp"
#include "raster/cards.hpp"
#include "rig/deform.hpp"

namespace pegbar::cutout {
namespace {

constexpr float kSheetPixels = 1100;  // Along the figure's longer side: enough to shape a finger.
constexpr float kLeastSolid = 0.5F;   // Of a drawing's alpha, the share in nearly opaque paint. Under it is a glow.

// Shares of a drawing that lie on the part under it.
constexpr float kOnHost = 0.85F;
constexpr float kWrapsHost = 0.3F;

Cel draw_alternate(const Character& flat, const Part& part, const Alternate& alternate, const ArtView& view) {
  const Mesh& mesh = alternate.meshes.front();
  if (mesh.material == kNone || mesh.surface.triangles.empty()) return {};
  const std::vector<Affine> world = rig::world_transforms(flat, rig::rest_pose(flat));
  const raster::Mipmap texture =
      raster::make_mipmap(flat.textures[flat.materials[mesh.material].texture], raster::TextureAlpha::kKeep);
  raster::Card card{{}, mesh.surface.triangles, {}, mesh.uvs, &texture, image::to_srgb(part.tint)};
  Box2 box;
  for (const Vec3& point : rig::deform(flat, part, mesh, {}, world).points) {
    card.points.emplace_back((view.origin + view.pixels_per_metre * Vec2(point.x(), -point.y())).homogeneous());
    box.extend(card.points.back().head<2>());
  }
  if (!(box.sizes().maxCoeff() < 4 * kSheetPixels && box.min().norm() < limits::kImageSide)) return {};
  const Vec2 corner = box.min().array().floor();
  for (Vec3& point : card.points) point.head<2>() -= corner;
  Image pixels(cvCeil(box.sizes().y()) + 1, cvCeil(box.sizes().x()) + 1, Pixel::all(0));
  raster::draw_cards({&card, 1}, pixels);
  cv::cvtColor(pixels, pixels, cv::COLOR_mRGBA2RGBA);
  return image::trimmed({pixels, {cvRound(corner.x()), cvRound(corner.y())}});
}

bool is_solid_paint(const Cel& cel) {
  if (cel.empty()) return false;
  const Mask alpha = image::alpha_of(cel.pixels);
  const int solid = cv::countNonZero(alpha > 200);
  return solid > 16 && 255.0 * solid > kLeastSolid * cv::sum(alpha)[0];
}

/// The joint that most of a part follows, and the highest of all that it follows.
std::pair<int, int> joints_of(const Character& flat, const Part& part) {
  const Mesh& mesh = part.alternates[part.shown].meshes.front();
  std::map<int, int> votes;
  for (int vertex = 0; vertex < count(mesh.surface.points); ++vertex)
    ++votes[rig::chief_joint(flat, part, mesh, vertex)];
  if (votes.empty()) return {part.joint, part.joint};
  return {std::ranges::max_element(votes, {}, [](const auto& entry) { return entry.second; })->first,
          votes.begin()->first};
}

class SheetMaker {
 public:
  SheetMaker(const Character& flat, float yaw)
      : flat_(flat), world_(rig::world_transforms(flat, rig::rest_pose(flat))) {
    const ArtView& own = flat.views.front();
    const float zoom = kSheetPixels / static_cast<float>(std::max(own.width, own.height));
    const auto* const standard = std::ranges::find_if(
        builders::kStandardViews, [&, k = 0](auto) mutable { return yaw == 45.0F * static_cast<float>(k++); });
    made_.view = {standard == builders::kStandardViews.end() ? "drawn" : std::string(*standard),
                  yaw,
                  cvCeil(zoom * static_cast<float>(own.width)),
                  cvCeil(zoom * static_cast<float>(own.height)),
                  zoom * own.pixels_per_metre,
                  zoom * own.origin};
    made_.sheet.name = flat.name;
    made_.sheet.views = {{made_.view.name, yaw, {made_.view.width, made_.view.height}, {}}};
    made_.hosts.assign(flat.parts.size(), kNone);
  }

  SetupSheet make() && {
    std::multimap<int, int> by_order;
    for (int part = 0; part < count(flat_.parts); ++part) by_order.emplace(flat_.parts[part].order, part);
    for (const auto& [order, part] : by_order) consider(part);
    if (made_.parts.empty())
      throw InputError("its setup pose shows nothing solid; choose a skin with --skin, or convert it to keep it flat");
    if (count(made_.parts) > limits::kParts)
      throw InputError("has over {} parts, the limit; convert it to keep it flat", limits::kParts);
    hang_solids();
    return std::move(made_);
  }

 private:
  [[nodiscard]] std::vector<SheetDrawing>& drawings() { return made_.sheet.views[0].drawings; }

  /// How many joints up from `joint` its ancestor is, or kNone.
  [[nodiscard]] int steps_up(int joint, int ancestor) const {
    int steps = 0;
    for (; joint > ancestor; joint = flat_.joints[joint].parent) ++steps;
    return joint == ancestor ? steps : kNone;
  }

  /// The builder tells twins by left and right, and rigs call them front and rear.
  [[nodiscard]] std::string sheet_name(const std::string& name) const {
    std::string sided;
    for (const std::string& word : words_of(name)) {
      const bool is_paired = builders::anatomy_named(name) >= builders::Anatomy::kArm;
      const std::string near = is_paired && among(word, " front near ") ? "R" : word;
      sided += (is_paired && among(word, " rear back far ") ? "L" : near) + " ";
    }
    while (sided.empty() || std::ranges::contains(made_.sheet.parts, name_key(sided), name_key)) sided += "x";
    return sided;
  }

  /// The solid under a drawing that its bone rides on, and the share of the drawing that is on it.
  std::pair<int, float> host_of(const Cel& cel, int joint) {
    std::pair<int, float> best{kNone, 0};
    for (const SheetDrawing& under : drawings()) {
      const int part = made_.parts[under.part];
      const bool carries = steps_up(joint, joints_[under.part].second) != kNone;
      const float share = carries && made_.hosts[part] == kNone ? builders::share_on(cel, under.cel) : 0;
      if (share > 0 && share > best.second - 0.1F && builders::painted_area(cel) < builders::painted_area(under.cel))
        best = {under.part, share};
    }
    return best;
  }

  void consider(int index) {
    const Part& part = flat_.parts[index];
    if (part.mask_end != kNone || part.blend != BlendMode::kNormal) return;
    const Cel cel = draw_alternate(flat_, part, part.alternates[part.shown], made_.view);
    if (cel.empty()) return;
    const std::pair<int, int> joints = joints_of(flat_, part);
    const std::string name = sheet_name(part.name);
    const builders::Anatomy anatomy = builders::anatomy_named(name);
    const auto [host, share] = host_of(cel, joints.second);
    const bool is_fixed = host != kNone && joints.second == joints_[host].second;
    const bool can_be_worn = is_fixed || anatomy < builders::Anatomy::kTail;
    PartHints hints;
    hints.form = Form::kSolid;
    if (can_be_worn && share > kOnHost) {
      hints.form = Form::kDecal;
    } else if (!part.visible || !is_solid_paint(cel)) {
      return;
    } else if (share > kWrapsHost && (anatomy == builders::Anatomy::kFace || anatomy == builders::Anatomy::kWrap ||
                                      (is_fixed && anatomy == builders::Anatomy::kUnknown))) {
      hints.form = Form::kCover;
    }
    if (hints.form != Form::kSolid) {
      hints.parent = made_.sheet.parts[host];
      made_.hosts[index] = made_.parts[host];
    }
    SheetDrawing drawing{count(made_.parts), cel};
    for (int which = 0; which < count(part.alternates); ++which) {
      const Cel other = which == part.shown ? Cel() : draw_alternate(flat_, part, part.alternates[which], made_.view);
      if (is_solid_paint(other)) drawing.alternates.push_back({std::to_string(which), other});
    }
    made_.sheet.shown[name] = std::to_string(part.shown);
    made_.hints.parts[name] = hints;
    made_.sheet.parts.push_back(name);
    made_.parts.push_back(index);
    joints_.push_back(joints);
    drawings().push_back(std::move(drawing));
  }

  /// Each hangs from the largest part on the nearest bone above it, or else from the trunk.
  void hang_solids() {
    std::vector<int> solids;
    for (int part = 0; part < count(made_.parts); ++part) {
      if (made_.hosts[made_.parts[part]] == kNone) solids.push_back(part);
    }
    const auto area = [&](int part) { return builders::painted_area(drawings()[part].cel); };
    const auto rank = [&](int part) {
      const auto carried = std::ranges::count_if(
          solids, [&](int other) { return steps_up(joints_[other].second, joints_[part].second) != kNone; });
      return std::tuple(carried, area(part), part);
    };
    std::ranges::sort(solids, std::greater(), rank);
    for (int k = 0; k < count(solids); ++k) {
      const int part = solids[k];
      PartHints& hints = made_.hints.parts[made_.sheet.parts[part]];
      const auto distance = [&](int other) {
        return static_cast<unsigned>(steps_up(joints_[part].second, joints_[other].second));
      };
      hints.parent = k == 0 ? "" : made_.sheet.parts[std::ranges::min(std::span(solids).first(k), {}, distance)];
      const Vec3 origin = world_[joints_[part].second].translation();
      const Vec2 pixel = made_.view.origin + made_.view.pixels_per_metre * Vec2(origin.x(), -origin.y());
      if (drawings()[part].cel.rect().contains({cvRound(pixel.x()), cvRound(pixel.y())}))
        hints.joint[made_.view.name] = pixel;
    }
  }

  const Character& flat_;
  std::vector<Affine> world_;
  SetupSheet made_;
  std::vector<std::pair<int, int>> joints_;  ///< By the sheet's part.
};

}  // namespace

SetupSheet setup_sheet(const Character& flat, float yaw) {
  return SheetMaker(flat, builders::wrapped_yaw(yaw)).make();
}

}  // namespace pegbar::cutout
