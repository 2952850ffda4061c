kind: world
dimensions: 2
duration: 1
dt: 0.02
units_per_meter: 1
solver: {substeps: 2}
colliders:
  - {type: plane, point: [0, 0], normal: [0, 1]}
  - {type: polygon, vertices: [[1, 0], [2, 0], [2, 1]]}
  - {type: capsule, from: [-1, 0], to: [-1, 1], radius: 0.2, spin: 1}
objects:
  - {type: box, name: b, position: [0, 0.25], size: [0.5, 0.5], repeat: {grid: [1, 2], spacing: [0.5, 0.5]}}
  - {type: disc, name: d, position: [0.6, 0.3], radius: 0.3, velocity: [9, 0], restitution: 0.5, rolling_resistance: 0.1}
  - {type: body, position: [-0.6, 0.2], spin: 3, shapes: [{type: capsule, from: [0, 0], to: [0.2, 0], radius: 0.2},
      {type: polygon, vertices: [[0, 0], [0.3, 0], [0, 0.5]]}]}
  - {type: particle, position: [0, 1.05], radius: 0.05}
actions:
  - {type: explode, time: 0.04, position: [0, 0], speed: 2, radius: 1}
