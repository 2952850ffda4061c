kind: world
dimensions: 3
duration: 1
dt: 0.02
wind: [1, 0, 2]
solver: {substeps: 2, tethers: true}
colliders:
  - {type: mesh, vertices: [[-1, 0, -1], [0, 0, 2], [2, 0, -1], [0, -1, 0]], triangles: [[0, 1, 2], [0, 3, 1]]}
  - {type: box, center: [0.5, 0, 0.5], size: [0.2, 0.1, 0.2], angle: [0, 1, 0], path: [0.5, t, 0.5]}
objects:
  - {type: cloth, name: c, origin: [0, 0.05, 0], u: [1, 0, 0], v: [0, 0, 1], resolution: [3, 2], pin: [0], radius: 0.05,
     bend_stiffness: 1, self_collides: true, air_drag: 1, air_lift: 1, break_force: 90}
actions:
  - {type: unpin, time: 0.04, targets: [c.0]}
