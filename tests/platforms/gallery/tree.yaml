title: Generated bodies under the tree's forces
kind: gravity
forces: tree
softening: 0.05
dt: 0.01
duration: 0.03
bodies:
  - {name: core, mass: 1, position: [9, 0, 0]}
  - {name: halo, mass: 1, generate: {shape: plummer, count: 500, seed: 4294967295}}
  - {name: ring, mass: 0.1, generate: {shape: disc, around: core, count: 300, radius: [1, 2], thickness: 0.1}}
