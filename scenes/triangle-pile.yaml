title: A pile of triangles
description: They tumble off a wedge into a bin, come to rest and fall asleep.
kind: world
duration: 5
view: {center: [0, 3.8], width: 9, height: 8.2}
colliders:
  - {type: plane, point: [0, 0], normal: [0, 1]}
  - {type: box, center: [-4, 2.5], size: [0.2, 5]}
  - {type: box, center: [4, 2.5], size: [0.2, 5]}
  - {type: polygon, vertices: [[-1, 0], [1, 0], [0, 1.5]]}
objects:
  - type: polygon
    name: triangle
    vertices: [[0.3, 0], [-0.15, 0.26], [-0.15, -0.26]]
    position: [-2.6, 2.5]
    repeat: {grid: [9, 14], spacing: [0.65, 0.65], jitter: [0.02, 0.02], angle_jitter: pi}
