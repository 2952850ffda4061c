kind: world
dimensions: 2
duration: 1
dt: 0.02
solver: {substeps: 2, chain_rounds: 4}
colliders:
  - {type: chain, vertices: [[-2, 0.5], [0, 0], [2, 0.3]], radius: 0.01}
  - {type: sphere, center: [0.5, 0.9], radius: 0.1, velocity: [0, 1]}
  - {type: box, center: [0, 0.2], size: [1, 1], sensor: true}
objects:
  - {type: rope, name: r, from: [0, 1], to: [1, 1], links: 4, pin: [0], radius: 0.02, collides: true}
  - {type: particle, name: p, position: [1, 0.25], radius: 0.1, velocity: [0, -2], restitution: 0.5}
  - {type: link, between: [p, r.4], max_length: 0.8, compliance: 0.01, damping: 1, break_force: 50}
  - {type: angle, between: [r.1, r.2, r.3], min_angle: -1, max_angle: 1}
actions:
  - {type: pin, time: 0.02, targets: [p]}
  - {type: cut, time: 0.04, from: [0.6, 0], to: [0.6, 2]}
