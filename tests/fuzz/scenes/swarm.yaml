kind: gravity
duration: 1
dt: 0.1
softening: 0.1
forces: tree
force_error: 0.01
bodies:
  - {name: core, mass: 1, position: [0, 0, 0], fixed: true}
  - {name: halo, mass: 1, generate: {shape: plummer, count: 17, scale: 1, seed: 1}}
  - {name: ring, mass: 0, generate: {shape: disc, around: core, count: 3, radius: [1, 2], thickness: 0.1}}
