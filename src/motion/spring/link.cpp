#include "motion/spring/link.hpp"

namespace pegbar::motion {

Link link_of(const Body& body, const std::vector<Flesh>& flesh, const LooseChain& chain, const Stance& drawn,
             int joint) {
  Link link{joint, Vec3::Zero(), body.bones[joint].span.norm(), {}};
  for (const int below : chain.joints) {
    if (!descends(body, below, link.joint)) continue;
    const auto from_joint = [&](const Vec3& point) {
      return Vec3(drawn.turns[joint].conjugate() *
                  (drawn.points[below] + drawn.turns[below] * point - drawn.points[joint]));
    };
    const Vec3 end = from_joint(body.bones[below].span);
    if (end.norm() > link.arm.norm()) link.arm = end;
    for (const Vec3& point : flesh[below].points) link.points.push_back(from_joint(point));
    for (const Vec3& point : body.bones[below].hull) link.points.push_back(from_joint(point));
  }
  link.length = std::max(link.length, 0.1F * link.arm.norm());
  return link;
}

}  // namespace pegbar::motion
