#include <opencv2/imgproc.hpp>

#include "builders/flat/page/stages.hpp"
#include "core/lists.hpp"
#include "core/statistics.hpp"
#include "image/fields.hpp"

namespace pegbar::builders::page {
namespace {

std::vector<cv::Point> rim_of(const Patch& patch) {
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(patch.mask, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_NONE, patch.rect.tl());
  return outlines.front();
}

template <class Test>
float share_of(const std::vector<cv::Point>& points, const Test& test) {
  return static_cast<float>(std::ranges::count_if(points, test)) / static_cast<float>(points.size());
}

/// Bare paper with ink all round it. Ink that is joined corner to corner parts two pockets.
std::vector<Patch> pockets_in(const Mask& bare) {
  Mask apart = bare.clone();
  for (int y = 1; y < bare.rows; ++y) {
    const uchar* above = apart[y - 1];
    uchar* row = apart[y];
    for (int x = 1; x + 1 < bare.cols; ++x) {
      if (row[x] == 0 || above[x] != 0) continue;
      if ((above[x - 1] != 0 && row[x - 1] == 0) || (above[x + 1] != 0 && row[x + 1] == 0)) row[x] = 0;
    }
  }
  return patches_of(apart);
}

/// Marks that lie near each other, worked on apart from the rest of the page.
class Cluster {
 public:
  Cluster(const Marks& marks, const Patch& patch, const Mask& ink, const Bridges& bridges)
      : marks_(marks),
        rect_(patch.rect),
        strength_(marks.strength(patch.rect)),
        ink_(ink(patch.rect) & patch.mask),
        bridges_(bridges.all(patch.rect) & patch.mask),
        doubtful_(bridges_ & ~grown(bridges.sure(patch.rect), 2)),
        solid_(patch.mask.clone()),
        wall_(1.6F * marks.pen + 4),
        tinted_(difference(marks.paper(patch.rect.tl()), Pixel::all(255)) > 3 * marks.grain) {}

  Mask solid() {
    if (cv::countNonZero(solid_ & ~ink_) == 0) return solid_;
    constexpr int kMostNested = 8;
    for (int pass = 0; pass < kMostNested && open_bays(); ++pass) depth_.release();
    if (depth_.empty()) depth_ = image::depth_within(solid_);
    const Mask bare = solid_ & ~ink_;
    line_art_ = is_line_art(bare);
    if (marks_.stock == Stock::kClear && !line_art_) return ink_;
    open_holes(bare);
    drop_idle_bridges();
    return solid_;
  }

 private:
  /// A bridge that bounds nothing is no part of the drawing.
  void drop_idle_bridges() { solid_ &= ~(bridges_ & ~grown(solid_ & ~ink_ & ~bridges_, 2)); }

  /// Gives back what a bridge closed off by mistake, such as the space between a hand and a hip. The true inside of
  /// a broken outline has only that line between it and the outside, for much more than the gap's length.
  bool open_bays() {
    drop_idle_bridges();
    depth_ = image::depth_within(solid_);
    const Mask mouths = grown(doubtful_ & solid_ & (depth_ < 3), 1);
    if (cv::countNonZero(mouths) == 0) return false;
    bool opened = false;
    for (const Patch& pocket : pockets_in(solid_ & ~ink_ & ~bridges_)) {
      const std::vector<cv::Point> rim = rim_of(pocket);
      const float mouth = share_of(rim, [&](cv::Point p) { return mouths(p) != 0; });
      // So small a gap is as good as closed, and the pocket is judged as any other is.
      const bool pinched = mouth < 0.05F && mouth * static_cast<float>(rim.size()) < 0.012F * marks_.size + 4;
      if (mouth == 0 || pinched) continue;
      const float lined = share_of(rim, [&](cv::Point p) { return depth_(p) <= wall_; }) - mouth;
      const float corners = 2 * wall_ / static_cast<float>(rim.size());  // Any mouth is near the outside.
      if (mouth < 0.3F && lined - corners > std::max(0.02F, 0.7F * mouth)) continue;
      solid_(pocket.rect).setTo(0, pocket.mask);
      opened = true;
    }

    return opened;
  }

  /// Whether there are lines and hardly any fills.
  [[nodiscard]] bool is_line_art(const Mask& bare) const {
    const int fills = cv::countNonZero(grown(ink_, -whole(std::min(wall_, 0.03F * marks_.size) / 2 + 1)));
    return cv::countNonZero(bare) > std::max(4.0 * fills, 0.3 * cv::countNonZero(solid_));
  }

  /// The darkest mark within a line's width of each point, as a quantile.
  [[nodiscard]] float outline_along(const std::vector<cv::Point>& rim, float share) const {
    std::vector<float> peaks;
    for (size_t i = 0; i < rim.size(); i += 1 + rim.size() / 100) {
      double peak = 0;
      cv::minMaxIdx(darkness_(padded({rim[i], cv::Size(1, 1)}, whole(marks_.pen) + 2, ink_.size())), nullptr, &peak);
      peaks.push_back(static_cast<float>(peak));
    }
    return quantile(peaks, share);
  }

  /// Whether something is drawn in a pocket or bites into it, as a button, a fold or a pupil does.
  [[nodiscard]] bool is_drawn_in(const Patch& pocket, const std::vector<cv::Point>& rim) const {
    const Mask ink = strength_(pocket.rect) > 100;
    if (cv::countNonZero(filled(pocket.mask) & ~pocket.mask & ink) > std::max(6, pocket.area / 200)) return true;
    std::vector<cv::Point> hull;
    cv::convexHull(rim, hull);
    const cv::Size2f box = cv::minAreaRect(hull).size;
    const double round = cv::contourArea(hull) / std::max(1.0F, box.area());
    const bool stout = std::min(box.width, box.height) > 0.45F * std::max(box.width, box.height);
    Mask bite = Mask::zeros(pocket.rect.size());
    for (cv::Point& point : hull) point -= pocket.rect.tl();
    cv::fillConvexPoly(bite, hull, 255);
    bite &= ~grown(pocket.mask, 1);
    return stout && round > 0.68 && cv::countNonZero(bite) > pocket.area / 12 &&
           cv::mean(strength_(pocket.rect), bite)[0] > 170;
  }

  /// Whether only a line parts a pocket from the outside, for more than its corners.
  [[nodiscard]] bool is_on_outline(const std::vector<cv::Point>& rim) const {
    const float corners = 3 * wall_ / static_cast<float>(rim.size());
    return share_of(rim, [&](cv::Point p) { return depth_(p) <= wall_; }) > std::min(0.3F, 0.08F + corners);
  }

  [[nodiscard]] float off_axis(const Patch& pocket) const {
    return std::abs(static_cast<float>(pocket.rect.x + pocket.rect.br().x) / 2 - axis_);
  }

  /// Whether a pocket is long and pointed, with a slender limb all down one side, as inside an arm akimbo.
  [[nodiscard]] bool is_crook(const Patch& pocket, const std::vector<cv::Point>& rim, float size) const {
    const auto height = static_cast<float>(pocket.rect.height);
    const bool between_legs = pocket.rect.y > 0.6 * ink_.rows && pocket.rect.height > 3 * pocket.rect.width;
    if (height < (between_legs ? 0.04F : 0.09F) * size || pocket.area > 0.68 * cv::minAreaRect(rim).size.area())
      return false;
    if (between_legs) return !line_art_;
    if (line_art_ && std::sqrt(static_cast<float>(pocket.area)) < 0.06F * size) return false;
    if (pocket.rect.br().y < 0.3 * ink_.rows) return false;  // The inside of an ear.
    if (off_axis(pocket) < 0.06F * size) return false;       // A panel of a garment.
    const float limb = quantile(mapped(rim, [&](cv::Point p) { return depth_(p); }), 0.25F);
    const float even = share_of(rim, [&](cv::Point p) { return std::abs(depth_(p) - limb) < 0.35F * limb; });
    const float behind = share_of(rim, [&](cv::Point p) { return depth_(p) > 1.35F * limb; });
    return limb > 0.02F * size && limb < 0.6F * height && even > 0.35F && behind > 0.25F;
  }

  /// Whether bare paper in a painted figure is a hole through it, and not an eye or white cloth. In doubt it is not.
  [[nodiscard]] bool is_hole(const Patch& pocket, float silhouette_line, bool wears_white) const {
    constexpr float kThickestLimb = 0.085F;  // Of the figure's size.
    const float size = std::min(marks_.size, static_cast<float>(std::max(ink_.rows, ink_.cols)));
    const float breadth = std::sqrt(static_cast<float>(pocket.area)) / size;
    if (breadth < 0.008F || pocket.area < 12) return false;
    const std::vector<cv::Point> rim = rim_of(pocket);
    const Mask middle = pocket.mask & (strength_(pocket.rect) <= 2);
    if (marks_.stock == Stock::kPrinted && cv::countNonZero(middle) < pocket.area / 4) return false;  // Off white.
    if (is_drawn_in(pocket, rim)) return false;
    if (is_on_outline(rim)) return false;
    if (breadth > 0.07F && is_crook(pocket, rim, size)) return true;
    if (outline_along(rim, 0.15F) < 0.6F * silhouette_line) return false;  // Paint meets it with no line between.
    const float behind_limb = share_of(rim, [&](cv::Point p) { return depth_(p) < kThickestLimb * size; });
    if (tinted_ && !wears_white) return behind_limb > 0;
    if (wears_white) return is_crook(pocket, rim, size);
    // Crayon leaves paper bare all over; and small whites high up are eyes and teeth.
    const bool high = pocket.rect.y + pocket.rect.height / 2.0 < 0.42 * ink_.rows;
    if (breadth < 0.04F && marks_.stock == Stock::kPhotographed) return false;
    if (high && off_axis(pocket) < (breadth < 0.07F ? 0.22F : 0.08F) * size) return false;
    return behind_limb > 0.3F;
  }

  void open_holes(const Mask& bare) {
    if (cv::countNonZero(bare) == 0) return;
    cv::cvtColor(marks_.picture(rect_), darkness_, cv::COLOR_RGBA2GRAY);
    darkness_ = ~darkness_;
    const cv::Moments moments = cv::moments(solid_, true);
    axis_ = static_cast<float>(moments.m10 / moments.m00);
    const float silhouette_line = outline_along(rim_of(patches_of(solid_).front()), 0.3F);
    const std::vector<Patch> pockets = pockets_in(bare);
    int white = 0;
    for (const Patch& pocket : pockets) white += is_on_outline(rim_of(pocket)) ? pocket.area : 0;
    const bool wears_white = white > cv::countNonZero(solid_) / 50;
    for (const Patch& pocket : pockets) {
      if (is_hole(pocket, silhouette_line, wears_white)) solid_(pocket.rect).setTo(0, pocket.mask);
    }
  }

  const Marks& marks_;
  cv::Rect rect_;
  Mask strength_;
  Mask darkness_;
  Mask ink_;
  Mask bridges_;
  Mask doubtful_;
  Mask solid_;
  cv::Mat1f depth_;
  bool line_art_ = false;
  float axis_ = 0;  ///< The column of its centre of area.
  float wall_;      ///< No thicker than this, ink is a line.
  bool tinted_;     ///< The paper is not white, so nothing painted would match it.
};

}  // namespace

Mask enclose(const Marks& marks) {
  Marks mended = marks;
  if (marks.stock == Stock::kPhotographed) {
    constexpr float kTooth = 0.002F;  // Of a figure's size: the breaks that the paper's tooth leaves in a stroke.
    const int side = 2 * std::max(1, whole(kTooth * marks.size)) + 1;
    Mask closed;
    cv::morphologyEx(marks.ink, closed, cv::MORPH_CLOSE, cv::getStructuringElement(cv::MORPH_ELLIPSE, {side, side}));
    mended.ink = closed;
  }
  const Bridges bridges = bridge_gaps(mended);
  Mask solid = Mask::zeros(marks.ink.size());
  for (const Patch& patch : patches_of(filled(mended.ink | bridges.all))) {
    solid(patch.rect).setTo(255, Cluster(marks, patch, mended.ink, bridges).solid());
  }
  return solid;
}

}  // namespace pegbar::builders::page
