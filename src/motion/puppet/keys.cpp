#include "motion/puppet/keys.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/lists.hpp"
#include "core/words.hpp"
#include "motion/puppet/drag.hpp"

namespace pegbar::motion {
namespace {

constexpr int kMostDragSteps = 2000;  // A limb that ends nearly straight closes in slowly.

// An edit is made in this many steps while something is planted, so that limbs keep their side as they follow.
constexpr int kEditSteps = 32;

class KeyMaker {
 public:
  KeyMaker(const Character& character, const Puppet& puppet, std::vector<std::string>& warnings)
      : character_(character), puppet_(puppet), warnings_(warnings), pose_(drawn_pose(puppet)) {
    for (int pin = 1; pin < count(puppet.pieces); ++pin) turn_side(puppet, pose_, pin, pin, 0);
    if (!character.views.empty()) view_ = character.views.front();
    keys.push_back({1, pose_, pose_});
  }

  void add(int frame, const PoseEdits& edits, const KeyedClip& clip) {
    frame_ = frame;
    pivot_.reset();
    if (edits.plant) planted_ = mapped(*edits.plant, [&](const std::string& name) { return part_named(name); });
    holds_ = mapped(planted_, [&](int piece) { return planted(puppet_, pose_, piece); });
    if (edits.like || !edits.angles.empty()) set_angles(edits);
    if (edits.move) move(way_of(*edits.move));
    for (const PivotEdit& edit : edits.turns) turn(edit);
    for (const DragEdit& edit : edits.drags) drag(edit);
    PuppetKey key{frame,     pose_, {}, planted_, pivot_, edits.ease.value_or(clip.ease), edits.on.value_or(clip.on),
                  edits.hold};
    for (const PivotEdit& edit : edits.flips) flip(edit);
    key.departure = pose_;
    keys.push_back(std::move(key));
  }

  std::vector<PuppetKey> keys;

 private:
  [[nodiscard]] Point2 way_of(const Vec2& pixels) const {
    return Point2(pixels.x(), -pixels.y()) / view_.pixels_per_metre;
  }
  [[nodiscard]] Point2 place_of(const Vec2& pixel) const { return way_of(pixel - view_.origin); }

  [[nodiscard]] int piece_by(std::string Piece::* field, const std::string& name) const {
    auto found = std::ranges::find(puppet_.pieces, name, field);
    if (found == puppet_.pieces.end()) {
      found =
          std::ranges::find(puppet_.pieces, name_key(name), [&](const Piece& piece) { return name_key(piece.*field); });
    }
    return found == puppet_.pieces.end() || name.empty() ? kNone : static_cast<int>(found - puppet_.pieces.begin());
  }

  /// A part that is fixed to another, such as an eye, stands for that.
  [[nodiscard]] int part_named(const std::string& name) const {
    if (const int piece = piece_by(&Piece::name, name); piece != kNone) return piece;
    for (const Part& part : character_.parts) {
      const auto piece = std::ranges::find(puppet_.pieces, part.joint, &Piece::joint);
      if (name_key(part.name) == name_key(name) && piece != puppet_.pieces.end())
        return static_cast<int>(piece - puppet_.pieces.begin());
    }
    throw InputError("the puppet has no part '{}'; its parts are '{}'", name,
                     fmt::join(mapped(puppet_.pieces, &Piece::name), "', '"));
  }

  [[nodiscard]] int pin_named(const std::string& name) const {
    for (const auto field : {&Piece::pin_name, &Piece::name}) {
      if (const int piece = piece_by(field, name); piece != kNone) return piece;
    }
    const auto called = [](const Piece& piece) { return piece.pin_name.empty() ? piece.name : piece.pin_name; };
    throw InputError("the puppet has no pin '{}'; its pins are '{}'", name,
                     fmt::join(mapped(puppet_.pieces, called), "', '"));
  }

  /// The pin that an edit is about, or 0 if it is one of the whole puppet; and the point.
  [[nodiscard]] std::pair<int, PointOn> pivot_of(const PivotEdit& edit) const {
    const int pressed = edit.part.empty() ? 0 : part_named(edit.part);
    if (!edit.pivot) return {pressed, {pressed, pressed == 0 ? puppet_.pieces[0].centre : puppet_.pieces[pressed].pin}};
    if (const Vec2* pixel = std::get_if<Vec2>(&*edit.pivot)) {
      const Point2 from_pin =
          axes_of(pose_, pressed).transpose() * (place_of(*pixel) - pin_of(puppet_, pose_, pressed));
      return {0, {pressed, puppet_.pieces[pressed].pin + from_pin}};
    }
    const auto& name = std::get<std::string>(*edit.pivot);
    if (const int tipped = piece_by(&Piece::tip_name, name); tipped != kNone)
      return {0, {tipped, puppet_.pieces[tipped].tip}};
    const int pin = pin_named(name);
    return {edit.part.empty() ? 0 : pin, {pin, puppet_.pieces[pin].pin}};
  }

  /// Makes an edit bit by bit, as far as what is planted allows. `edit` gets the share to make, and may add holds.
  void follow(std::string_view what, const std::function<void(PuppetPose&, double, std::vector<Hold>&)>& edit) {
    const int steps = holds_.empty() ? 1 : kEditSteps;
    for (int step = 0; step < steps; ++step) {
      PuppetPose tried = pose_;
      std::vector<Hold> holds = holds_;
      edit(tried, 1.0 / steps, holds);
      if (!meet_holds(puppet_, tried, holds)) {
        warnings_.push_back(fmt::format("frame {}: what is planted lets the {} go only {}% of the way", frame_, what,
                                        100 * step / steps));
        return;
      }
      pose_ = std::move(tried);
    }
  }

  void set_angles(const PoseEdits& edits) {
    PuppetPose wanted = pose_;
    if (edits.like) {
      const auto source = std::ranges::find_last(keys, *edits.like, &PuppetKey::frame);
      if (source.empty())
        throw InputError(R"("like" names frame {}, and no earlier pose is keyed there; give the frame of one)",
                         *edits.like);
      const PuppetPose& like = source.front().departure;
      for (int piece = 0; piece < count(like.turns); ++piece)
        wanted.turns[piece] = like.turns[piece] * (like.flipped[piece] == pose_.flipped[piece] ? 1 : -1);
      // A cartwheel since then is not to be undone.
      turn_whole(wanted, wanted.place, kFullTurn * std::round((pose_.turns[0] - wanted.turns[0]) / kFullTurn));
    }
    for (const auto& [name, degrees] : edits.angles) {
      const int pin = pin_named(name);
      turn_side(puppet_, wanted, pin, pin,
                (degrees * kDegree - pin_angle(puppet_, wanted, pin)) * (wanted.flipped[pin] ? -1 : 1));
    }
    follow("pose", [&, start = pose_](PuppetPose& pose, double share, std::vector<Hold>&) {
      for (int piece = 0; piece < count(pose.turns); ++piece)
        pose.turns[piece] += share * (wanted.turns[piece] - start.turns[piece]);
    });
  }

  void move(const Point2& by) {
    follow("move", [&](PuppetPose& pose, double share, std::vector<Hold>& holds) {
      holds.push_back(planted(puppet_, pose, 0));
      holds.back().goal += share * by;
    });
  }

  [[noreturn]] void refuse_to_move() const {
    throw InputError(R"(it would move '{}', which is planted; free it with "plant": [])",
                     puppet_.pieces[planted_[0]].name);
  }

  void turn(const PivotEdit& edit) {
    const auto [pin, pivot] = pivot_of(edit);
    const int pressed = pin == 0 ? 0 : part_named(edit.part);
    const auto is_moved = [&](int piece) { return puppet_.is_with(piece, pressed, pin); };
    if (!planted_.empty() && std::ranges::all_of(planted_, is_moved)) refuse_to_move();
    if (is_moved(0) && (edit.pivot || !pivot_)) pivot_ = pivot;
    follow("turn", [&](PuppetPose& pose, double share, std::vector<Hold>&) {
      const double angle = share * edit.by * kDegree;
      pin == 0 ? turn_whole(pose, point_on(puppet_, pose, pivot.piece, pivot.drawn), angle)
               : turn_side(puppet_, pose, pin, pressed, angle);
    });
  }

  void drag(const DragEdit& edit) {
    const int piece = part_named(edit.part);
    if (std::ranges::contains(planted_, piece)) {
      throw InputError(R"('{}' is planted, and cannot be dragged; leave it out of "plant")", edit.part);
    }
    const Point2 drawn = edit.from ? place_of(*edit.from) : puppet_.pieces[piece].tip;
    const Point2 point = point_on(puppet_, pose_, piece, drawn);
    const Point2 target = (edit.to ? place_of(*edit.to) : point) + way_of(edit.by);
    if (piece == 0 && !edit.pins) return move(target - point);
    const std::vector<int> pins = edit.pins
                                      ? mapped(*edit.pins, [&](const std::string& name) { return pin_named(name); })
                                      : limb_pins(puppet_, piece);
    const Drag drag(puppet_, pose_, piece, drawn, pins, holds_);
    if (drag.pins().empty() && !planted_.empty()) refuse_to_move();
    // Led along the way, as by a hand, a limb does not curl up at its end.
    for (int step = 1; step < kEditSteps; ++step) drag.step(pose_, point + (target - point) * step / kEditSteps);
    for (int step = 0; step < kMostDragSteps && drag.step(pose_, target);) ++step;
  }

  void flip(const PivotEdit& edit) {
    const auto [pin, pivot] = pivot_of(edit);
    pin == 0 ? flip_whole(pose_, point_on(puppet_, pose_, pivot.piece, pivot.drawn))
             : flip_side(puppet_, pose_, pin, part_named(edit.part));
  }

  const Character& character_;
  const Puppet& puppet_;
  std::vector<std::string>& warnings_;
  ArtView view_;
  PuppetPose pose_;
  int frame_ = 1;
  std::vector<int> planted_;
  std::vector<Hold> holds_;
  std::optional<PointOn> pivot_;
};

}  // namespace

std::vector<PuppetKey> make_keys(const Character& character, const Puppet& puppet, const KeyedClip& clip,
                                 std::vector<std::string>& warnings) {
  KeyMaker maker(character, puppet, warnings);
  for (const ClipKey& key : clip.keys) {
    if (!key.pose) continue;
    const PoseEdits& edits = *key.pose;
    concerning(fmt::format("frame {}", key.frame), [&] {
      const PuppetKey& last = maker.keys.back();
      if (last.hold > 0 && last.frame + last.hold >= key.frame) {
        throw InputError(R"(the key at frame {} is held until {}; shorten its "hold")", last.frame,
                         last.frame + last.hold);
      }
      maker.add(key.frame, edits, clip);
    });
  }
  return std::move(maker.keys);
}

}  // namespace pegbar::motion
