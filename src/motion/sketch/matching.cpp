#include "motion/sketch/matching.hpp"

#include <algorithm>

namespace pegbar::motion::sketch {
namespace {

/// The weight of being an outlier: that of a match at about two and a half times the root of the temperature.
constexpr float kSlack = 0.05F;
/// Squared, over the temperature. A match from farther has no weight to speak of.
constexpr float kFarthestMatch = 12;
constexpr int kBalancings = 5;
/// The odds for a match with another chain than the dot is thought to show.
constexpr float kMislabelled = 0.01F;
/// A line says little of where along it a point belongs, so a pull is this many times as slack that way.
constexpr float kSliding = 5;
/// How much of the body's height the bone that is farthest from every stroke tends to move.
constexpr float kDrift = 0.08F;

struct Match {
  int dot;
  int feature;
  float weight;
};

/// Of lines that run the same way rather than cross.
float alignment(const Vec2& a, const Vec2& b) {
  return 0.03F + square(square(a.dot(b)));
}

/// Scales the matches of each dot or feature to sum to 1 with its slack.
void normalise(std::vector<Match>& matches, int Match::* owner, std::vector<float>& slack) {
  std::vector<float> sums = slack;
  for (const Match& match : matches) sums[match.*owner] += match.weight;
  for (Match& match : matches) match.weight /= sums[match.*owner];
  for (int index = 0; index < count(slack); ++index) slack[index] /= sums[index];
}

std::vector<Match> softassign(std::span<const Dot> dots, std::span<const Feature> features, const Frames& frames,
                              float temperature) {
  std::vector<Match> matches;
  for (int j = 0; j < count(features); ++j) {
    const Feature& feature = features[j];
    const Vec2 at = feature.site.in(frames).head<2>();
    for (int i = 0; i < count(dots); ++i) {
      const float distance = (dots[i].at - at).squaredNorm() / temperature;
      if (distance > kFarthestMatch) continue;
      const float odds = dots[i].chain == feature.chain ? 1 : kMislabelled;
      matches.push_back({i, j, odds * alignment(dots[i].tangent, feature.tangent) * std::exp(-distance / 2)});
    }
  }
  std::vector<float> dot_slack(dots.size(), kSlack);
  std::vector<float> feature_slack(features.size(), kSlack);
  for (int round = 0; round < kBalancings; ++round) {
    normalise(matches, &Match::dot, dot_slack);
    normalise(matches, &Match::feature, feature_slack);
  }
  return matches;
}

/// All of a feature's matches act as one pull toward their weighted mean.
void add_match_pulls(std::span<const Dot> dots, std::span<const Feature> features, std::span<const Match> matches,
                     float reach, std::vector<Pull>& pulls) {
  std::vector<Vec3> sums(features.size(), Vec3::Zero());
  for (const Match& match : matches) sums[match.feature] += match.weight * dots[match.dot].at.homogeneous();
  for (int j = 0; j < count(features); ++j) {
    if (sums[j].z() < kSlack) continue;
    const float give = reach / std::sqrt(sums[j].z());
    pulls.push_back(pull_to(features[j].site, sums[j].hnormalized(), features[j].tangent, kSliding * give, give));
  }
}

/// The thesis's third regulariser: a bone is held the more firmly, the farther it is from the strokes.
void add_distance_pulls(const Armature& armature, const Freedom& freedom, std::span<const Dot> dots,
                        const Frames& frames, std::vector<Pull>& pulls) {
  std::vector<std::pair<Site, float>> bones;
  float farthest = kDrift * frames.scale;
  for (int node = 1; node < count(armature.nodes); ++node) {
    const int parent = armature.nodes[node].parent;
    if (!freedom.turns[parent]) continue;
    float distance = frames.scale;
    for (const Dot& dot : dots) distance = std::min(distance, (dot.at - frames.points[node].head<2>()).norm());
    bones.emplace_back(Site::bone(parent, node), distance);
    farthest = std::max(farthest, distance);
  }
  for (const auto& [site, distance] : bones) {
    Pull& pull = pulls.emplace_back(site, site.in(frames));
    pull.gauge.diagonal().setConstant(std::sqrt(distance / farthest) / (kDrift * frames.scale));
  }
}

}  // namespace

void match_points(const Armature& armature, const Freedom& freedom, std::span<const Dot> dots,
                  const FindFeatures& find_features, std::span<const Pull> held, const Annealing& annealing,
                  Posture& posture) {
  Frames frames = frames_of(armature, posture);
  std::vector<Pull> pulls = depth_pulls(armature, freedom, frames);
  add_distance_pulls(armature, freedom, dots, frames, pulls);
  pulls.insert(pulls.end(), held.begin(), held.end());
  const std::size_t lasting = pulls.size();
  std::vector<Feature> features;
  for (int round = 0; round < annealing.rounds; ++round) {
    const float cooled = static_cast<float>(round) / static_cast<float>(std::max(1, annealing.rounds - 1));
    const float reach = annealing.first * std::pow(annealing.last / annealing.first, cooled);
    if (round % annealing.rounds_per_look == 0) features = find_features(frames);
    pulls.resize(lasting);
    add_match_pulls(dots, features, softassign(dots, features, frames, square(reach)), reach, pulls);
    fit(armature, freedom, pulls, posture, 2);
    frames = frames_of(armature, posture);
  }
}

}  // namespace pegbar::motion::sketch
