kind: world
dimensions: 3
duration: 1
dt: 0.02
solver: {substeps: 2}
colliders: [{type: plane, point: [0, 0, 0], normal: [0, 1, 0]}]
objects:
  - {type: ragdoll, position: [0, 0, 0], height: 1.8, mass: 70, spin: [0, 1, 2], joint_frequency: 2}
  - {type: jelly, position: [2, 0.25, 0], size: [0.5, 0.5, 0.5], resolution: 1}
