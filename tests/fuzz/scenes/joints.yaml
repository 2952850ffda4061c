kind: world
dimensions: 2
duration: 1
dt: 0.02
solver: {substeps: 2}
objects:
  - {type: box, name: a, position: [0, 1], size: [1, 0.2], kinematic: true, spin: 1}
  - {type: disc, name: b, position: [1, 1], radius: 0.2}
  - {type: disc, name: c, position: [2, 1], radius: 0.2, mass: 5}
  - {type: disc, name: d, position: [0, 0.7], radius: 0.2}
  - {type: hinge, name: h, between: [a, b], anchor: [0.5, 1], min: -1, max: 1, motor: {speed: 1, max_force: 9}}
  - {type: slider, between: [b, c], anchor: [1.5, 1], axis: [1, 0], compliance: 0.1}
  - {type: weld, between: [a, d], anchor: [0, 0.8], break_force: 100}
  - {type: distance, between: [c, d], anchor: [2, 1], anchor_b: [0, 0.7]}
  - {type: rope, name: r, from: [2, 0.9], to: [0.2, 0.5], links: 2, radius: 0.05, collides: true}
  - {type: anchor, body: c, particles: [r.0]}
actions:
  - {type: drive, time: 0.02, targets: [h], motor: {speed: -1, max_force: 2}}
  - {type: impulse, time: 0.02, targets: [c], impulse: [1, 0], point: [2, 1.1]}
  - {type: remove, time: 0.04, targets: [b]}
