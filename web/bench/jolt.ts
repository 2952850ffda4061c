// The cloth as one of Jolt's soft bodies. Only its multithreaded build uses SIMD, so that is the one
// measured, with no worker threads.
import loadJolt from "jolt-physics/wasm-compat-multithread";

import { edges, type HangingCloth, sheet, spacing } from "./sheet.js";

type Jolt = Awaited<ReturnType<typeof loadJolt>>;

function emptyWorld(jolt: Jolt) {
  const settings = new jolt.JoltSettings();
  const pairs = new jolt.ObjectLayerPairFilterTable(1);
  const layers = new jolt.BroadPhaseLayerInterfaceTable(1, 1);
  layers.MapObjectToBroadPhaseLayer(0, new jolt.BroadPhaseLayer(0));
  settings.mMaxWorkerThreads = 0;
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new jolt.ObjectVsBroadPhaseLayerFilterTable(layers, 1, pairs, 1);
  return new jolt.JoltInterface(settings);
}

function weave(jolt: Jolt) {
  const { side } = sheet;
  const cloth = new jolt.SoftBodySharedSettings();
  const vertex = new jolt.SoftBodySharedSettingsVertex();
  for (let k = 0; k < side * side; k++) {
    vertex.mPosition = new jolt.Float3((k % side) * spacing, 0, Math.floor(k / side) * spacing);
    vertex.mInvMass = sheet.pins.includes(k) ? 0 : 1;
    cloth.mVertices.push_back(vertex);
  }
  for (let j = 0; j < side - 1; j++) {
    for (let k = j * side; k < (j + 1) * side - 1; k++) {
      cloth.AddFace(new jolt.SoftBodySharedSettingsFace(k, k + side, k + side + 1, 0));
      cloth.AddFace(new jolt.SoftBodySharedSettingsFace(k, k + side + 1, k + 1, 0));
    }
  }
  const attributes = new jolt.SoftBodySharedSettingsVertexAttributes();
  attributes.mCompliance = attributes.mShearCompliance = 7e-7; // With none, the cloth flies apart.
  attributes.mLRAType = jolt.SoftBodySharedSettings_ELRAType_EuclideanDistance;
  cloth.CreateConstraints(attributes, 1, jolt.SoftBodySharedSettings_EBendType_None);
  if (cloth.mEdgeConstraints.size() !== edges.length) throw new Error("Jolt wove another cloth than ours");
  cloth.Optimize();
  return cloth;
}

export async function joltCloth(substeps: number): Promise<() => HangingCloth> {
  const jolt = await loadJolt();
  return () => {
    const world = emptyWorld(jolt);
    const origin = new jolt.RVec3(0, 0, 0);
    const settings = new jolt.SoftBodyCreationSettings(weave(jolt), origin, new jolt.Quat(0, 0, 0, 1), 0);
    settings.mNumIterations = substeps;
    settings.mLinearDamping = 0;
    settings.mAllowSleeping = settings.mUpdatePosition = false;
    const bodies = world.GetPhysicsSystem().GetBodyInterface();
    const body = bodies.CreateSoftBody(settings);
    bodies.AddBody(body.GetID(), jolt.EActivation_Activate);
    const motion = jolt.castObject(body.GetMotionProperties(), jolt.SoftBodyMotionProperties);
    return {
      step: () => world.Step(sheet.dt, 1),
      read() {
        const positions = new Float32Array(3 * sheet.side ** 2);
        for (let k = 0; k < sheet.side ** 2; k++) {
          const p = motion.GetVertex(k).mPosition;
          positions.set([p.GetX(), p.GetY(), p.GetZ()], 3 * k);
        }
        return positions;
      },
      close: () => jolt.destroy(world),
    };
  };
}
