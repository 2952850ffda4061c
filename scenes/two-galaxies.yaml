title: Two galaxies
description: >
  Two discs swing past each other, and tides draw out two tails. The stars have no mass,
  as in Toomre and Toomre's models of 1972.
kind: gravity
softening: 0.25
method: blanes-moan4
dt: 0.1
duration: 20
bodies:
  - {name: first, mass: 1, position: [1.404, 3.067], velocity: [-0.3031, -0.1280]}
  - {name: second, mass: 1, orbit: {around: first, q: 2.5, e: 0.8, true_anomaly: -2}}
  - name: first-disc
    mass: 0
    generate: {shape: disc, around: first, count: 500, seed: 1, radius: [0.4, 1.5]}
  - name: second-disc
    mass: 0
    generate: {shape: disc, around: second, count: 500, seed: 2, radius: [0.4, 1.5], i: 0.5}
