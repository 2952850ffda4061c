title: A flag
description: Light cloth in a fresh breeze, held at its hoist.
kind: world
dimensions: 3
duration: 4
wind: [7, 0, 1.5]
solver: {substeps: 16}
view: {yaw: 0.35, pitch: 0.2}
colliders:
  - {type: capsule, from: [-0.04, 1.2, 0], to: [-0.04, 3.05, 0], radius: 0.025}
objects:
  - {type: cloth, name: flag, origin: [0, 3, 0], u: [0, -1, 0], v: [1.4, 0, -0.5], resolution: [21, 31],
     particle_mass: 0.0005, compliance: 0.002, bend_stiffness: 1e-4,
     air_drag: 0.7, air_lift: 0.7, pin: [0, 5, 10, 15, 20]}
