import { AnimationMixer, Color, PerspectiveCamera, Scene, Timer, WebGLRenderer } from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { Turning } from "./turning.js";

const renderer = new WebGLRenderer();
renderer.setPixelRatio(devicePixelRatio);
renderer.setSize(innerWidth, innerHeight);
document.body.append(renderer.domElement);

const camera = new PerspectiveCamera(30, innerWidth / innerHeight);
camera.position.set(1, 1, 3);
const controls = new OrbitControls(camera, renderer.domElement);
controls.target.set(0, 0.5, 0);
controls.update();

/** @param {File} file */
async function play(file) {
  const gltf = await new GLTFLoader().parseAsync(await file.arrayBuffer(), "");
  const turning = await Turning.from(gltf);
  const scene = new Scene().add(gltf.scene);
  scene.background = new Color("linen");
  const mixer = new AnimationMixer(gltf.scene);
  if (gltf.animations.length > 0) mixer.clipAction(gltf.animations[0]).play();
  const timer = new Timer();
  renderer.setAnimationLoop(() => {
    mixer.update(timer.update().getDelta());
    turning.update(camera);
    renderer.render(scene, camera);
  });
}

const [input] = document.getElementsByTagName("input");
const [output] = document.getElementsByTagName("output");
input.addEventListener("change", () => {
  output.value = "";
  if (input.files?.length) play(input.files[0]).catch((error) => (output.value = error.message));
});
