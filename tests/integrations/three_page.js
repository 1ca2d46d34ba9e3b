// The half of three.js, the test driver, that runs in the browser.
import { AnimationMixer, LoopOnce, MathUtils, OrthographicCamera, Scene, WebGLRenderer } from "three";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { Turning } from "../../integrations/three/turning.js";

const DISTANCE = 100;

function cameraFor({ width, height, pixels_per_metre: scale, origin: [x, y] }, yaw, pitch) {
  const camera = new OrthographicCamera(-x / scale, (width - x) / scale, y / scale, (y - height) / scale);
  camera.rotation.set(MathUtils.degToRad(-pitch), MathUtils.degToRad(yaw), 0, "YXZ");
  return camera.translateZ(DISTANCE);
}

function pose(mixer, clip, seconds) {
  mixer.stopAllAction();
  if (seconds === undefined) return;
  if (!clip) throw new Error("The file has no clip.");
  mixer.clipAction(clip).setLoop(LoopOnce).play().clampWhenFinished = true;
  mixer.update(seconds);
}

export async function shoot(bytes, shots) {
  const gltf = await new GLTFLoader().parseAsync(bytes, "");
  const turning = await Turning.from(gltf);
  const scene = new Scene().add(gltf.scene);
  const mixer = new AnimationMixer(gltf.scene);
  const [view] = gltf.userData.pegbar.views;
  const renderer = new WebGLRenderer({ alpha: true });
  renderer.setSize(view.width, view.height);

  // Noted as they are drawn, so that the order is the renderer's own.
  let showings;
  const note = function () {
    showings.push({ sweep: this.userData.sweep, opacity: this.material.opacity, weights: this.morphTargetInfluences });
  };
  return shots.map(([yaw, pitch, seconds]) => {
    const camera = cameraFor(view, yaw, pitch);
    pose(mixer, gltf.animations[0], seconds);
    turning.update(camera);
    showings = [];
    for (const mesh of turning.group.children) Object.assign(mesh, { onBeforeRender: note, frustumCulled: false });
    renderer.render(scene, camera);
    return { showings, png: renderer.domElement.toDataURL().split(",")[1] };
  });
}
