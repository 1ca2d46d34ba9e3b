#include <set>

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

constexpr int kUnrelated = std::numeric_limits<int>::max();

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
  const bool fits = box.sizes().maxCoeff() < 4 * kSheetPixels && box.min().norm() < limits::kImageSide;
  if (!fits) return {};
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

/// The joints that a part's vertices mostly follow, the highest first. There is one at least.
std::set<int> joints_of(const Character& flat, const Part& part) {
  const Mesh& mesh = part.alternates[part.shown].meshes.front();
  std::set<int> joints;
  for (int vertex = 0; vertex < count(mesh.surface.points); ++vertex)
    joints.insert(rig::chief_joint(flat, part, mesh, vertex));
  return joints;
}

class SheetMaker {
 public:
  SheetMaker(const Character& flat, float yaw)
      : flat_(flat), world_(rig::world_transforms(flat, rig::rest_pose(flat))) {
    const ArtView& own = flat.views.front();
    const float zoom = kSheetPixels / static_cast<float>(std::max(own.width, own.height));
    const auto eighth = static_cast<int>(yaw / 45);
    made_.view = {std::fmod(yaw, 45) == 0 ? std::string(builders::kStandardViews[eighth % 8]) : "drawn",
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

  /// How many joints up from `joint` the nearest that a sheet's part follows is, or kUnrelated.
  [[nodiscard]] int steps_up(int joint, int part) const {
    int steps = 0;
    for (; joint != kNone && !joints_[part].contains(joint); joint = flat_.joints[joint].parent) ++steps;
    return joint == kNone ? kUnrelated : steps;
  }

  [[nodiscard]] bool in_profile() const { return std::abs(std::sin(radians(made_.view.yaw))) > 0.7F; }
  [[nodiscard]] int top_of(int part) const { return *joints_[part].begin(); }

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
      const bool is_hair = builders::anatomy_named(made_.sheet.parts[under.part]) == builders::Anatomy::kWrap;
      const bool carries = !is_hair && steps_up(joint, under.part) != kUnrelated;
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
    const std::set<int> joints = joints_of(flat_, part);
    const std::string name = sheet_name(part.name);
    const builders::Anatomy anatomy = builders::anatomy_named(name);
    const auto [host, share] = host_of(cel, *joints.begin());
    const bool is_fixed = host != kNone && joints_[host].contains(*joints.begin());
    const bool is_core = anatomy >= builders::Anatomy::kTrunk && anatomy <= builders::Anatomy::kHead;
    const bool is_host_core = host != kNone && builders::anatomy_named(made_.sheet.parts[host]) == anatomy;
    const bool can_be_worn = is_core ? is_host_core && is_fixed : is_fixed || anatomy < builders::Anatomy::kTail;

    PartHints hints;
    hints.form = Form::kSolid;
    if (can_be_worn && share > kOnHost) {
      hints.form = Form::kDecal;
    } else if (!part.visible || !is_solid_paint(cel)) {
      return;
    } else if (share > kWrapsHost && (anatomy == builders::Anatomy::kFace || anatomy == builders::Anatomy::kWrap ||
                                      (is_fixed && in_profile() && anatomy == builders::Anatomy::kUnknown))) {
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

  /// Each hangs from one that it touches: that on the nearest bone above its own.
  void hang_solids() {
    using enum builders::Anatomy;
    std::vector<int> solids;
    for (int part = 0; part < count(made_.parts); ++part) {
      if (made_.hosts[made_.parts[part]] == kNone) solids.push_back(part);
    }
    const std::vector<float> areas =
        mapped(drawings(), [](const SheetDrawing& drawing) { return builders::painted_area(drawing.cel); });
    const std::vector<builders::Anatomy> kinds = mapped(made_.sheet.parts, builders::anatomy_named);
    const int trunk = std::ranges::max(
        solids, {}, [&](int part) { return std::tuple(kinds[part] == kTrunk, kinds[part] < kTail, areas[part]); });
    // A rig made for IK may hang a foot or a hand from its root.
    std::ranges::stable_sort(solids, {}, [&](int part) {
      return std::tuple(part != trunk, kinds[part] == kFoot || kinds[part] == kHand, top_of(part), kinds[part] != kHead,
                        -areas[part]);
    });
    for (int k = 0; k < count(solids); ++k) {
      const int part = solids[k];
      PartHints& hints = made_.hints.parts[made_.sheet.parts[part]];
      const auto distance = [&](int other) {
        const bool is_apart = builders::share_on(drawings()[part].cel, drawings()[other].cel) == 0;
        const int side = builders::names_opposite_sides(made_.sheet.parts[part], made_.sheet.parts[other]) ? 1 : 0;
        const bool is_limb = kinds[other] >= kArm && kinds[part] != kUnknown && kinds[part] < kArm;
        return std::tuple(is_apart, is_limb, side, steps_up(top_of(part), other));
      };
      hints.parent = k == 0 ? "" : made_.sheet.parts[std::ranges::min(std::span(solids).first(k), {}, distance)];
      // From the front, hair that is drawn behind the head hangs as a curtain does.
      const bool is_behind =
          std::ranges::contains(made_.sheet.parts.begin() + part, made_.sheet.parts.end(), hints.parent);
      if (is_behind && kinds[part] == kWrap && !in_profile()) hints.form = Form::kSheet;
      const Vec3 origin = world_[top_of(part)].translation();
      const Vec2 pixel = made_.view.origin + made_.view.pixels_per_metre * Vec2(origin.x(), -origin.y());
      if (drawings()[part].cel.rect().contains({cvRound(pixel.x()), cvRound(pixel.y())}))
        hints.joint[made_.view.name] = pixel;
    }
  }

  const Character& flat_;
  std::vector<Affine> world_;
  SetupSheet made_;
  std::vector<std::set<int>> joints_;  ///< By the sheet's part.
};

}  // namespace

SetupSheet setup_sheet(const Character& flat, float yaw) {
  return SheetMaker(flat, builders::wrapped_yaw(yaw)).make();
}

}  // namespace pegbar::cutout
