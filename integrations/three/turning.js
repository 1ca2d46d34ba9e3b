// Plays the table of angles of a Pegbar character in three.js. Pegbar's docs/table.md gives the rules.
// SPDX-License-Identifier: MIT
import {
  Box3, DoubleSide, Group, MathUtils, Matrix3, Matrix4, MeshBasicMaterial, Quaternion, Skeleton, SkinnedMesh, Sphere,
  Vector3,
} from "three";

/** @import { BufferGeometry, Bone, Camera, Mesh, Object3D } from "three" */
/** @import { GLTF } from "three/addons/loaders/GLTFLoader.js" */

/**
 * The members of `extras.pegbar` that a player reads.
 * @typedef {{ joint: number, centre: number[], axes: number[][], broadside: number[], depths: number[] }} PartRecord
 * @typedef {{ part: number, mesh: number, skin: number, yaw: number, span: number, level: number[], above?: number[],
 *   below?: number[], drawn?: number[] }} SweepRecord
 * @typedef {{ tilt_share: number, tilt_limit: number, fade: number, yaws: number[], soft_depth: number,
 *   rivals?: [number, number][], parts: PartRecord[], sweeps: SweepRecord[] }} Table
 * @typedef {{ parts: { part: { skin: number }, alternates: { node: number }[] }[] }} Baking
 * @typedef {{ version: number, turning?: Table, baking: Baking }} Extras
 */

/**
 * @typedef {SweepRecord & { index: number, geometry: BufferGeometry, paint: MeshBasicMaterial, skeleton: Skeleton }}
 *   Sweep
 * @typedef {{ sweep: Sweep, turned: number, weights: number[], facing: Matrix4 }} Showing
 * @typedef {{ depth: number, part: number, opacity: number }} Coat
 */

const VERSION = 1;
const GROUP_NAME = "pegbar.turning";

// In degrees.
const LEVEL_ORDER = 12;
const PITCHED_ORDER = 45;
const FULL_RISE = 50;
const HAIR = 1e-3;

const HEIGHT_IN_ORDER = 2;
const ROLL_OVER = 6;
const ROLL_BEHIND = 0.41;
const AT_REST = 1e-4;
const HIDDEN_SCALE = 1e-3;
const ANISOTROPY = 8;

const { clamp, degToRad, radToDeg, lerp, smoothstep, euclideanModulo } = MathUtils;
const UP = new Vector3(0, 1, 0);
const IDENTITY = new Matrix4();
const scratch = new Matrix4();

/** @param {Vector3} direction */
const yawOf = (direction) => radToDeg(Math.atan2(direction.x, direction.z));

/** @param {Vector3} direction */
const pitchOf = (direction) => radToDeg(Math.asin(clamp(direction.y, -1, 1)));

/** @type {(yaw: number, pitch?: number) => Vector3} */
const directionAt = (yaw, pitch = 0) => new Vector3().setFromSphericalCoords(1, degToRad(90 - pitch), degToRad(yaw));

/**
 * From 0 up to 360. A camera that is meant to be at a drawn angle may come out a hair short of it.
 * @type {(from: number, yaw: number) => number}
 */
const past = (from, yaw) => Math.max(euclideanModulo(yaw - from + HAIR, 360) - HAIR, 0);

/**
 * From the bind space to the character's, for one joint of a skin.
 * @type {(skeleton: Skeleton, joint: number, toCharacter: Matrix4, result: Matrix4) => Matrix4}
 */
const carriedBy = (skeleton, joint, toCharacter, result) =>
  result.multiplyMatrices(toCharacter, skeleton.bones[joint].matrixWorld).multiply(skeleton.boneInverses[joint]);

/** @type {(skeleton: Skeleton, toCharacter: Matrix4) => boolean} */
const isAtRest = (skeleton, toCharacter) =>
  skeleton.bones.every((_, joint) =>
    carriedBy(skeleton, joint, toCharacter, scratch).elements.every(
      (value, i) => Math.abs(value - IDENTITY.elements[i]) <= AT_REST,
    ),
  );

/** @type {(sweep: Sweep, turned: number, rise: number, atRest: boolean) => number[]} */
function weightsOf(sweep, turned, rise, atRest) {
  const weights = new Array(sweep.geometry.morphAttributes.position?.length ?? 0).fill(0);
  const place = (turned / Math.abs(sweep.span)) * (sweep.level.length - 1);
  /** @type {(targets: number[] | undefined, amount: number) => void} */
  const add = (targets, amount) =>
    targets?.forEach((target, row) => {
      if (target >= 0) weights[target] += Math.max(1 - Math.abs(place - row), 0) * amount;
    });
  add(sweep.level, 1);
  add(rise > 0 ? sweep.above : sweep.below, Math.abs(rise));
  if (atRest) add(sweep.drawn, 1);
  return weights;
}

/** One part of the character, and how the camera last looked at it. */
class Part {
  carried = new Matrix4();
  posedCentre = new Vector3();
  direction = new Vector3();
  yaw = 0;
  rise = 0;
  depth = 0;

  /** @param {PartRecord} record @param {Skeleton} skeleton @param {Sweep[]} sweeps */
  constructor(record, skeleton, sweeps) {
    this.joint = record.joint;
    this.depths = record.depths;
    this.centre = new Vector3().fromArray(record.centre);
    this.broadside = new Vector3().fromArray(record.broadside);
    this.fromBall = new Matrix4().setFromMatrix3(new Matrix3().fromArray(record.axes.flat())).setPosition(this.centre);
    this.toBall = this.fromBall.clone().invert();
    this.skeleton = skeleton;
    this.sweeps = sweeps;
  }

  /** @param {Matrix4} toCharacter */
  follow(toCharacter) {
    this.posedCentre.copy(this.centre).applyMatrix4(carriedBy(this.skeleton, this.joint, toCharacter, this.carried));
  }

  /** @param {Vector3} faced @param {Vector3} sorted @param {number[]} yaws */
  look(faced, sorted, yaws) {
    const direction = this.direction.copy(faced).transformDirection(scratch.copy(this.carried).invert());
    const across = this.broadside.clone().normalize().dot(direction);
    const side = clamp(ROLL_OVER * (across + ROLL_BEHIND * Math.abs(direction.y)), -1, 1);
    this.yaw = yawOf(direction.clone().addScaledVector(this.broadside, side * direction.y ** 2));
    const level = directionAt(this.yaw);
    this.rise = clamp(radToDeg(Math.atan2(direction.y, level.dot(direction))) / FULL_RISE, -1, 1);
    this.depth = this.#tableDepth(yaws) + sorted.dot(this.posedCentre) - level.dot(this.centre);
  }

  /** @param {Matrix4} toCharacter @param {boolean} atRest @returns {Showing[]} */
  showings(toCharacter, atRest) {
    const showings = [];
    for (const sweep of this.sweeps) {
      const along = past(sweep.yaw + Math.min(sweep.span, 0), this.yaw);
      if (along >= Math.abs(sweep.span) - HAIR || this.#isHidden(sweep, toCharacter)) continue;
      const turned = sweep.span > 0 ? along : -sweep.span - along;
      const weights = weightsOf(sweep, turned, this.rise, atRest);
      showings.push({ sweep, turned, weights, facing: this.#facing(sweep.yaw) });
    }
    return showings;
  }

  /** @param {Sweep} sweep @param {Matrix4} toCharacter */
  #isHidden(sweep, toCharacter) {
    return carriedBy(sweep.skeleton, this.joint, toCharacter, scratch).getMaxScaleOnAxis() < HIDDEN_SCALE;
  }

  /** @param {number[]} yaws */
  #tableDepth(yaws) {
    const angles = yaws.map((row) => past(row, this.yaw));
    const before = angles.indexOf(Math.min(...angles));
    const after = (before + 1) % yaws.length;
    const share = smoothstep(angles[before], 0, past(yaws[before], yaws[after]));
    return lerp(this.depths[before], this.depths[after], share);
  }

  /** @param {number} drawnYaw */
  #facing(drawnYaw) {
    const [drawn, level, seen] = [directionAt(drawnYaw), directionAt(this.yaw), this.direction.clone()].map(
      (direction) => direction.transformDirection(this.toBall),
    );
    const round = new Quaternion().setFromAxisAngle(UP, degToRad(yawOf(level) - yawOf(drawn)));
    const turn = new Quaternion().setFromUnitVectors(level, seen).multiply(round);
    return new Matrix4().makeRotationFromQuaternion(turn).premultiply(this.fromBall).multiply(this.toBall);
  }
}

/**
 * The opacity of a further coat under those that are there, by which `under` has this share of where it meets `over`.
 * @param {number} share @param {number} under @param {number} over @param {Coat[]} fromTheTop
 */
function opacityFor(share, under, over, fromTheTop) {
  let clear = 1;
  for (const { part, opacity } of fromTheTop) {
    if (part === under) share -= clear * opacity;
    if (part === under || part === over) clear *= 1 - opacity;
  }
  return share <= 0 ? 0 : share / Math.max(clear, share);
}

/**
 * The parts in painting order. One that lies just under a rival comes again over it, faintly.
 * @param {Part[]} parts @param {Table} table
 */
function coatsOf(parts, { rivals = [], soft_depth: softDepth }) {
  /** @type {(one: number, other: number) => number} */
  const topFirst = (one, other) => parts[other].depth - parts[one].depth || other - one;
  const close = rivals
    .filter(([one, other]) => Math.abs(parts[one].depth - parts[other].depth) < softDepth)
    .map((pair) => pair.toSorted(topFirst))
    .sort((one, other) => topFirst(one[0], other[0]) || topFirst(one[1], other[1]));
  /** @type {Coat[]} */
  const secondCoats = [];
  for (const [over, under] of close) {
    const share = (1 - (parts[over].depth - parts[under].depth) / softDepth) / 2;
    secondCoats.push({ depth: parts[over].depth, part: under, opacity: opacityFor(share, under, over, secondCoats) });
  }
  const firstCoats = parts.map(({ depth }, part) => ({ depth, part, opacity: 1 }));
  return [...firstCoats, ...secondCoats.reverse()].sort((one, other) => one.depth - other.depth);
}

/** Unlit paint that fades out at each vertex's reach. */
class FadingMaterial extends MeshBasicMaterial {
  turned = { value: 0 };
  fade = { value: 1 };

  constructor() {
    super({ transparent: true, depthWrite: false, side: DoubleSide, forceSinglePass: true });
    this.defines = { USE_UV1: "" };
  }

  /** @override @type {MeshBasicMaterial["onBeforeCompile"]} */
  onBeforeCompile(shader) {
    Object.assign(shader.uniforms, { turned: this.turned, fade: this.fade });
    shader.vertexShader = shader.vertexShader.replace(
      "void main() {",
      "uniform float turned, fade, opacity; varying float vFade;" +
        "$& vFade = ((opacity < 1.0 ? uv1.y : uv1.x) - turned) / fade;",
    );
    shader.fragmentShader = shader.fragmentShader
      .replace("void main() {", "varying float vFade; $&")
      .replace("#include <alphatest_fragment>", "diffuseColor.a *= saturate(vFade);\n$&");
  }
}

/** @extends {SkinnedMesh<BufferGeometry, FadingMaterial>} */
class LeaningMesh extends SkinnedMesh {
  /** @param {FadingMaterial} material @param {Matrix4} lean Acts after skinning, in the character's space. */
  constructor(material, lean) {
    super(undefined, material);
    this.lean = lean;
  }

  /** @override @param {boolean} [force] */
  updateMatrixWorld(force) {
    super.updateMatrixWorld(force);
    this.bindMatrixInverse.premultiply(this.lean);
  }
}

/** @param {GLTF} gltf @returns {Required<Extras>} */
function extrasOf(gltf) {
  const extras = gltf.parser.json.extras?.pegbar;
  if (extras?.version > VERSION) {
    throw new Error(`This file is of Pegbar's version ${extras.version}, and this player reads up to ${VERSION}.`);
  }
  if (!extras?.turning) throw new Error("This file has no table of angles. Build it with --method billboard or morph.");
  return extras;
}

/** A character that changes its drawings with the camera's angle. */
export class Turning {
  /** The meshes that show, in painting order. Each has the index of its sweep in `userData.sweep`. */
  group = Object.assign(new Group(), { name: GROUP_NAME });

  #table;
  #parts;
  #skeletons;
  #bounds;
  #lean = new Matrix4();
  /** @type {LeaningMesh[]} */
  #meshes = [];

  /**
   * Hides the character's front view, which `update` then replaces.
   * @param {GLTF} gltf
   * @param {Object3D} [root] `gltf.scene`, or a copy of it from `SkeletonUtils.clone`.
   */
  static async from(gltf, root = gltf.scene) {
    const { turning: table, baking } = extrasOf(gltf);
    /** @type {(type: string, indices: number[]) => Promise<any[]>} */
    const load = (type, indices) => Promise.all(indices.map((index) => gltf.parser.getDependency(type, index)));
    /** @type {[Mesh<BufferGeometry, MeshBasicMaterial>[], Skeleton[], Object3D[]]} */
    const [meshes, skins, fronts] = await Promise.all([
      load("mesh", table.sweeps.map(({ mesh }) => mesh)),
      gltf.parser.getDependencies("skin"),
      load("node", baking.parts.flatMap(({ alternates }) => alternates.map(({ node }) => node))),
    ]);

    /** @param {Object3D} node */
    const inRoot = (node) => {
      const found = root === gltf.scene ? node : root.getObjectByName(node.name);
      if (!found) throw new Error(`The root is no copy of this file's scene: it lacks "${node.name}".`);
      return found;
    };
    const skeletons = skins.map(
      ({ bones, boneInverses }) => new Skeleton(/** @type {Bone[]} */ (bones.map(inRoot)), boneInverses),
    );
    const sweeps = table.sweeps.map((record, index) => {
      const { geometry, material: paint } = meshes[index];
      // A drawing that is pressed thin one way must not be blurred the other way.
      if (paint.map) paint.map.anisotropy = ANISOTROPY;
      return { ...record, index, geometry, paint, skeleton: skeletons[record.skin] };
    });
    const parts = table.parts.map((record, index) => {
      const ownSweeps = sweeps.filter(({ part }) => part === index);
      return new Part(record, skeletons[baking.parts[index].part.skin], ownSweeps);
    });

    const turning = new Turning(table, parts, skeletons);
    for (const front of fronts) inRoot(front).visible = false;
    // A copy of a scene that is being played comes with that one's meshes.
    root.children.find(({ name }) => name === GROUP_NAME)?.removeFromParent();
    root.add(turning.group);
    return turning;
  }

  /** @private @param {Table} table @param {Part[]} parts @param {Skeleton[]} skeletons */
  constructor(table, parts, skeletons) {
    this.#table = table;
    this.#parts = parts;
    this.#skeletons = skeletons;
    const box = new Box3();
    for (const { geometry } of parts.flatMap(({ sweeps }) => sweeps)) box.union(geometry.boundingBox ?? box);
    // Twice the size at rest, to hold any pose.
    this.#bounds = new Sphere(new Vector3(), box.getSize(new Vector3()).length());
  }

  /**
   * Call it after the character and the camera have moved, and before each render.
   * @param {Camera} camera
   */
  update(camera) {
    this.group.parent?.updateWorldMatrix(true, true);
    const toCharacter = this.group.matrixWorld.clone().invert();
    for (const part of this.#parts) part.follow(toCharacter);
    new Box3().setFromPoints(this.#parts.map((part) => part.posedCentre)).getCenter(this.#bounds.center);
    this.#lookFrom(this.#towardCamera(camera, toCharacter));

    const skins = new Set(this.#parts.map(({ skeleton }) => skeleton));
    const atRest = [...skins].every((skeleton) => isAtRest(skeleton, toCharacter));
    const showings = this.#parts.map((part) => part.showings(toCharacter, atRest));
    const coats = coatsOf(this.#parts, this.#table);
    this.#paint(coats.flatMap(({ part, opacity }) => showings[part].map((showing) => ({ showing, opacity }))));
  }

  /** Removes the meshes and frees what is this character's alone. Geometries and textures are the glTF's. */
  dispose() {
    this.group.clear().removeFromParent();
    for (const mesh of this.#meshes) mesh.material.dispose();
    for (const skeleton of this.#skeletons) skeleton.dispose();
  }

  /** @param {Camera} camera @param {Matrix4} toCharacter */
  #towardCamera(camera, toCharacter) {
    const toward = new Vector3();
    if ("isOrthographicCamera" in camera) {
      return camera.getWorldDirection(toward).negate().transformDirection(toCharacter);
    }
    return camera.getWorldPosition(toward).applyMatrix4(toCharacter).sub(this.#bounds.center).normalize();
  }

  /** @param {Vector3} toward */
  #lookFrom(toward) {
    const { tilt_share: share, tilt_limit: limit, yaws } = this.#table;
    const yaw = yawOf(toward);
    const level = directionAt(yaw);
    const up = directionAt(yaw, 90 + clamp(share * pitchOf(toward), -limit, limit));
    /** @param {number} x @param {number} z */
    const flattened = (x, z) => new Vector3(x, 0, z).addScaledVector(level, -share * (x * level.x + z * level.z));
    const foot = this.#bounds.center.clone().setY(0);
    this.#lean.makeBasis(flattened(1, 0), up, flattened(0, 1));
    this.#lean.setPosition(foot.clone().sub(foot.applyMatrix4(this.#lean)));

    const faced = toward.clone().transformDirection(scratch.copy(this.#lean).invert());
    const pitch = pitchOf(faced);
    const sorted = directionAt(yaw, pitch * smoothstep(Math.abs(pitch), LEVEL_ORDER, PITCHED_ORDER));
    sorted.y *= HEIGHT_IN_ORDER;
    for (const part of this.#parts) part.look(faced, sorted, yaws);
  }

  /** @param {{ showing: Showing, opacity: number }[]} strokes */
  #paint(strokes) {
    this.#reserve(strokes.length);
    for (const spare of this.group.children.slice(strokes.length)) spare.removeFromParent();
    strokes.forEach(({ showing: { sweep, turned, weights, facing }, opacity }, place) => {
      const mesh = this.#meshes[place];
      mesh.userData.sweep = sweep.index;
      mesh.geometry = sweep.geometry;
      mesh.morphTargetInfluences = weights;
      mesh.skeleton = sweep.skeleton;
      mesh.bindMatrix = facing;
      mesh.layers = this.group.layers;
      mesh.material.map = sweep.paint.map;
      mesh.material.color.copy(sweep.paint.color);
      mesh.material.opacity = sweep.paint.opacity * opacity;
      mesh.material.turned.value = turned;
      if (!mesh.parent) this.group.add(mesh);
    });
    this.group.updateMatrixWorld(true);
  }

  /**
   * three.js sorts blended meshes by the depth of their bounds, and then by id. With the same bounds and ids in one
   * unbroken run, these keep their order and are sorted as one against the rest of the scene.
   * @param {number} count
   */
  #reserve(count) {
    if (count <= this.#meshes.length) return;
    const materials = this.#meshes.map(({ material }) => material);
    this.group.clear();
    this.#meshes = Array.from({ length: 2 * count }, (_, place) => {
      const mesh = new LeaningMesh(materials[place] ?? new FadingMaterial(), this.#lean);
      mesh.material.fade.value = this.#table.fade;
      mesh.boundingSphere = this.#bounds;
      mesh.matrixAutoUpdate = false;
      return mesh;
    });
  }
}
