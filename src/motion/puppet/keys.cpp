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
    if (edits.plant) holds_ = mapped(*edits.plant, [&](const std::string& name) { return plant(name); });
    const std::optional<double> lean = set_angles(edits);
    if (lean || edits.place || edits.move) {
      const Point2 to_place = edits.place ? Point2(place_of(*edits.place) - pose_.place) : Point2::Zero();
      carry("move", {0, puppet_.pieces[0].pin}, lean ? *lean - pose_.turns[0] : 0,
            to_place + way_of(edits.move.value_or(Vec2::Zero())));
    }
    for (const PivotEdit& edit : edits.turns) turn(edit);
    for (const DragEdit& edit : edits.drags) drag(edit);
    PuppetKey key{frame,     pose_, {}, holds_, pivot_, edits.ease.value_or(clip.ease), edits.on.value_or(clip.on),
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

  /// A part keeps its place and its angle, and a tip or a pin only its place.
  [[nodiscard]] Hold plant(const std::string& name) const {
    const int tipped = piece_by(&Piece::tip_name, name);
    const int pinned = piece_by(&Piece::name, name) == kNone ? piece_by(&Piece::pin_name, name) : kNone;
    if (tipped == kNone && pinned == kNone) return planted(puppet_, pose_, part_named(name));
    const int piece = std::max(tipped, pinned);
    const Point2& point = tipped == kNone ? puppet_.pieces[piece].pin : puppet_.pieces[piece].tip;
    return {piece, point, point_on(puppet_, pose_, piece, point), {}};
  }

  [[nodiscard]] std::string planted_names() const {
    return fmt::format(
        "'{}'",
        fmt::join(mapped(holds_, [&](const Hold& hold) { return puppet_.pieces[hold.piece].name; }), "' and '"));
  }

  /// Turns a pin's outer side, and warns if its limits stop that short.
  void bend(PuppetPose& pose, int pin, double angle) {
    warn_of_limits(pose, pin, angle);
    turn_side(puppet_, pose, pin, pin, angle);
  }

  void warn_of_limits(const PuppetPose& pose, int pin, double angle) {
    const double excess = std::abs(excess_at(puppet_, pose, pin, angle)) / kDegree;
    if (excess < 0.5) return;
    warnings_.push_back(fmt::format("frame {}: the limits of its pin stop '{}' {:.0f} degrees short", frame_,
                                    puppet_.pieces[pin].name, excess));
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
        warnings_.push_back(fmt::format("frame {}: with {} planted, the {} can go only {}% of the way", frame_,
                                        planted_names(), what, 100 * step / steps));
        return;
      }
      pose_ = std::move(tried);
    }
  }

  /// Gives the trunk's, if that is among them, and leaves it to be set.
  std::optional<double> set_angles(const PoseEdits& edits) {
    if (!edits.like && edits.angles.empty()) return std::nullopt;
    PuppetPose wanted = pose_;
    if (edits.like) {
      const auto source = std::ranges::find_last(keys, *edits.like, &PuppetKey::frame);
      if (source.empty()) {
        throw InputError(R"("like" names frame {}, and no earlier pose is keyed there; give the frame of one)",
                         *edits.like);
      }
      const PuppetPose& like = source.front().departure;
      for (int piece = 0; piece < count(like.turns); ++piece)
        wanted.turns[piece] = like.turns[piece] * (like.flipped[piece] == pose_.flipped[piece] ? 1 : -1);
      // A cartwheel since then is not to be undone.
      turn_whole(wanted, wanted.place, kFullTurn * std::round((pose_.turns[0] - wanted.turns[0]) / kFullTurn));
    }
    std::optional<double> trunk;
    for (const auto& [name, degrees] : edits.angles) {
      const int pin = pin_named(name);
      const double way = wanted.flipped[pin] ? -1 : 1;
      if (pin == 0) trunk = way * degrees * kDegree;
      if (pin > 0) bend(wanted, pin, way * (degrees * kDegree - pin_angle(puppet_, wanted, pin)));
    }
    follow("pose", [&, start = pose_](PuppetPose& pose, double share, std::vector<Hold>&) {
      for (int piece = 0; piece < count(pose.turns); ++piece)
        pose.turns[piece] += share * (wanted.turns[piece] - start.turns[piece]);
    });
    return trunk;
  }

  /// Turns and moves the whole puppet at once. Limbs bend to keep what is planted.
  void carry(std::string_view what, const PointOn& pivot, double angle, const Point2& by) {
    follow(what, [&](PuppetPose& pose, double share, std::vector<Hold>& holds) {
      turn_whole(pose, point_on(puppet_, pose, pivot.piece, pivot.drawn), share * angle);
      pose.place += share * by;
      holds.push_back(planted(puppet_, pose, 0));
    });
  }

  [[noreturn]] void refuse_to_move() const {
    throw InputError(R"(it would move {}, and that is planted; free it with "plant": [])", planted_names());
  }

  void turn(const PivotEdit& edit) {
    const auto [pin, pivot] = pivot_of(edit);
    const int pressed = pin == 0 ? 0 : part_named(edit.part);
    const double angle = edit.by * kDegree;
    if (puppet_.is_with(0, pressed, pin) && (edit.pivot || !pivot_)) pivot_ = pivot;
    if (pin == 0) return carry("turn", pivot, angle, Point2::Zero());
    const auto is_moved = [&](const Hold& hold) { return puppet_.is_with(hold.piece, pressed, pin); };
    if (!holds_.empty() && std::ranges::all_of(holds_, is_moved)) refuse_to_move();
    warn_of_limits(pose_, pin, puppet_.carries(pin, pressed) ? angle : -angle);
    follow("turn", [&](PuppetPose& pose, double share, std::vector<Hold>&) {
      turn_side(puppet_, pose, pin, pressed, share * angle);
    });
  }

  void drag(const DragEdit& edit) {
    const int piece = part_named(edit.part);
    if (std::ranges::any_of(holds_, [&](const Hold& hold) { return hold.piece == piece && hold.turn; })) {
      throw InputError(R"('{}' is planted, and cannot be dragged; leave it out of "plant")", edit.part);
    }
    const Point2 drawn = edit.from ? place_of(*edit.from) : puppet_.pieces[piece].tip;
    const Point2 point = point_on(puppet_, pose_, piece, drawn);
    const Point2 target = (edit.to ? place_of(*edit.to) : point) + way_of(edit.by);
    if (piece == 0 && !edit.pins) return carry("drag", {piece, drawn}, 0, target - point);
    std::vector<int> pins = edit.pins ? mapped(*edit.pins, [&](const std::string& name) { return pin_named(name); })
                                      : limb_pins(puppet_, piece);
    if (!edit.angle || piece == 0) return reach({piece, drawn}, target, pins, edit.sweeps);
    // The rest of the limb brings the part's pin to where it must then be.
    const Piece& own = puppet_.pieces[piece];
    PuppetPose set = pose_;
    set.turns[piece] = *edit.angle * kDegree;
    std::erase(pins, piece);
    reach({own.parent, own.pin}, target - axes_of(set, piece) * (drawn - own.pin), pins, edit.sweeps);
    bend(pose_, piece, short_way(set.turns[piece] - pose_.turns[piece]));
    meet_holds(puppet_, pose_, holds_);
  }

  void reach(const PointOn& point, const Point2& target, const std::vector<int>& pins, std::optional<int> sweeps) {
    const Drag drag(puppet_, pose_, point.piece, point.drawn, pins, holds_);
    if (drag.pins().empty() && !pins.empty() && !holds_.empty()) refuse_to_move();
    if (sweeps) {
      drag.step(pose_, target, *sweeps);
      return;
    }
    const Point2 start = point_on(puppet_, pose_, point.piece, point.drawn);
    // Led along the way, as by a hand, a limb does not curl up at its end.
    for (int step = 1; step < kEditSteps; ++step) drag.step(pose_, start + (target - start) * step / kEditSteps);
    for (int steps = 0; steps < kMostDragSteps && drag.step(pose_, target);) ++steps;
  }

  void flip(const PivotEdit& edit) {
    const auto [pin, pivot] = pivot_of(edit);
    const int pressed = pin == 0 ? 0 : part_named(edit.part);
    if (std::ranges::any_of(holds_, [&](const Hold& hold) { return puppet_.is_with(hold.piece, pressed, pin); }))
      refuse_to_move();
    pin == 0 ? flip_whole(pose_, point_on(puppet_, pose_, pivot.piece, pivot.drawn))
             : flip_side(puppet_, pose_, pin, pressed);
  }

  const Character& character_;
  const Puppet& puppet_;
  std::vector<std::string>& warnings_;
  ArtView view_;
  PuppetPose pose_;
  int frame_ = 1;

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
