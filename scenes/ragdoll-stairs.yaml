title: Ragdoll on stairs
description: A shove in the back, and down he goes.
kind: world
dimensions: 3
duration: 2.5
view: {yaw: 0.45, pitch: 0.3}
colliders:
  - {type: plane, point: [0, 0, 0], normal: [0, 1, 0]}
  - {type: box, center: [-0.4, 0.9, 0], size: [0.8, 1.8, 2], friction: 0.3}
  - {type: box, center: [0.15, 0.7875, 0], size: [0.3, 1.575, 2], friction: 0.3}
  - {type: box, center: [0.45, 0.675, 0], size: [0.3, 1.35, 2], friction: 0.3}
  - {type: box, center: [0.75, 0.5625, 0], size: [0.3, 1.125, 2], friction: 0.3}
  - {type: box, center: [1.05, 0.45, 0], size: [0.3, 0.9, 2], friction: 0.3}
  - {type: box, center: [1.35, 0.3375, 0], size: [0.3, 0.675, 2], friction: 0.3}
  - {type: box, center: [1.65, 0.225, 0], size: [0.3, 0.45, 2], friction: 0.3}
  - {type: box, center: [1.95, 0.1125, 0], size: [0.3, 0.225, 2], friction: 0.3}
objects:
  - {type: ragdoll, name: bob, position: [-0.15, 1.8, 0], velocity: [0.8, 0, 0], spin: [0.2, 1, -1]}
actions:
  - {type: impulse, time: 0, targets: [bob.neck], impulse: [30, 0, 0]}
